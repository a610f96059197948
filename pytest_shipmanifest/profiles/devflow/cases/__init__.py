"""Playing a dev-flow case."""
