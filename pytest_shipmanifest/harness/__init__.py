"""Drives an implementation through cases, black-box, as a child process."""
