"""Draws the README's picture from a real run: `python -m tests.picture`."""

import html
import re
import sys
import tempfile
from pathlib import Path

from tests.support import PROJECT, commit_all, run, write

# An implementation with the commonest fault: a route-back that only counts.
HELPERS = """
    import json, pathlib
    from functools import partial
    from pytest_shipmanifest.profiles.ship.ops import OPS
    from pytest_shipmanifest.reference.store import manifest_path

    class Helpers:
        name = "my-helpers"

        def __getattr__(self, op):
            return partial(lambda run, **request: run(request), OPS[op]) if op in OPS else None

        def finish(self, **request):
            if request["outcome"] == "done":
                return OPS["finish"](request)
            path = pathlib.Path(request["root"], manifest_path(request["task_id"]))
            manifest = json.loads(path.read_text())
            manifest["routed_back_count"] += 1
            OPS["save"](request | {"manifest": manifest})
"""
COLOURS = {"31": "#ff7b72", "32": "#7ee787", "33": "#e3b341", "1": "#ffffff"}
COLUMN, ROW, MARGIN = 8.45, 18, 16


def real_output():
    with tempfile.TemporaryDirectory() as folder:
        program = [sys.executable, "-m", "pytest_shipmanifest"]
        settings = "implementations = ['python:helpers.py:Helpers']"
        task = "---\nid: API-2\nstatus: ready_to_implement\ndepends_on: [API-1]\n---\n"
        files = {"helpers.py": HELPERS, "shipmanifest.toml": settings}
        write(folder, files | {"docs/tasks/api/API-2-tokens/spec.md": task})
        run([*program, "install"], Path(folder))
        commit_all(folder)
        suite = [sys.executable, "-m", "pytest", "--ship-conformance", "--color=yes"]
        output = run(suite, folder).out
    return output[output.index("\n", output.index(" ship conformance ")) + 1 :].splitlines()[:-2]


def on_screen(lines):
    """Each row of a terminal of 100 columns, with its colour."""
    for line in ["$ pytest --ship-conformance", "...", *lines]:
        style = re.match(r"\x1b\[(\d+)m", line)
        plain = re.sub(r"\x1b\[\d+m", "", line)
        for start in range(0, len(plain) or 1, 100):
            yield plain[start : start + 100], COLOURS.get(style and style[1], "#c9d1d9")


def drawing(lines):
    texts = []
    for number, (row, colour) in enumerate(on_screen(lines), start=1):
        text = html.escape(row).replace(" ", "\u00a0")
        texts.append(
            f'<text x="{MARGIN}" y="{MARGIN + number * ROW}" fill="{colour}">{text}</text>'
        )
    size = f'width="{100 * COLUMN + 2 * MARGIN:.0f}" height="{len(texts) * ROW + 3 * MARGIN}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="monospace" font-size="14">\n'
        f'<rect {size} rx="8" fill="#0d1117"/>\n' + "\n".join(texts) + "\n</svg>\n"
    )


if __name__ == "__main__":
    (PROJECT / "docs/output.svg").write_text(drawing(real_output()), encoding="utf-8")
