"""What a repo's backlog, manifests and git state must show."""
