"""Which of CyberOS's programs a repo has."""

from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.harness.subject import Launch
from pytest_shipmanifest.profiles.launches import hosted

_ADAPTERS = {
    "modules/cuo/cuo/ship_manifest.py": "python_helpers",
    "tools/install/docs-tools/ship-manifest.mjs": "node_tool",
    ".cyberos/docs-tools/ship-manifest.mjs": "node_tool",
    "tools/install/docs-tools/batch-select.mjs": "batch_select",
    ".cyberos/docs-tools/batch-select.mjs": "batch_select",
    "modules/cuo/cuo/core/backlog_reader.py": "backlog_reader",
}


def detect(target: Target) -> list[Launch]:
    return [
        hosted(path, f"profiles.ship.cyberos.{adapter}:adapt", path, parallel_safe=True)
        for path, adapter in _ADAPTERS.items()
        if (target.root / path).is_file()
    ]
