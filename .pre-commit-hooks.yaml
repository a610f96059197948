- id: ship-conformance
  name: ship-manifest@1 conformance
  description: Judges the repo's documents, ignore rules and backlog, and gates workflow changes.
  language: python
  entry: shipmanifest check --quiet --ship-impl=none
  args: [--ship-base=HEAD]
  pass_filenames: false
  always_run: true
