name: Ship conformance
description: Judges a repo against ship-manifest@1, and gates changes to its workflow documents.
branding:
  icon: check-circle
  color: blue

inputs:
  base:
    description: >-
      The revision to compare the documents with. It needs a checkout with fetch-depth 0.
      If it is empty, as on a push, changes are not gated.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  target:
    description: The repo to judge.
    default: .
  args:
    description: More options for the suite, one a line.
    default: ""
  python:
    description: A Python of version 3.11 or newer.
    default: python3

runs:
  using: composite
  steps:
    - name: Install pytest-shipmanifest
      shell: bash
      env:
        PYTHON: ${{ inputs.python }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/shipmanifest"
        "$RUNNER_TEMP/shipmanifest/bin/python" -m pip install --quiet "${GITHUB_ACTION_PATH}[explore]"
    # Inputs arrive through the environment, so that the shell never reads them as code.
    - name: Judge the repo
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        TARGET: ${{ inputs.target }}
        ARGS: ${{ inputs.args }}
      run: |
        options=("--ship-target=$TARGET")
        if [ -n "$BASE" ]; then options+=("--ship-base=$BASE"); fi
        while read -r line; do
          if [ -n "$line" ]; then options+=("$line"); fi
        done <<< "$ARGS"
        "$RUNNER_TEMP/shipmanifest/bin/shipmanifest" check "${options[@]}"
