"""Which of CyberOS's programs a repo has."""

from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.harness.subject import Launch
from pytest_shipmanifest.profiles.launches import hosted

ADAPTERS = {
    "modules/cuo/cuo/ship_manifest.py": "python_helpers",
    "tools/install/docs-tools/ship-manifest.mjs": "node_tool",
    ".cyberos/docs-tools/ship-manifest.mjs": "node_tool",
    "tools/install/docs-tools/batch-select.mjs": "batch_select",
    ".cyberos/docs-tools/batch-select.mjs": "batch_select",
    "modules/cuo/cuo/core/backlog_reader.py": "backlog_reader",
}


_RESUME_PLAN_HINT = (
    "To read the task or the workflow, give `resume_plan` a parameter named `root`, `task_file`, "
    "`task_id` or `workflow_doc`: the adapter passes each one that it declares"
)


def detect(target: Target) -> list[Launch]:
    return [_launch(path) for path in ADAPTERS if (target.root / path).is_file()]


def _launch(path: str) -> Launch:
    launch = hosted(path, f"profiles.ship.cyberos.{ADAPTERS[path]}:adapt", path, parallel_safe=True)
    if ADAPTERS[path] == "python_helpers":
        return launch._replace(hint=_RESUME_PLAN_HINT, hinted=("G2", "G3", "R5", "R9"))
    return launch
