"""`shipmanifest resume`."""

from argparse import ArgumentParser, Namespace
from contextlib import nullcontext, suppress

from pytest_shipmanifest.commands import output
from pytest_shipmanifest.commands.guarded_run import GuardedRun, locked
from pytest_shipmanifest.commands.repo import root_of
from pytest_shipmanifest.commands.runs import Runs, advise
from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.reference import guards, store
from pytest_shipmanifest.reference import manifest as manifests
from pytest_shipmanifest.reference.contract import READY, command_line
from pytest_shipmanifest.reference.queue import Queue


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("task", nargs="?", metavar="TASK", help="default: the next in the queue")
    add("--dry-run", action="store_true", help="write nothing")
    add("--afresh", action="store_true", help="redo every step under today's workflow")
    add("--force", action="store_true", help="start although a dependency is not done")


def run(options: Namespace) -> int:
    runs, task_id = Runs(root_of(options)), options.task
    reply: dict[str, object] = {}
    if task_id is None:
        from pytest_shipmanifest.commands.next import read_queue

        if options.afresh:
            raise Refused("--afresh throws a run's proof away, so name the task")
        task_id, reply["queue_line"] = pick = read_queue(runs.root).pick()
        if others := [other for other in store.task_ids(runs.root) if other != task_id]:
            go_on = command_line("resume", others[0])
            output.note(f"unfinished runs: {', '.join(others)}; to go on with one, run {go_on}")
        if task_id is None:
            output.answer(options.json, pick._asdict(), str(pick.line))
            return output.NOTHING_ELIGIBLE
        output.remark(options.json, str(pick.line))
    task_run = runs.of(task_id)
    with nullcontext() if options.dry_run else locked(runs.root):
        manifest = None
        with suppress(Refused):  # the resume itself says what is wrong with it
            manifest = task_run.existing()
        _require_startable(runs, task_run, manifest, force=options.force)
        plan = task_run.resume(dry_run=options.dry_run, afresh=options.afresh)
    reply = plan.reply() | {"task_id": task_id} | reply
    if reason := manifest and manifests.route_back_reason(manifest):
        reply["route_back_reason"] = reason
    output.answer(options.json, reply, plan.line)
    if manifest and reason:
        attempt = manifest["routed_back_count"]
        output.remark(options.json, f"Attempt {attempt} was routed back: {reason}")
    return advise(task_run, plan, as_json=options.json)


def _require_startable(
    runs: Runs, run: GuardedRun, manifest: manifests.Manifest | None, *, force: bool
) -> None:
    """Judge a resume that begins an attempt. The plan judges one that goes on with it."""
    status, is_new = run.task.status, not run.has_manifest()
    if is_new:
        if status == "done":
            raise Refused(f"{run.task_id} is done, and has no run to resume")
        _ = run.workflow  # refuse now, not after step 1, if there is no version to pin
    is_routed_back = manifest and manifest["routed_back_count"] and not manifests.recorded(manifest)
    waits_for = []
    if (manifest is None or (is_routed_back and status == READY)) and not force:
        task = runs.entry(run.task_id).task
        others = (copy.task for name in task.depends_on for copy in runs.backlog.find(name))
        waits_for = Queue(others).unmet(task)
    if manifest is None or waits_for:
        guards.require_startable(run.task_id, status, waits_for)
    if is_new and status != READY:
        output.note(f"{run.task_id} has no run yet, and its status is {status}")
