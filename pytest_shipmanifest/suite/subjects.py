"""Finding and starting the implementations that a run judges."""

from collections.abc import Callable, Sequence
from functools import cached_property

from pytest_shipmanifest.errors import SetupError, printable
from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.harness.subject import Launch, NotStarted, Subject
from pytest_shipmanifest.profiles.api import Profile
from pytest_shipmanifest.profiles.launches import BUILT_IN, launches
from pytest_shipmanifest.profiles.protocol import PROTOCOL
from pytest_shipmanifest.report.results import NOBODY, REPO


class Implementations:
    """Any attribute may raise `SetupError`. With no `specs`, they are detected."""

    def __init__(
        self,
        specs: Sequence[str] | None,
        target: Target,
        profiles: Sequence[Profile],
        at_exit: Callable[[Callable[[], None]], None],
    ) -> None:
        self._specs = specs
        self._target = target
        self._profiles = profiles
        self._at_exit = at_exit

    @cached_property
    def starting(self) -> list[Subject]:
        """Started and not yet greeted, so that they warm up while the cases are read."""
        if self._specs is None:
            return list(map(self._start, self._detected))
        if NOBODY in self._specs:
            return list(map(self._start, launches(self._specs)))
        return list(map(self._start, dict.fromkeys(map(self._launch, self._specs))))

    @cached_property
    def greeted(self) -> list[Subject]:
        taken = {REPO, NOBODY, *BUILT_IN}
        for subject in map(_greeted, self.starting):
            if subject.name in taken and subject.launch.label not in BUILT_IN:
                subject.name = f"{subject.name} ({subject.launch.label})"
            subject.name = printable(subject.name)
            taken.add(subject.name)
        return self.starting

    @cached_property
    def _detected(self) -> list[Launch]:
        return [launch for profile in self._profiles for launch in profile.detect(self._target)]

    def _launch(self, spec: str) -> Launch:
        try:
            return launches([spec])[0]
        except SetupError:
            if found := self._printed_as(spec):
                return found
            raise

    def _printed_as(self, name: str) -> Launch | None:
        """The implementation to which a report gives this name."""
        for launch in self._detected:
            if name in (launch.label, launch.label.rpartition("/")[2]):
                return launch
        source = name.rpartition(":")[0]
        module = source.replace(".", "/")
        if source and any(
            (self._target.root / p).exists() for p in (source, f"{module}.py", module)
        ):
            return launches([f"python:{name}"])[0]
        if name.endswith(")") and " (" in name:  # as `greeted` tells two of one name apart
            return self._launch(name[:-1].partition(" (")[2])
        configured = self._target.settings.implementations or ()
        for launch in launches(configured) if name not in configured else ():
            subject = _greeted(self._start(launch))
            subject.stop()
            if printable(subject.name) == name:
                return launch
        return None

    def _start(self, launch: Launch) -> Subject:
        try:
            subject = Subject(launch, self._target.root, self._target.settings, PROTOCOL)
        except NotStarted as error:
            raise _with_advice(error) from None
        self._at_exit(subject.stop)
        return subject


def _greeted(subject: Subject) -> Subject:
    try:
        subject.greet()
    except NotStarted as error:
        raise _with_advice(error) from None
    return subject


def _with_advice(error: NotStarted) -> SetupError:
    return SetupError(f"{error}. Fix it, or pass --ship-impl=none to judge the repo alone.")
