"""A conformance kit for ship-manifest@1."""

# Every pytest run and every `shipmanifest` call imports this file, so it imports nothing until
# a name is asked for.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from pytest_shipmanifest.errors import Crashed, Refused, Unsupported
    from pytest_shipmanifest.profiles.arreio.builders.work import ArreioWork
    from pytest_shipmanifest.profiles.devflow.builders.project import DevFlowFile, DevFlowProject
    from pytest_shipmanifest.profiles.ship.builders.corruptor import ArtefactCorruptor
    from pytest_shipmanifest.profiles.ship.builders.factory import Manifest, ManifestFactory
    from pytest_shipmanifest.profiles.ship.builders.implementation import (
        Implementation,
        Resume,
        Validation,
    )
    from pytest_shipmanifest.profiles.ship.builders.repo import FakeRepo, FakeTask
    from pytest_shipmanifest.reference.queue import Pick

__all__ = [
    "ArreioWork",
    "ArtefactCorruptor",
    "Crashed",
    "DevFlowFile",
    "DevFlowProject",
    "FakeRepo",
    "FakeTask",
    "Implementation",
    "Manifest",
    "ManifestFactory",
    "Pick",
    "Refused",
    "Resume",
    "Unsupported",
    "Validation",
]

_HOMES = {
    "errors": ("Crashed", "Refused", "Unsupported"),
    "reference.queue": ("Pick",),
    "profiles.ship.builders.repo": ("FakeRepo", "FakeTask"),
    "profiles.ship.builders.factory": ("Manifest", "ManifestFactory"),
    "profiles.ship.builders.corruptor": ("ArtefactCorruptor",),
    "profiles.ship.builders.implementation": ("Implementation", "Resume", "Validation"),
    "profiles.arreio.builders.work": ("ArreioWork",),
    "profiles.devflow.builders.project": ("DevFlowFile", "DevFlowProject"),
}

if not TYPE_CHECKING:
    import os

    # An install puts `conformance/` and `fixtures/` in this package; a clone keeps them beside it.
    if not os.path.isdir(os.path.join(__path__[0], "fixtures")):
        __path__.append(os.path.dirname(__path__[0]))

    def __getattr__(name: str) -> object:
        from importlib import import_module

        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
