"""The pytest side of a conformance run, imported only when one is asked for."""
