"""What `pytest --ship-conformance` collects."""

from pytest_shipmanifest.conformance import test_ship_conformance

__all__ = ["test_ship_conformance"]
