"""The conformance suite: a package for each profile, and in it a module for each criterion.

A test module mounts the whole suite by importing `test_ship_conformance` from here.
"""


class _Suite:
    """The plugin replaces an instance, in any test module, by the suite's items."""

    __name__ = "test_ship_conformance"

    def __call__(self) -> None:
        raise RuntimeError("the pytest-shipmanifest plugin is not loaded; pass -p shipmanifest")


test_ship_conformance = _Suite()

__all__ = ["test_ship_conformance"]
