"""Judging a coding agent by the files that it leaves in scratch repos."""
