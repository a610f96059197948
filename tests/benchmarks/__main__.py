"""Times every feature through every interface, and prints Markdown tables."""

import argparse
import os
import platform
import tempfile
from pathlib import Path

import pytest

from tests import wheel
from tests.benchmarks import command_line, python_api, suite

PARTS = ("suite", "agents", "fixtures", "api", "commands", "gates", "growth")

parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
parser.add_argument("--peer", type=os.path.abspath, help="a checkout of CyberOS")
parser.add_argument("--peer-backlog", type=os.path.abspath, help="one with eligible tasks")
parser.add_argument("--only", action="append", choices=PARTS, help="repeatable; default: all")
options = parser.parse_args()
parts, peer = options.only or PARTS, options.peer and Path(options.peer)

print(f"Python {platform.python_version()}, pytest {pytest.__version__}, {os.cpu_count()} cores.")
with tempfile.TemporaryDirectory() as folder:
    scratch = Path(folder)
    scripts = wheel.install(wheel.build(scratch), scratch / "environment")
    if "suite" in parts:
        suite.runs(scripts, scratch, peer)
        if peer:
            suite.whole_peer(scripts, peer)
        suite.plugin_load(scripts, scratch)
    if "agents" in parts:
        suite.agents(scripts, scratch, peer)
    if "fixtures" in parts:
        suite.fixtures(scripts, scratch)
    if "api" in parts:
        python_api.calls(scratch)
    if "commands" in parts:
        if peer:
            command_line.against_the_peer(scripts, scratch, peer, options.peer_backlog)
        command_line.other_commands(scripts, scratch)
    if "gates" in parts:
        command_line.at_a_gate(scripts, scratch, peer)
    if "growth" in parts:
        command_line.growth(scripts, scratch, (600, 6000, 60_000))
