"""Running one of CyberOS's Node scripts."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Collection

from pytest_shipmanifest.errors import Crashed
from pytest_shipmanifest.harness import protocol
from pytest_shipmanifest.harness.protocol import Message


class NodeScript:
    def __init__(self, path: str, statuses: Collection[int]) -> None:
        """`statuses` are the exit statuses that it gives on purpose; any other is a crash."""
        node = shutil.which("node")
        if node is None:
            raise FileNotFoundError("it needs node, which is not on PATH")
        self._command = (node, os.path.abspath(path))
        self._statuses = statuses
        self.run("--help")  # a script that cannot even load is a set-up error

    def run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = [*self._command, *arguments]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
        if done.returncode in self._statuses:
            sys.stderr.write(done.stderr)
            return done
        error = re.search(r"(?m)^\w*Error\b.*", done.stderr)
        raise Crashed(f"exit status {done.returncode}: {error[0] if error else done.stderr[-300:]}")


def printed_json(done: subprocess.CompletedProcess[str]) -> Message:
    answer = protocol.parse(done.stdout.encode())
    if answer is None:
        raise Crashed(f"with --json it printed {json.dumps(done.stdout[:80])}, not a JSON object")
    return answer
