"""Readers for the files that people write. They know nothing of pytest or of any contract."""
