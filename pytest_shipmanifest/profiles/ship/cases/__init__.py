"""Playing a ship case: its moves, and the conditions on the files afterwards."""
