"""A conformance kit for ship-manifest@1."""

# Every pytest run and every `shipmanifest` call imports this file, so it imports nothing until
# a name is asked for.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from pytest_shipmanifest.errors import Crashed, Refused, Unsupported
    from pytest_shipmanifest.profiles.arreio.testing import ArreioWork
    from pytest_shipmanifest.profiles.devflow.testing import DevFlowFile, DevFlowProject
    from pytest_shipmanifest.reference.queue import Pick
    from pytest_shipmanifest.testing.corruptor import ArtefactCorruptor
    from pytest_shipmanifest.testing.factory import Manifest, ManifestFactory
    from pytest_shipmanifest.testing.implementation import Implementation, Resume, Validation
    from pytest_shipmanifest.testing.repo import FakeRepo, FakeTask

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

_HOMES = (
    "errors",
    "testing.repo",
    "testing.factory",
    "testing.corruptor",
    "testing.implementation",
    "profiles.arreio.testing",
    "profiles.devflow.testing",
)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        for home in _HOMES if name in __all__ else ():
            if found := getattr(import_module(f"{__name__}.{home}"), name, None):
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
