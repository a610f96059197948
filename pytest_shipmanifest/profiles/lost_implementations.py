"""A change cannot get rid of failures by removing the implementation or op that had them."""

import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pytest_shipmanifest.errors import SetupError
from pytest_shipmanifest.findings import Finding, Findings, Notice, Target
from pytest_shipmanifest.git.history import Base
from pytest_shipmanifest.harness.subject import Subject
from pytest_shipmanifest.profiles.api import Profile, profile_named
from pytest_shipmanifest.profiles.launches import BUILT_IN, launch_of
from pytest_shipmanifest.profiles.protocol import PROTOCOL


def findings(target: Target, profile_name: str) -> Findings:
    base, profile, now = target.required_base, profile_named(profile_name), target.judged()
    own_ops = {op for op in PROTOCOL.ops if (op.rpartition(".")[0] or "ship") == profile.package}
    labels = list(now) if target.is_judged_by_option else base.settings.implementations
    if labels is None:
        labels = [path for path in profile.helper_files if base.locate(path)]

    def may_have_lost(label: str) -> bool:
        if label in (*BUILT_IN, "none", *target.settings.removed):
            return False
        is_unchanged = label in profile.helper_files and _is_unchanged(base, label)
        return label not in now or not (is_unchanged or own_ops <= now[label])

    # An implementation may have moved, and so have a new label.
    newcomers = [ops for label, ops in now.items() if label not in (*labels, *BUILT_IN)]
    suspects = list(filter(may_have_lost, labels))
    for label, had in _ops_at(base, profile, suspects).items() if suspects else ():
        if had is None and label in now:
            yield Notice(f"{label} does not start at {base.revision}, so its ops were not compared")
        elif label in now:
            for op in sorted((had or set()) & own_ops - now[label]):
                what = f"{label} no longer offers `{op}`"
                yield from _unless_removed(target, f"{label}#{op}", what)
        elif had is None or not any(had & own_ops <= ops for ops in (set(), *newcomers)):
            yield from _unless_removed(target, label, f"{label} is no longer judged")


def _unless_removed(target: Target, entry: str, what: str) -> Findings:
    if entry not in target.settings.removed:
        fix = f'restore it; or, if that is on purpose, add "{entry}" to `removed` in the settings'
        yield Finding(f"since {target.required_base.revision}, {what}", fix=fix, about=entry)


def _is_unchanged(base: Base, path: str) -> bool:
    with suppress(OSError):
        return base.read(path) in (None, (base.root / path).read_bytes())
    return False


def _ops_at(base: Base, profile: Profile, labels: Sequence[str]) -> dict[str, set[str] | None]:
    """The ops that each implementation offers in a copy of the base; None if it does not start."""
    found: dict[str, set[str] | None] = dict.fromkeys(labels)
    with tempfile.TemporaryDirectory(prefix="shipmanifest-base-") as scratch:
        then = Target(base.export(Path(scratch)), base.settings)
        detected = {launch.label: launch for launch in profile.detect(then)}
        for label in labels:
            with suppress(SetupError):
                launch = detected.get(label) or launch_of(label)
                subject = Subject(launch, then.root, then.settings, PROTOCOL)
                try:
                    subject.greet()
                    found[label] = set(subject.ops)
                finally:
                    subject.stop()
    return found
