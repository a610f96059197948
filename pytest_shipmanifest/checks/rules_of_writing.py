"""What the workflow document must say about writing a manifest, and about its end."""

from pytest_shipmanifest.checks import vocabulary as v
from pytest_shipmanifest.checks.statements import Rule
from pytest_shipmanifest.documents.passage import (
    allows,
    denies,
    hedges,
    in_order,
    loosens,
    mentions,
    says,
    together,
)
from pytest_shipmanifest.documents.terms import Terms

_OUTCOME = v.COMPLETED | v.FAILED | v.SKIPPED
_ANY_OUTCOME = Terms(
    "whatever, regardless, no matter, irrespective, any outcome, every outcome, however it ends, "
    "including failed, including skipped, even failed, even a failed"
)
_SOME_STEPS = Terms("step that, step which, step with, step in, step from, step whose")
_SELDOM = Terms(
    "every other, every second, every third, every fifth, every tenth, every few, every two, "
    "every three, every five, every ten, every 2, every 3, every 5, every 10, periodically, "
    "once per, once a, only once, just once, only at, only after the last, only when the run, "
    "as a batch, "
    "one batch, deferred, end of the run, end of the session, major, milestone, important, "
    "significant, when the run ends, at the very end, "
    "each phase, every phase, per phase"
)
_NOT_WITHOUT = denies(v.STEP) & mentions(Terms("until, without"))
_AFTER_EACH_STEP = (
    in_order(v.AFTER, v.EVERY, v.STEP, within=9)
    | in_order(Terms("whenever, each time, every time, as soon as"), v.STEP, within=3)
    | (in_order(v.EVERY, v.STEP, within=9) & mentions(_OUTCOME))
    | _NOT_WITHOUT
    | (in_order(v.AFTER, v.STEP, within=5) & mentions(_OUTCOME))
)
_TOO_EARLY = mentions(Terms("before every, before each")) & ~mentions(Terms("after"))
_UNQUALIFIED = in_order(
    Terms("after, following, end of"), Terms("every step, each step"), within=3
) & ~mentions(_OUTCOME | _SOME_STEPS)
_OF_WRITE_POINTS = (
    mentions(v.WRITE)
    & mentions(v.STEP)
    & ((mentions(v.MANIFEST) & mentions(v.EVERY)) | mentions(v.FAILED | v.SKIPPED))
)
_LEFT_OUT = Terms(
    "no entry, not entered, no trace, unrecorded, left out, omitted, excluded, not noted, "
    "not logged, no write"
)

WRITE_POINTS = Rule(
    "ac2/workflow-writes-after-every-step",
    "the rule on write points",
    "workflow",
    "The manifest MUST be written after every completed, failed or skipped step.",
    topic=v.WRITE,
    needs={
        "that the manifest is written": mentions(v.MANIFEST) & says(v.WRITE),
        "after every step": together(_AFTER_EACH_STEP & ~hedges(v.STEP) & ~_TOO_EARLY),
        **{
            f"after a {name} step": says(outcome)
            | says(_ANY_OUTCOME)
            | _UNQUALIFIED
            | (mentions(outcome) & _NOT_WITHOUT)
            for name, outcome in (
                ("completed", v.COMPLETED),
                ("failed", v.FAILED),
                ("skipped", v.SKIPPED),
            )
        },
    },
    subject=_OF_WRITE_POINTS,
    occasions=v.STEP | _OUTCOME,
    cues=_LEFT_OUT,
    breaches={
        "forbids a write, or leaves it to choice": _OF_WRITE_POINTS
        & loosens(v.WRITE)
        & ~mentions(Terms("as done, as completed, as passed, as successful, in place, until")),
        "leaves some steps out": allows(_LEFT_OUT)
        & in_order(v.FAILED | v.SKIPPED, v.STEP, within=4),
        "writes less often": mentions(v.MANIFEST)
        & mentions(v.WRITE)
        & allows(_SELDOM)
        & ~mentions(Terms("also, as well, in addition")),
    },
)

_IN_PLACE = Terms("in place, directly, straight, overwrite, overwritten, truncate, append to")

ATOMIC_WRITES = Rule(
    "ac2/workflow-writes-atomically",
    "the rule on atomic writes",
    "workflow",
    "Each write MUST go to a temporary file, which is then renamed over the manifest.",
    topic=v.TEMPORARY,
    needs={
        "that a write goes to a temporary file": says(v.TEMPORARY) & mentions(v.WRITE | v.MANIFEST),
        "that the file is then renamed": says(v.RENAME),
    },
    subject=mentions(v.TEMPORARY) & mentions(v.RENAME) | mentions(Terms("atomic write")),
    occasions=v.WRITE | v.MANIFEST | v.COMPLETED | Terms("whole, full, sync"),
    cues=_IN_PLACE | Terms("rename, atomic"),
    breaches={
        "does without the rename": loosens(Terms("rename"))
        & mentions(v.TEMPORARY | v.MANIFEST | v.WRITE),
        "lets the manifest be written in place": mentions(v.MANIFEST)
        & allows(_IN_PLACE)
        & mentions(v.WRITE | Terms("overwrite, overwritten, edit"))
        & (hedges(_IN_PLACE) | ~says(v.RENAME)),
    },
)

_NOT_YET = mentions(Terms("until, before, while, unless, only when, only after, only once"))
_OF_IT = mentions(v.MANIFEST | Terms("delete it, remove it, discard it, keep it, drop it"))

_DELETES_IT = (
    in_order(v.DELETE, v.MANIFEST | Terms("it, the file"), within=4)
    | in_order(v.MANIFEST, v.DELETE)
    | in_order(v.DELETE, Terms("ship json"))
)
_KEEPS_IT = in_order(v.KEEP, v.MANIFEST | Terms("it"), within=4) | in_order(
    v.MANIFEST, v.KEEP, within=12
)

DONE_DELETES = Rule(
    "ac7/workflow-deletes-on-done",
    "the rule for a task that is done",
    "workflow",
    "When the task reaches `done`, the manifest MUST be deleted.",
    topic=v.DELETE,
    needs={
        "when the task is done": mentions(v.DONE) & ~in_order(Terms("before"), v.DONE, within=4),
        "that the manifest is deleted": mentions(v.MANIFEST) & says(v.DELETE) & _DELETES_IT,
    },
    subject=mentions(v.DONE) & mentions(v.DELETE) & _OF_IT,
    occasions=v.DONE | Terms("accept, pass, gate, ship"),
    cues=v.DONE,
    rival=(v.ROUTE_BACK, v.DONE),
    breaches={
        "forbids deleting any manifest": mentions(
            Terms("manifest is never deleted, manifests are never deleted, never delete a manifest")
        )
        & ~_NOT_YET
        & ~mentions(v.DONE | Terms("by hand, manually, run")),
        "lets the manifest outlive the task": mentions(v.DONE)
        & _OF_IT
        & ~_NOT_YET
        & (loosens(v.DELETE) | (allows(v.KEEP) & _KEEPS_IT & ~(says(v.DELETE) & _DELETES_IT))),
    },
)

ROUTE_BACK_KEEPS = Rule(
    "ac7/workflow-keeps-on-route-back",
    "the rule for a route-back",
    "workflow",
    "On a route-back the manifest MUST be kept, with `routed_back_count` raised by one.",
    topic=v.ROUTE_BACK,
    needs={
        "on a route-back": mentions(v.ROUTE_BACK),
        "that the manifest is kept": _OF_IT & (says(v.KEEP) | denies(v.DELETE)),
    },
    subject=mentions(v.ROUTE_BACK) & mentions(v.KEEP) & _OF_IT,
    occasions=v.ROUTE_BACK | v.DONE | v.FAILED | Terms("reject, no"),
    rival=(v.DONE, v.ROUTE_BACK),
    breaches={
        "lets the manifest go": _OF_IT & (allows(v.DELETE) | loosens(v.KEEP)),
        "does not raise the count": mentions(Terms("routed_back_count"))
        & _OF_IT
        & (
            allows(
                Terms("reset to 0, reset to zero, unchanged, as it is, zeroed, decrement, lowered")
            )
            | in_order(Terms("reset"), Terms("routed_back_count"), within=2)
            | loosens(Terms("increment, raise, increase, +="))
        ),
    },
)
