"""Finding and starting the implementations that a run judges."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from pytest_shipmanifest.errors import SetupError, printable
from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.harness.subject import Launch, NotStarted, Subject
from pytest_shipmanifest.profiles.api import Profile
from pytest_shipmanifest.profiles.launches import BUILT_IN, launch_of, launches
from pytest_shipmanifest.profiles.protocol import PROTOCOL
from pytest_shipmanifest.report.results import NOBODY, REPO


def find(specs: Sequence[str] | None, target: Target, profiles: Sequence[Profile]) -> list[Launch]:
    """The implementations that `specs` name. If that is None, those that are detected."""
    if specs is None:
        return [launch for profile in profiles for launch in profile.detect(target)]
    if NOBODY in specs:
        return launches(specs)
    return list(dict.fromkeys(_launch_named(spec, target, profiles) for spec in specs))


def start(launch: Launch, target: Target) -> Subject:
    with _with_advice():
        return Subject(launch, target.root, target.settings, PROTOCOL)


def greet(subjects: Sequence[Subject]) -> None:
    """Wait until each has started, and make their names unique."""
    taken = {REPO, NOBODY, *BUILT_IN}
    for subject in subjects:
        with _with_advice():
            subject.greet()
        if subject.name in taken and subject.launch.label not in BUILT_IN:
            subject.name = f"{subject.name} ({subject.launch.label})"
        subject.name = printable(subject.name)
        taken.add(subject.name)


def _launch_named(name: str, target: Target, profiles: Sequence[Profile]) -> Launch:
    """`name` is a spec, or the name under which a report prints an implementation."""
    try:
        return launch_of(name)
    except SetupError:
        for launch in find(None, target, profiles):
            if name in (launch.label, launch.label.rpartition("/")[2]):
                return launch
        source = name.rpartition(":")[0]
        module = source.replace(".", "/")
        if source and any((target.root / p).exists() for p in (source, f"{module}.py", module)):
            return launch_of(f"python:{name}")
        if name.endswith(")") and " (" in name:  # `greet` adds the label to a repeated name
            return _launch_named(name[:-1].partition(" (")[2], target, profiles)
        for launch in launches(target.settings.implementations or ()):
            subject = start(launch, target)
            try:
                greet([subject])
            finally:
                subject.stop()
            if subject.name == name:
                return launch
        raise


@contextmanager
def _with_advice() -> Iterator[None]:
    try:
        yield
    except NotStarted as error:
        advice = "Fix it, or pass --ship-impl=none to judge the repo alone."
        raise SetupError(f"{error}. {advice}") from None
