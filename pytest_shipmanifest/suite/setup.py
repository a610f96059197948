"""Resolves the options and settings into a target, its profiles and its implementations."""

import os
import sys
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import pytest

from pytest_shipmanifest import settings
from pytest_shipmanifest.errors import SetupError
from pytest_shipmanifest.findings import CHANGE, Criterion, Level, Target
from pytest_shipmanifest.git.history import Base
from pytest_shipmanifest.harness.ledger import Ledger
from pytest_shipmanifest.harness.scratch import Scratch
from pytest_shipmanifest.harness.subject import Subject
from pytest_shipmanifest.profiles import DEFAULT, PACKAGES
from pytest_shipmanifest.profiles.api import Agent, Profile, profile_named
from pytest_shipmanifest.report.baseline import DEFAULT_FILE, Baseline
from pytest_shipmanifest.report.results import NOBODY
from pytest_shipmanifest.suite import arguments, subjects
from pytest_shipmanifest.suite.agents import Progress, ledger_folder
from pytest_shipmanifest.suite.background import BackgroundRunner
from pytest_shipmanifest.writers.shell import shell_line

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
        self.target = Target(
            root,
            self.settings,
            base,
            self._baseline_path(root),
            lambda: {subject.launch.label: subject.ops for subject in self.subjects},
            bool(self.option.ship_impl),
        )
        self._profiles_source = "--ship-profile"  # for the header

    @classmethod
    def of(cls, config: pytest.Config) -> "Setup":
        if _KEY not in config.stash:
            config.stash[_KEY] = cls(config)
        return config.stash[_KEY]

    @cached_property
    def profiles(self) -> list[Profile]:
        if self.option.ship_profile:
            return list(map(profile_named, dict.fromkeys(self.option.ship_profile)))
        names = _profiles_in_force(self.target)
        detected = "detected" if names else "the default"
        self._profiles_source = str(self.settings.source) if self.settings.profiles else detected
        if base := self.target.base:  # a change cannot switch off the profile that judges it
            earlier = _profiles_in_force(replace(self.target, settings=base.settings))
            if dropped := [name for name in earlier if name in PACKAGES and name not in names]:
                self._profiles_source += f"; {', '.join(dropped)} as at the base"
                names += dropped
        return list(map(profile_named, names or [DEFAULT]))

    @cached_property
    def agent_specs(self) -> list[str]:
        configured = self.settings.implementations or ()
        arguments.require_agents_typed(configured, ())
        arguments.require_agents_typed(self.option.ship_impl, self.config.invocation_params.args)
        typed = dict.fromkeys(self.option.ship_impl)
        return [spec for spec in typed if spec.startswith(arguments.AGENT_PREFIXES)]

    @cached_property
    def agents(self) -> list[Agent]:
        if not self.agent_specs:
            return []
        make = next((profile.agent for profile in self.profiles if profile.agent), None)
        if make is None:
            raise SetupError("only the ship profile has agent cases")
        if self.option.ship_trials == 0:
            raise SetupError("--ship-trials must be 1 or more")
        trials, ledger = self.option.ship_trials or 1, Ledger(ledger_folder(self.config))
        made = [make(spec, self.target, trials, self.scratch, ledger) for spec in self.agent_specs]
        for number, agent in enumerate(made[1:], start=2):
            agent.label += str(number)
        if not hasattr(self.config, "workerinput"):
            self.config.pluginmanager.register(Progress(self.config, made), "shipmanifest-agents")
        return made

    @cached_property
    def starting(self) -> list[Subject]:
        """The implementations, started but not yet greeted, so that they load while we work."""
        agents, specs = self.agent_specs, self.settings.implementations
        if self.option.ship_impl:
            specs = [spec for spec in self.option.ship_impl if spec not in agents]
        if agents and specs and NOBODY in specs:
            raise SetupError("the implementation `none` cannot be named beside others")
        started = []
        for launch in subjects.find(specs, self.target, self.profiles):
            started.append(subjects.start(launch, self.target))
            self.config.add_cleanup(started[-1].stop)
        return started

    @cached_property
    def subjects(self) -> list[Subject]:
        subjects.greet(self.starting)
        return self.starting

    @property
    def subject_names(self) -> list[str]:
        return [subject.name for subject in self.subjects] + [agent.name for agent in self.agents]

    @cached_property
    def background(self) -> BackgroundRunner | None:
        """A background runner, if this process is to play every case and a core is free."""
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
        """A profile's criteria, without the change gate if there is no base to compare with."""
        return [c for c in profile.criteria if c.name != CHANGE or self.target.base]

    def typed_path(self, text: str) -> Path:
        return self.config.invocation_params.dir / os.path.expanduser(text)

    def header(self) -> list[str]:
        """What is being judged, and where each choice came from."""
        profiles = ", ".join(profile.name for profile in self.profiles)
        names = ", ".join(self.subject_names) or "none"
        source = "detected" if self.settings.implementations is None else self.settings.source
        lines = [
            f"target: {self.target.root}",
            f"profiles: {profiles} ({self._profiles_source})",
            f"implementations: {names} ({'--ship-impl' if self.option.ship_impl else source})",
        ]
        lines += [line for profile in self.profiles for line in profile.header(self.target)]
        if self.target.base:
            lines.append(f"base: {self.target.base.revision} ({self.target.base.commit[:12]})")
        if self.baseline:
            lines.append(f"baseline: {self.baseline.path}")
        return lines

    def rerun(self, result_id: str, subject: str, *more: str, level: Level = "must") -> str:
        """The command that runs one result again, for one subject: a value of `--ship-impl`."""
        through_check = Path(sys.argv[0]).stem == "shipmanifest"
        words = ["shipmanifest", "check"] if through_check else ["pytest", "--ship-conformance"]
        words += ["--ship-strict"] * (level == "should")
        for name in ("target", "base", "baseline"):
            if value := getattr(self.option, f"ship_{name}"):
                words.append(f"--ship-{name}={value}")
        words += [f"--ship-profile={name}" for name in self.option.ship_profile]
        if subject != NOBODY or self.subjects:
            words.append(f"--ship-impl={subject}")
        return shell_line([*words, *more, "-k", result_id])

    def _baseline_path(self, root: Path) -> Path | None:
        if self.option.ship_baseline:
            return self.typed_path(self.option.ship_baseline)
        path = root / (self.settings.baseline or DEFAULT_FILE)
        wanted = self.settings.baseline or self.option.ship_update_baseline
        return path if wanted or path.exists() else None


def _profiles_in_force(target: Target) -> list[str]:
    detected = (name for name in PACKAGES if profile_named(name).is_detected(target))
    return list(dict.fromkeys(target.settings.profiles or detected))
