"""The arreio profile."""
