"""Reading the files that people write. Nothing here knows pytest or any contract."""
