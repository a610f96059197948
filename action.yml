name: Ship conformance
description: Judges a repo against ship-manifest@1, and gates changes to its workflow documents.
branding:
  icon: check-circle
  color: blue

inputs:
  base:
    description: >-
      The revision to compare the documents with. By default it is the pull request's base
      branch. It needs a checkout with fetch-depth 0. If it is empty, as on a push, changes are
      not gated.
    default: ${{ github.base_ref && format('origin/{0}', github.base_ref) || github.event.merge_group.base_sha }}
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
        # On an older Python, pip would search in silence for many minutes.
        if ! "$PYTHON" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
          echo "::error::pytest-shipmanifest needs Python 3.11 or newer." \
            "Run actions/setup-python first, or name one in the input 'python'."
          exit 1
        fi
        "$PYTHON" -m venv "$RUNNER_TEMP/shipmanifest"
        "$RUNNER_TEMP/shipmanifest/bin/python" -m pip install --quiet \
          "${GITHUB_ACTION_PATH}[explore]" pytest-xdist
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
