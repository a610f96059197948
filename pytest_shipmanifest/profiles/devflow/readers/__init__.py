"""Finding and reading dev-flow's profiles and task states."""
