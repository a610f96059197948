- id: ship-conformance
  name: ship-manifest@1 conformance
  description: Judges the repo's documents, ignore rules and backlog, and gates workflow changes.
  language: python
  entry: shipmanifest pre-commit --quiet --ship-impl=none
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
  pass_filenames: false
  always_run: true
