"""What the four documents must say (D1 to D4)."""
