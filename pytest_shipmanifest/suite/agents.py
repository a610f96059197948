"""Announces the agents of a run before they start, and prints their progress."""

import shutil
import tempfile
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import pytest

from pytest_shipmanifest.errors import safe_line
from pytest_shipmanifest.harness import scratch
from pytest_shipmanifest.profiles.api import Agent

_LEDGER = "shipmanifest_ledger"
_PREFIX = "shipmanifest-trials-"
_KEY = pytest.StashKey[str]()


def ledger_folder(config: pytest.Config) -> str:
    """Made by the controller, and handed to each of xdist's workers."""
    if _KEY not in config.stash:
        handed = getattr(config, "workerinput", {}).get(_LEDGER)
        config.stash[_KEY] = handed or tempfile.mkdtemp(prefix=_PREFIX)
        if not handed:
            scratch.remove_old(tempfile.gettempdir(), _PREFIX)  # a signal leaves one behind
            config.add_cleanup(partial(shutil.rmtree, config.stash[_KEY], ignore_errors=True))
    return config.stash[_KEY]


def item_name(case_id: str, agent: Agent) -> str:
    """Not the agent's command line, in which `-k` would find any word."""
    return f"{case_id}[{agent.label}]"


def selected_cases(agent: Agent, node_ids: Iterable[str]) -> set[str]:
    names = {node_id.rpartition("::")[2] for node_id in node_ids}
    return {case.id for case in agent.cases if item_name(case.id, agent) in names}


class Progress:
    """A plugin of the controller. It prints even under `-q`, since each run costs money."""

    def __init__(self, config: pytest.Config, agents: Sequence[Agent]) -> None:
        self._config = config
        self._agents = agents
        self._waiting: set[str] | None = None
        self._total = 0

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput[_LEDGER] = ledger_folder(self._config)

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: Sequence[str]) -> None:
        self._announce(ids)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._announce([item.nodeid for item in session.items])

    @pytest.hookimpl(trylast=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        name = report.nodeid.rpartition("::")[2]
        if report.when == "call" and self._waiting and name in self._waiting:
            self._waiting.remove(name)
            outcome = "failed" if hasattr(report, "wasxfail") else report.outcome
            done = self._total - len(self._waiting)
            self._say(f"[{done}/{self._total}] {name}: {outcome} in {report.duration:.0f} s")

    def _announce(self, node_ids: Sequence[str]) -> None:
        if self._waiting is not None:
            return
        self._waiting = set()
        for agent in self._agents:
            selected = selected_cases(agent, node_ids)
            if text := agent.announcement(selected):
                self._say(text)
                self._waiting |= {item_name(case_id, agent) for case_id in selected}
        self._total = len(self._waiting)

    def _say(self, text: str) -> None:
        if terminal := self._config.pluginmanager.get_plugin("terminalreporter"):
            # pytest may be in the middle of a line of progress marks.
            terminal.write(f"\n{safe_line(text)}\n", flush=True)
