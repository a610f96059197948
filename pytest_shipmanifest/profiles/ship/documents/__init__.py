"""What an agent is told: the four documents and their rules, the tracked files and the lock."""
