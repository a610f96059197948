"""What each `shipmanifest` command does."""
