"""The tasks that a change marks as done, and the reports of their acceptance."""

from collections.abc import Iterator
from contextlib import suppress

from pytest_shipmanifest.errors import Unreadable, printable
from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.git.listing import is_kept_by_git
from pytest_shipmanifest.readers import files
from pytest_shipmanifest.reference import backlog, task_files
from pytest_shipmanifest.reference.contract import FINAL_GATE, TASKS_FOLDER
from pytest_shipmanifest.reference.resume import TaskFile
from pytest_shipmanifest.runs import approval_reports
from pytest_shipmanifest.runs.approval_reports import Approval
from pytest_shipmanifest.runs.code import Code


def newly_done(target: Target) -> Iterator[backlog.Entry]:
    """Tasks are matched by id, since the change that finishes a task often moves its file."""
    root, base = str(target.root), target.required_base
    paths = (
        path for path in base.files(TASKS_FOLDER) if path.lower().endswith((".md", ".markdown"))
    )
    then = base.read_many(paths)
    by_id: dict[str | None, list[bytes]] = {}
    for data in then.values():
        by_id.setdefault(task_files.guess_id(data), []).append(data)
    heads = task_files.heads(root, hidden=".")
    changed = {path for path, head in heads if head != then.get(path)}
    changed |= {new for new, old in base.renames.items() if old in then}
    for entry in backlog.read_each(root, changed):
        copies = by_id.get(entry.task.id, [])
        earlier = [then[entry.path]] if then.get(entry.path) in copies else copies
        if entry.task.status == "done" and all(TaskFile.of(d).status != "done" for d in earlier):
            yield entry


def added_report(target: Target, task_id: str) -> Approval | None:
    """The latest final acceptance that the base did not have, under any name."""
    base, folder = target.required_base, approval_reports.folder(task_id)
    old = list(map(approval_reports.parse, base.read_many(base.files(folder)).values()))
    found = []
    for path in (target.root / folder).rglob(f"{FINAL_GATE}-*.md"):
        with suppress(Unreadable):
            report = approval_reports.parse(files.read_bytes(path))
            is_new = report and report[:2] == (task_id, FINAL_GATE) and report not in old
            if report and is_new and is_kept_by_git(target.root, str(path)):
                found.append(report)
    return max(found, key=lambda report: report.approved_at, default=None)


def changed_since(target: Target, approval: Approval) -> list[str]:
    """The accepted files that are no longer as the person saw them."""
    code = Code.of(str(target.root))
    now = {printable(path): blob for path, blob in code.now.items()} if code else {}
    return [path for path, blob in approval.files.items() if now.get(path) != blob]
