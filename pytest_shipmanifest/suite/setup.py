"""What the options and settings come to: a target, its profiles and its implementations."""

import os
import shlex
from functools import cached_property
from pathlib import Path

import pytest

from pytest_shipmanifest import profiles, settings
from pytest_shipmanifest.errors import SetupError, printable
from pytest_shipmanifest.findings import CHANGE, Criterion, Target
from pytest_shipmanifest.git.history import Base
from pytest_shipmanifest.harness.scratch import Scratch
from pytest_shipmanifest.harness.subject import NotStarted, Subject
from pytest_shipmanifest.profiles.api import Profile, profile_named
from pytest_shipmanifest.profiles.launches import launches
from pytest_shipmanifest.profiles.protocol import PROTOCOL
from pytest_shipmanifest.report.baseline import DEFAULT_FILE, Baseline
from pytest_shipmanifest.report.results import NOBODY, REPO
from pytest_shipmanifest.suite.background import BackgroundRunner

_KEY = pytest.StashKey["Setup"]()


class Setup:
    """Any attribute may raise `SetupError`."""

    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.option = config.option
        folder = str(config.invocation_params.dir)
        root = Path(settings.choose_root(self.option.ship_target, folder))
        if self.option.ship_target == "" or not root.is_dir():
            raise SetupError(f"--ship-target={self.option.ship_target}: there is no such folder")
        self.settings = settings.load(str(root))
        if self.option.ship_base == "":
            raise SetupError("--ship-base is empty; name a revision, such as origin/main")
        base = Base(root, self.option.ship_base) if self.option.ship_base else None
        self.target = Target(root, self.settings, base, self._baseline_path(root))
        self._sources: dict[str, str] = {}

    @classmethod
    def of(cls, config: pytest.Config) -> "Setup":
        if _KEY not in config.stash:
            config.stash[_KEY] = cls(config)
        return config.stash[_KEY]

    @cached_property
    def profiles(self) -> list[Profile]:
        named = self.option.ship_profile or self.settings.profiles
        if named:
            self._sources["profiles"] = self._source(self.option.ship_profile, "--ship-profile")
            return list(map(profile_named, dict.fromkeys(named)))
        found = [p for p in map(profile_named, profiles.PACKAGES) if p.is_detected(self.target)]
        self._sources["profiles"] = "detected" if found else "the default"
        return found or [profile_named(profiles.DEFAULT)]

    @cached_property
    def starting(self) -> list[Subject]:
        """The implementations, started and not yet greeted."""
        specs = self.option.ship_impl or self.settings.implementations
        if specs is None:
            self._sources["implementations"] = "detected"
            found = [launch for profile in self.profiles for launch in profile.detect(self.target)]
        else:
            self._sources["implementations"] = self._source(self.option.ship_impl, "--ship-impl")
            found = launches(specs)
        started = []
        for launch in found:
            try:
                started.append(Subject(launch, self.target.root, self.settings, PROTOCOL))
            except NotStarted as error:
                raise _with_advice(error) from None
            self.config.add_cleanup(started[-1].stop)
        return started

    @cached_property
    def subjects(self) -> list[Subject]:
        taken = {REPO, NOBODY}
        for subject in self.starting:
            try:
                subject.greet()
            except NotStarted as error:
                raise _with_advice(error) from None
            if subject.name in taken:
                subject.name = f"{subject.name} ({subject.launch.label})"
            subject.name = printable(subject.name)
            taken.add(subject.name)
        return self.starting

    @cached_property
    def background(self) -> BackgroundRunner | None:
        """A second player, if this process is to play every case and a core is free."""
        options = ("keyword", "markexpr", "lf", "collectonly", "numprocesses")
        alone = not any(getattr(self.option, name, None) for name in options)
        alone &= self.option.ship_conformance and not hasattr(self.config, "workerinput")
        safe = [subject.launch for subject in self.starting if subject.launch.parallel_safe]
        if not (alone and safe and (os.cpu_count() or 1) > 1):
            return None
        names = [profile.name for profile in self.profiles]
        background = BackgroundRunner(safe, names, self.target.root, self.scratch.next_folder())
        self.config.add_cleanup(background.close)
        return background

    @cached_property
    def baseline(self) -> Baseline | None:
        path = self.target.baseline
        return Baseline(path, may_be_missing=self.option.ship_update_baseline) if path else None

    @cached_property
    def scratch(self) -> Scratch:
        scratch = Scratch(self.config.option.basetemp)
        self.config.add_cleanup(scratch.close)
        return scratch

    def criteria(self, profile: Profile) -> list[Criterion]:
        """A profile's criteria, less its change gate if there is no base to compare with."""
        return [c for c in profile.criteria if c.name != CHANGE or self.target.base]

    def typed_path(self, text: str) -> Path:
        return self.config.invocation_params.dir / os.path.expanduser(text)

    def header(self) -> list[str]:
        """What is being judged, and where each choice came from."""
        chosen = {
            "profiles": ", ".join(profile.name for profile in self.profiles),
            "implementations": ", ".join(subject.name for subject in self.subjects) or "none",
        }
        lines = [f"target: {self.target.root}"]
        lines += [f"{name}: {value} ({self._sources[name]})" for name, value in chosen.items()]
        lines += [line for profile in self.profiles for line in profile.header(self.target)]
        if self.target.base:
            lines.append(f"base: {self.target.base.revision} ({self.target.base.commit[:12]})")
        if self.baseline:
            lines.append(f"baseline: {self.baseline.path}")
        return lines

    def rerun(self, result_id: str, subject: Subject | None, *more: str) -> str:
        """The command that runs one check or case again."""
        words = ["pytest", "--ship-conformance", *more]
        words += ["--ship-strict"] * self.option.ship_strict
        if self.option.ship_target:
            words.append(f"--ship-target={self.option.ship_target}")
        words += [f"--ship-profile={name}" for name in self.option.ship_profile]
        specs = [subject.launch.label] if subject and self.option.ship_impl else ()
        words += [f"--ship-impl={spec}" for spec in specs or self.option.ship_impl]
        return shlex.join([*words, "-k", result_id])

    def _baseline_path(self, root: Path) -> Path | None:
        if self.option.ship_baseline:
            return self.typed_path(self.option.ship_baseline)
        path = root / (self.settings.baseline or DEFAULT_FILE)
        wanted = self.settings.baseline or self.option.ship_update_baseline
        return path if wanted or path.exists() else None

    def _source(self, typed: object, flag: str) -> str:
        return flag if typed else str(self.settings.source)


def _with_advice(error: NotStarted) -> SetupError:
    return SetupError(f"{error}. Fix it, or pass --ship-impl=none to judge the repo alone.")
