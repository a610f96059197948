"""The change gate: which edits need a higher `workflow_version`."""
