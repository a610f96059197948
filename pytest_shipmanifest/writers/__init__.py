"""Writing files, YAML and shell commands. Nothing here knows pytest or any contract."""
