"""What `.ci/clients` runs: real coding clients, with a script in place of their model."""
