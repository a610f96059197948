"""arreio's rules, as pure decisions."""
