"""What `resume` and `record` tell the operator to do next."""

from pytest_shipmanifest.commands import output
from pytest_shipmanifest.reference.resume import Plan
from pytest_shipmanifest.runs import gates
from pytest_shipmanifest.runs.guarded_run import GuardedRun
from pytest_shipmanifest.runs.messages import command_line


def advise(run: GuardedRun, plan: Plan, *, as_json: bool) -> int:
    """Say what must happen before the plan's step, or in place of it. Returns the exit status."""
    if plan.action == "needs_human":
        return output.NEEDS_HUMAN
    if plan.step is None:
        output.remark(as_json, f"Run {command_line('finish', run.task_id, 'done')}.")
        return output.GO_ON
    shape = run.workflow.shape
    if go_back := gates.outdated_approval(plan.step, shape, run.task.status):
        output.remark(as_json, f"Note that {go_back}.")
    if plan.gate and (gate := shape.gate_at(plan.step)):
        from pytest_shipmanifest.runs.summary import Summary

        summary = Summary(run, run.saved or run.existing(), gate)
        question = gates.question(run.task_id, gate, by_terminal=run.by_terminal)
        output.remark(as_json, *summary.lines, question)
        return output.AT_GATE
    return output.GO_ON
