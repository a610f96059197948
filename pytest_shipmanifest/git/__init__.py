"""Running git: history, the merge base and ignore rules."""
