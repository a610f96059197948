"""Three ways to put the kit to work in a test, from the slowest and truest to the quickest."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from textwrap import dedent

import pytest

from pytest_shipmanifest import settings
from pytest_shipmanifest.errors import NotRun
from pytest_shipmanifest.findings import CHANGE, Finding, Target
from pytest_shipmanifest.git import process
from pytest_shipmanifest.git.history import Base
from pytest_shipmanifest.harness import player
from pytest_shipmanifest.harness.cases import packaged_cases
from pytest_shipmanifest.harness.in_process import InProcessSubject
from pytest_shipmanifest.harness.scratch import Scratch
from pytest_shipmanifest.profiles.api import profile_named
from pytest_shipmanifest.profiles.protocol import PROTOCOL
from pytest_shipmanifest.profiles.ship.builders.workflow import document_for, shape_of

PROJECT = Path(__file__).parent.parent


@dataclass
class Ran:
    status: int
    out: str
    err: str
    report: dict | None = None

    def results(self, **wanted):
        rows = self.report["results"]
        return [row for row in rows if all(row[name] == value for name, value in wanted.items())]

    @property
    def failed_ids(self):
        return {
            row["id"] for row in self.report["results"] if row["outcome"] in ("failed", "crashed")
        }


def run(command, folder, env=None, **options):
    environment = os.environ | {"COLUMNS": "100"} | (env or {})
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, timeout=240, **options
    )
    return Ran(done.returncode, done.stdout, done.stderr)


def run_pytest(folder, *arguments, env=None):
    """pytest as a process, with our plugin and no other unless `-p` names it."""
    alone = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"} | (env or {})
    return run([sys.executable, "-m", "pytest", "-p", "shipmanifest", *arguments], folder, alone)


def run_suite(folder, *arguments, env=None):
    """`pytest --ship-conformance` as a process, with its JSON report if it wrote one."""
    with tempfile.TemporaryDirectory() as outside:
        path = Path(outside, "report.json")
        ran = run_pytest(folder, "--ship-conformance", f"--ship-report={path}", *arguments, env=env)
        ran.report = json.loads(path.read_text()) if path.exists() else None
    return ran


def judge(root, profile="ship", base=None):
    """Every repo check's id, with the findings, notices and reasons for not running it gave."""
    root = Path(root)
    target = Target(root, settings.load(str(root)), base and Base(root, base))
    said = {}
    for criterion in profile_named(profile).criteria:
        for check in criterion.checks if base or criterion.name != CHANGE else ():
            try:
                said[check.id] = list(check.judge(target))
            except NotRun as reason:
                said[check.id] = [reason]
    return said


def findings(root, profile="ship", base=None):
    """The findings of each repo check that has some."""
    found = {
        check_id: [item for item in said if isinstance(item, Finding)]
        for check_id, said in judge(root, profile, base).items()
    }
    return {check_id: items for check_id, items in found.items() if items}


def git(root, *arguments):
    return process.git(root, *arguments, sealed=True).decode().strip()


def at_a_terminal(root, *arguments, answer="yes", meanwhile=None, env=None):
    """`shipmanifest` in a pseudo-terminal. `meanwhile` is called while its question waits."""
    ours, theirs = os.openpty()
    program = [sys.executable, "-P", "-m", "pytest_shipmanifest", *arguments]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen(program, cwd=root, env=os.environ | (env or {}), **streams) as child:
        os.close(theirs)
        said = b""
        with suppress(OSError):  # Linux reports the end as an error
            while chunk := os.read(ours, 4096):
                said += chunk
                if said.endswith(b"yes or no.\r\n"):
                    if meanwhile:
                        meanwhile()
                    os.write(ours, f"{answer}\n".encode())
    os.close(ours)
    return Ran(child.returncode, said.decode().replace("\r\n", "\n"), "")


def commit_all(root):
    if not Path(root, ".git").exists():
        git(root, "init", "--quiet")
    git(root, "add", "--all")
    git(root, "commit", "--quiet", "--allow-empty", "--message", "A commit")
    return git(root, "rev-parse", "HEAD")


class InProcess(InProcessSubject):
    """An implementation given as `{op: function of the request}`, served with no child process."""

    def __init__(self, ops):
        super().__init__("in-process", ops, PROTOCOL)

    def ask(self, op, request, file_size_limit=None):
        if file_size_limit is None:
            return super().ask(op, request)
        import resource

        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_size_limit, limits[1]))
        try:
            return super().ask(op, request)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)


_KINDS_OF_STEP = {
    "w": {},
    "c": {"condition": "the task needs it"},
    "R": {"gate": "review_approval"},
    "F": {"gate": "final_acceptance"},
}


def chain(letters):
    """A step for each letter: plain work, conditional, the Review gate or the Final one."""
    return [{"skill": f"skill-{n}", **_KINDS_OF_STEP[kind]} for n, kind in enumerate(letters, 1)]


@cache
def runner_for(letters):
    return profile_named("ship").runner().for_shape(shape_of(document_for(chain(letters))))


@cache
def variants(profile="ship", runner=None):
    runner = runner or profile_named(profile).runner()
    cases = packaged_cases(profile_named(profile).package, runner.variables)
    return [variant for case in cases for variant in case.variants()]


def outcomes(ops, profile="ship", cases=None, runner=None):
    """Lazily, each case with how the implementation fares in it."""
    cases = variants(profile, runner) if cases is None else cases
    runner, scratch, subject = runner or profile_named(profile).runner(), Scratch(), InProcess(ops)
    with closing(scratch):
        for case in cases:
            outcome = player.play(case, subject, runner, scratch.next_folder())
            scratch.discard_last()
            yield case, outcome


def failures(ops, profile="ship", cases=None, runner=None):
    """Lazily, each case that the implementation fails, with its outcome."""
    for case, outcome in outcomes(ops, profile, cases, runner):
        if outcome.kind in ("failed", "crashed"):
            yield case, outcome


def require_tool(name):
    """Skip a test whose tool is missing, except in CI, where that would hide it."""
    if not shutil.which(name):
        verdict = pytest.fail if os.environ.get("SHIPMANIFEST_REQUIRE_TOOLS") else pytest.skip
        verdict(f"{name} is not installed")


def snapshot(root):
    return {path: path.is_file() and path.read_bytes() for path in Path(root).rglob("*")}


def write(root, files):
    for name, content in files.items():
        path = Path(root, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
