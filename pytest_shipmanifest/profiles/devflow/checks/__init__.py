"""The logic of dev-flow's repo checks, which `conformance/devflow/` declares."""
