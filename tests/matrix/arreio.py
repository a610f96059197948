"""arreio implementations with one bug each: the reference, with one op wrapped."""

from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.profiles.arreio.ops import OPS

GATES, DEPENDENCIES = "arreio/gates", "arreio/dependencies"
PLANS, INPUTS = "arreio/plans", "arreio/inputs"


def misreads(op, change, **when):
    """In requests that have the fields `when`, it sees `change` in place of what was sent."""
    sound = OPS[f"arreio.{op}"]

    def faulty(request):
        if _applies(request, when):
            request = request | (change(request) if callable(change) else change)
        return sound(request)

    return OPS | {f"arreio.{op}": faulty}


def misanswers(op, change, **when):
    """To requests that have the fields `when`, it replies `change` over the right answer."""
    sound = OPS[f"arreio.{op}"]

    def faulty(request):
        reply = sound(request)
        if _applies(request, when):
            reply |= change(request, reply) if callable(change) else change
        return reply

    return OPS | {f"arreio.{op}": faulty}


def never_refuses(op, fallback):
    sound = OPS[f"arreio.{op}"]

    def faulty(request):
        try:
            return sound(request)
        except Refused:
            return fallback(request)

    return OPS | {f"arreio.{op}": faulty}


def _applies(request, when):
    return all(request.get(name) == value for name, value in when.items())


def _each_task(change):
    return lambda request: {"tasks": [task | change(task) for task in request["tasks"]]}


def _status_read_as(status, other):
    return _each_task(lambda task: {"status": other} if task["status"] == status else {})


def _ids(request):
    return [task["id"] for task in request["tasks"]]


def _by_unit_text(request, reply):
    if any(task["dependencies"] for task in request["tasks"]):
        return {}
    return {"order": [task["id"] for task in sorted(request["tasks"], key=lambda t: t["unit"])]}


def _known_dependencies_only(request):
    known = _ids(request)
    kept = _each_task(lambda t: {"dependencies": [d for d in t["dependencies"] if d in known]})
    return kept(request)


def _counts_failures(request):
    same_count = len(request["failing"]) <= len(request.get("snapshot", ()))
    return {"failing": []} if same_count else {}


def _matches_by_prefix(request, reply):
    known = tuple(request["snapshot"])
    return {"regressions": [test for test in reply["regressions"] if not test.startswith(known)]}


def _first_shape_wins(request):
    given = [name for name in ("plan-id", "task-file", "ad-hoc") if request["input"].get(name)]
    return {"input": request["input"] | dict.fromkeys(given[1:])}


def _each_plan(change):
    return lambda request: {"plans": {k: change(names) for k, names in request["plans"].items()}}


def _attempts(more):
    return lambda request: {"failed_attempts": max(0, request.get("failed_attempts", 0) + more)}


_first_dependency = _each_task(lambda task: {"dependencies": task["dependencies"][:1]})
_last_dependency = _each_task(lambda task: {"dependencies": task["dependencies"][-1:]})

_RESUME = {
    "reruns-completed": misreads("resume", {"status": "not-started"}, status="completed"),
    "retries-blocked": misreads("resume", {"status": "not-started"}, status="blocked"),
    "takes-skipped-for-completed": misreads("resume", {"status": "completed"}, status="skipped"),
    "drops-the-carried-reason": misreads("resume", {"reason": None}),
    "restarts-at-red": misreads("resume", {"last_gate": None}),
    "trusts-a-stale-gate": misreads("resume", {"status": "in-progress"}, status="not-started"),
    "ticks-on-re-entry": misanswers("resume", {"ticked": True}, last_gate="refactor"),
    "skips-unknown-statuses": never_refuses("resume", lambda _: {"action": "skip", "ticked": True}),
}
_GATES = {
    "takes-an-error-for-red": misreads("gate", {"test": "fails"}, test="errors"),
    "completes-on-any-early-pass": misreads("gate", {"criterion_met": True}),
    "never-completes-early": misreads("gate", {"criterion_met": False}),
    "counts-red-as-an-attempt": misanswers("gate", {"failed_attempts": 1}, gate="red"),
    "ticks-at-green": misanswers("gate", {"ticked": True}, gate="green", test="passes"),
    "leaves-out-refactor": misreads("gate", {"gate": "refactor"}, gate="green"),
    "allows-a-third-attempt": misreads("gate", _attempts(-1), gate="green"),
    "blocks-at-once": misreads("gate", _attempts(+1), gate="green"),
    "retries-refactor-for-ever": misreads("gate", _attempts(-1), gate="refactor"),
    "keeps-a-bad-refactor": misanswers("gate", {"revert": False}),
    "keeps-the-last-bad-refactor": misanswers("gate", {"revert": False}, failed_attempts=1),
    "ignores-regressions-at-green": misreads("gate", {"failing": []}, gate="green"),
    "ignores-regressions-at-refactor": misreads("gate", {"failing": []}, gate="refactor"),
    "ignores-the-snapshot-at-a-gate": misreads("gate", {"snapshot": []}),
    "blocks-without-a-reason": misanswers("gate", {"reason": None}),
}
_TRANSITIONS = {
    "skips-unasked": misreads("transition", {"confirmed": True}, event="skip"),
    "assumes-consent": misreads("transition", {"confirmed": True}, confirmed=None),
    "retries-unasked": misreads("transition", {"confirmed": True}, event="retry"),
    "never-retries": misreads("transition", {"confirmed": False}, event="retry"),
    "invents-a-reason": misreads("transition", {"reason": "unknown"}, reason=None),
    "ticks-skipped": misanswers("transition", {"ticked": True}, event="skip"),
    "forgets-the-tick": misanswers("transition", {"ticked": False}, status="in-progress"),
    "leaves-out-the-suffix": misanswers("transition", {"suffix": None}),
    "resets-on-interrupt": misanswers("transition", {"status": "not-started"}, event="interrupt"),
    "reopens-on-retry": misreads("transition", {"status": "blocked"}, event="retry"),
}
_REGRESSIONS = {
    "compares-failure-counts": misreads("regressions", _counts_failures),
    "matches-tests-by-prefix": misanswers("regressions", _matches_by_prefix),
    "forgets-improvements": misanswers("regressions", {"now_passing": []}),
    "takes-red-for-green": misreads("regressions", {"baseline": "green"}, baseline="red"),
    "keeps-an-old-snapshot": misreads(
        "regressions", {"baseline": "snapshot-and-continue"}, baseline="green"
    ),
}
_DEPENDENCIES = {
    "skipped-meets-a-dependency": misreads("ready", _status_read_as("skipped", "completed")),
    "in-progress-is-not-ready": misreads("ready", _status_read_as("in-progress", "blocked")),
    "reads-the-first-dependency": misreads("ready", _first_dependency),
    "reads-the-last-dependency": misreads("ready", _last_dependency),
    "unknown-dependencies-are-met": misreads("ready", _known_dependencies_only),
    "is-always-ready": misanswers("ready", {"work_state": "ready"}),
    "keeps-the-given-order": misanswers("order", lambda request, _: {"order": _ids(request)}),
    "sorts-units-as-text": misanswers("order", _by_unit_text),
    "ignores-units": misreads("order", _each_task(lambda _: {"unit": None})),
    "orders-a-cycle": never_refuses("order", lambda request: {"order": _ids(request)}),
    "waves-by-first-dependency": misreads("waves", _first_dependency),
    "waves-of-one": misanswers("waves", lambda _, r: {"waves": [w[:1] for w in r["waves"]]}),
    "waves-a-cycle": never_refuses("waves", lambda request: {"waves": [_ids(request)]}),
}
_PLANS = {
    "reads-the-first-risk": misreads("mode", lambda request: {"risks": request["risks"][:1]}),
    "floors-only-parallel": misreads("mode", {"risks": []}, wanted="serial"),
    "is-always-inline": misanswers("mode", {"mode": "inline"}),
}
_INPUTS = {
    "first-shape-wins": misreads("shape", _first_shape_wins),
    "falls-back-to-ad-hoc": never_refuses(
        "shape", lambda _: {"shape": "ad-hoc", "interaction_mode": "smart"}
    ),
    "needs-no-index": misreads("shape", _each_plan(lambda names: [*names, "index.md"])),
    "takes-the-first-of-two-files": misreads(
        "shape", _each_plan(lambda names: list({n.split("-")[0]: n for n in names}.values()))
    ),
    "defaults-to-autopilot": misreads(
        "shape", lambda request: {"input": {"interactionMode": "autopilot"} | request["input"]}
    ),
    "is-always-smart": misanswers("shape", {"interaction_mode": "smart"}),
    "proceeds-unasked": misreads("scope", {"upstream": "proceed"}, upstream=None),
    "reruns-completed-upstream": misreads("scope", _status_read_as("completed", "not-started")),
    "takes-direct-upstream-only": misanswers(
        "scope", lambda _, reply: {"tasks": reply["tasks"][-2:]}
    ),
    "forgets-the-warning": misanswers("scope", {"dependency_warning": None}),
}

FAULTS = {
    name: (criterion, ops)
    for criterion, faults in (
        (GATES, _RESUME | _GATES | _TRANSITIONS | _REGRESSIONS),
        (DEPENDENCIES, _DEPENDENCIES),
        (PLANS, _PLANS),
        (INPUTS, _INPUTS),
    )
    for name, ops in faults.items()
}
