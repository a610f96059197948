"""How the runner finds the arreio profile."""

import re

from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.git import checkout
from pytest_shipmanifest.profiles.api import Profile
from pytest_shipmanifest.profiles.arreio.reference.contract import (
    ARTIFACTS_FOLDER,
    INDEX,
    LABEL,
    TASKS_FOLDER,
    WORK_ID,
)


def _is_detected(target: Target) -> bool:
    if (target.root / ARTIFACTS_FOLDER).is_dir():
        return True
    dated = target.root.glob(f"{TASKS_FOLDER}/[0-9]*/*.md")
    paths = [path.relative_to(target.root).as_posix() for path in dated]
    paths += checkout.left_out_paths(target.root, f"{TASKS_FOLDER}/[0-9]*/*.md")
    if target.base:  # a change that deletes all the work is still gated
        paths += target.base.files(TASKS_FOLDER)
    sign = rf"{TASKS_FOLDER}/{WORK_ID}/({INDEX}|{LABEL}-[^/]*\.md)"
    return any(re.fullmatch(sign, path) for path in paths)


PROFILE = Profile("arreio", _is_detected)
