"""Where CyberOS keeps its documents: in its own repo, and in one that it is installed into."""

import os
import re

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.readers import files

# The workflow, the contract, the discipline and the wrapper.
LAYOUTS = {
    "the CyberOS layout": (
        "modules/cuo/chief-technology-officer/workflows/ship-tasks.md",
        "modules/skill/contracts/task/SHIP-MANIFEST.md",
        "modules/cuo/EXECUTION-DISCIPLINE.md",
        "tools/install/plugin/skills/ship-tasks/SKILL.md",
    ),
    "the installed CyberOS layout": (
        ".cyberos/cuo/ship-tasks.md",
        None,
        ".cyberos/cuo/EXECUTION-DISCIPLINE.md",
        ".cyberos/plugin/skills/ship-tasks/SKILL.md",
    ),
}


def awaits_cyberos(root: str) -> bool:
    """Whether this is a checkout of a repo that installs CyberOS, made before installing it."""
    try:
        ignored = files.read_bytes(os.path.join(root, ".gitignore"))
    except Unreadable:
        return False
    listed = re.search(rb"(?m)^(?:\xef\xbb\xbf)?(?:\*\*)?/?\.cyberos(?:/\**)?\s*$", ignored)
    return bool(listed) and not os.path.exists(os.path.join(root, ".cyberos"))
