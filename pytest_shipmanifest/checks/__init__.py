"""What a repo's documents, backlog and git state must show."""
