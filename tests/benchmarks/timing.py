"""Timing two commands against each other, in turns, so that a noisy machine slows both."""

import os
import statistics
import subprocess
import time
from typing import NamedTuple


class Command(NamedTuple):
    words: list
    folder: object
    statuses: tuple = (0,)
    without: tuple = ()  # environment variables

    def __call__(self):
        unusual = ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED", *self.without)
        environment = {name: value for name, value in os.environ.items() if name not in unusual}
        words = list(map(str, self.words))
        done = subprocess.run(
            words, cwd=self.folder, env=environment, capture_output=True, text=True
        )
        if done.returncode not in self.statuses:
            raise SystemExit(f"{words} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
        return done.stdout


def medians(*calls, rounds):
    """The median seconds of each call, after one round that warms the caches."""
    taken = [[] for _ in calls]
    for _ in range(rounds + 1):
        for times, call in zip(taken, calls, strict=True):
            began = time.perf_counter()
            call()
            times.append(time.perf_counter() - began)
    return [statistics.median(times[1:]) for times in taken]


def milliseconds(seconds):
    return f"{seconds * 1000:,.2f} ms" if seconds < 0.01 else f"{seconds * 1000:,.0f} ms"


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(title, *columns):
    print(f"\n### {title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")


def compare(name, ours, theirs, goal="", rounds=15):
    mine, other = medians(ours, theirs, rounds=rounds)
    row(name, milliseconds(mine), milliseconds(other), f"{mine / other:.2f}", goal)
