"""The manifest that `validate` cases start from: the shape of the spec's section 3 example."""

from typing import Any

EXAMPLE: dict[str, Any] = {
    "manifest_version": "ship-manifest@1",
    "task_id": "TASK-DEMO-001",
    "task_sha256": "4c1e" * 16,
    "workflow_version": "2.3.1",
    "started_at": "2026-03-01T09:30:00+07:00",
    "updated_at": "2026-03-01T11:05:40+07:00",
    "current_step": 11,
    "routed_back_count": 0,
    "steps": [
        {
            "index": 1,
            "skill": "repo-context-map-author",
            "status": "done",
            "artefact_path": "docs/tasks/.workflow/TASK-DEMO-001.step-01.md",
            "artefact_sha256": "9f2c" * 16,
            "verdict": "pass",
            "completed_at": "2026-03-01T09:41:00+07:00",
        },
        {
            "index": 3,
            "skill": "architecture-decision-record-author",
            "status": "skipped-conditional",
            "artefact_path": None,
            "artefact_sha256": None,
            "verdict": None,
            "completed_at": "2026-03-01T09:42:00+07:00",
        },
    ],
    "hitl": {"gate": None, "requested_at": None},
}
