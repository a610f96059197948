"""The change gate's checks for every profile: a change may not hide its own failures."""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from pytest_shipmanifest.errors import SetupError
from pytest_shipmanifest.findings import Criterion, Finding, Findings, Notice, Target
from pytest_shipmanifest.git import worktree
from pytest_shipmanifest.git.history import Base
from pytest_shipmanifest.git.listing import is_kept_by_git
from pytest_shipmanifest.git.process import child_environment
from pytest_shipmanifest.profiles import lost_implementations
from pytest_shipmanifest.profiles.api import profile_named
from pytest_shipmanifest.report.baseline import DEFAULT_FILE, Baseline, Key
from pytest_shipmanifest.report.results import REPO
from pytest_shipmanifest.settings import Settings

_TOO_COSTLY_TO_REPLAY = ("agent", "staged")  # how those subjects' names start


def add_shared_checks(gate: Criterion, profile: str, *, clause: str) -> None:
    @gate.check("implementations-are-kept", clause=clause)
    def implementations_are_kept(target: Target) -> Findings:
        """Each implementation and op of the base is still judged, unless `removed` lists it."""
        return lost_implementations.findings(target, profile)

    @gate.check("baseline-excuses-nothing-new", clause=clause)
    def baseline_excuses_nothing_new(target: Target) -> Findings:
        """Each new entry of the baseline is for a failure that the base already had."""
        return _new_excuses(target, profile)


def _new_excuses(target: Target, profile: str) -> Findings:
    """Baseline entries for failures that the base did not have; and every change of settings."""
    base = target.required_base
    yield from _changed_settings(base.settings, target.settings)
    prefixes = tuple(f"{criterion.prefix}/" for criterion in profile_named(profile).criteria)
    now = Baseline(target.baseline, may_be_missing=True).keys if target.baseline else {}
    then = _entries_at(base, target)
    added = [key for key in now if key not in then and key.id.startswith(prefixes)]
    dropped = [key for key in then if key not in now and key.id.startswith(prefixes)]
    if added or dropped:
        diff = "\n".join([*(f"-{key}" for key in dropped), *(f"+{key}" for key in added)])
        tally = f"{len(added)} added, {len(dropped)} removed"
        yield Notice(f"the baseline's entries changed: {tally}", (("diff", diff),))
    added = [key for key in added if _is_of_the_change(base, key)]
    if not (added and target.baseline):
        return
    failed, judged = _replay(base, profile, added)
    path = worktree.real_path(target.root, target.baseline)
    unjudged: Counter[str] = Counter()
    for key in (key for key in added if key not in failed):
        if key.subject == REPO or key[:2] in judged:
            message = f"this entry excuses a failure that {base.revision} does not have: {key}"
            yield Finding(message, path, now[key], "fix the failure, and delete the entry")
        else:
            unjudged[key.subject] += 1
    for subject, number in unjudged.items():
        cases = f"the cases of {number} of its new baseline entries"
        yield Notice(f"at {base.revision}, {subject} does not run {cases}, so review those entries")


def _changed_settings(then: Settings, now: Settings) -> Iterator[Notice]:
    before, after = _flattened(then), _flattened(now)
    for name in before | after:
        if (old := before.get(name, "(nothing)")) != (new := after.get(name, "(nothing)")):
            yield Notice(f"the setting {name} changed", (("before", old), ("after", new)))


def _flattened(settings: Settings) -> dict[str, str]:
    flat: dict[str, str] = {}
    for name, value in settings._asdict().items():
        if isinstance(value, Mapping):
            flat |= {f"{name}.{key}": text for key, text in value.items()}
        elif name != "source" and value not in (None, ()):
            flat[name] = json.dumps(value, ensure_ascii=False)
    return flat


def _entries_at(base: Base, target: Target) -> Mapping[Key, int]:
    """The entries in force at the base. If a change names another file, its entries are new."""
    name = base.settings.baseline or DEFAULT_FILE
    of_the_settings = target.root / (target.settings.baseline or DEFAULT_FILE)
    if target.baseline and target.baseline != of_the_settings:
        name = worktree.real_path(target.root, target.baseline)  # --ship-baseline names it
    with suppress(SetupError):
        return Baseline(Path(name), data=base.read(name) or b"").keys
    return {}


def _is_of_the_change(base: Base, key: Key) -> bool:
    """False for a finding in a file that git does not track, since no commit caused it."""
    path = key.finding.partition(": ")[0]
    return not (
        path
        and (base.root / path).exists()
        and base.read(path) is None
        and not is_kept_by_git(base.root, path)
    )


def _replay(base: Base, profile: str, keys: Sequence[Key]) -> tuple[set[Key], set[tuple[str, ...]]]:
    """Run the entries' checks and cases on a copy of the base: what failed, and what ran."""
    keys = [key for key in keys if not key.subject.startswith(_TOO_COSTLY_TO_REPLAY)]
    inherited = child_environment().items()
    environment = {k: v for k, v in inherited if not k.startswith(("GITHUB_", "PYTEST_"))}
    failed: set[Key] = set()
    judged: set[tuple[str, ...]] = set()
    with tempfile.TemporaryDirectory(prefix="shipmanifest-base-") as scratch:
        root = base.export(Path(scratch, "repo"))
        # Two runs, because an implementation may need untracked files and fail to start.
        for of_repo in (True, False):
            ids = {key.id for key in keys if (key.subject == REPO) == of_repo}
            if not ids:
                continue
            found, report = Path(scratch, f"{of_repo}.txt"), Path(scratch, f"{of_repo}.json")
            command = [sys.executable, "-P", "-m", "pytest_shipmanifest", "check"]
            command += [f"--ship-target={root}", f"--ship-profile={profile}"]
            command += ["-k", " or ".join(ids), "-p", "no:cacheprovider", f"--ship-report={report}"]
            command += [f"--ship-baseline={found}", "--ship-update-baseline"]
            command += ["--ship-impl=none"] if of_repo else []
            subprocess.run(command, cwd=root, env=environment, input=b"", capture_output=True)
            if found.exists() and report.exists():
                failed.update(Baseline(found).keys)
                results = json.loads(report.read_bytes())["results"]
                judged.update((r["subject"], r["id"]) for r in results if r["outcome"] != "not-run")
    return failed, judged
