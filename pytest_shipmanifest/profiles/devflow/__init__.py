"""The dev-flow profile."""
