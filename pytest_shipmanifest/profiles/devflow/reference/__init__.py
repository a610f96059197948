"""dev-flow's rules, as pure decisions."""
