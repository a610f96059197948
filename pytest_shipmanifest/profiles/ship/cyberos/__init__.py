"""All that is particular to CyberOS: where it keeps its files, and adapters for its programs."""
