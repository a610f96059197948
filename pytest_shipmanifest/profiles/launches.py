"""Turns a value of `--ship-impl` into the command that starts the implementation."""

import sys
from collections.abc import Sequence

from pytest_shipmanifest.errors import SetupError
from pytest_shipmanifest.harness.subject import Launch
from pytest_shipmanifest.readers.command_line import words

_SPEC_FORMS = "shipmanifest, reference, none, python:FILE_OR_MODULE:NAME or command:COMMAND LINE"
# Without -P, the target's folders would shadow our modules.
_HOST = (sys.executable, "-P", "-m", "pytest_shipmanifest.profiles.host")


def hosted(label: str, entry: str, *arguments: str, parallel_safe: bool = False) -> Launch:
    return Launch(label, (*_HOST, f"pytest_shipmanifest.{entry}", *arguments), parallel_safe)


# The implementations that come with the kit.
REFERENCE = hosted("reference", "profiles.protocol:reference", parallel_safe=True)
COMMAND = hosted("shipmanifest", "profiles.ship.command_ops:served", parallel_safe=True)
BUILT_IN = {launch.label: launch for launch in (REFERENCE, COMMAND)}


def host_arguments(launch: Launch) -> tuple[str, ...]:
    """The arguments for `host.load`. Empty unless it is built in or a Python object."""
    is_python = launch.label in BUILT_IN or launch.label.startswith("python:")
    return launch.command[len(_HOST) :] if is_python else ()


def launches(specs: Sequence[str]) -> list[Launch]:
    if "none" in specs and set(specs) != {"none"}:
        raise SetupError("the implementation `none` cannot be named beside others")
    return [launch_of(spec) for spec in dict.fromkeys(specs) if spec != "none"]


def launch_of(spec: str) -> Launch:
    kind, _, rest = spec.partition(":")
    source, _, attribute = rest.rpartition(":")
    if spec in BUILT_IN:
        return BUILT_IN[spec]
    if kind == "python" and source and attribute:
        return hosted(spec, "profiles.host:python_object", source, attribute)
    if kind == "command" and rest.strip():
        return Launch(spec, tuple(words(rest)))
    raise SetupError(f"cannot read the implementation {spec!r}; write {_SPEC_FORMS}")
