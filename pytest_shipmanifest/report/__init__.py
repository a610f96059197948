"""Results, the baseline and the output formats."""
