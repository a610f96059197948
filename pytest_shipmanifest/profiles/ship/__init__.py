"""The ship-manifest@1 profile."""
