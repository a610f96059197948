"""What the workflow document must say about writing a manifest."""

from pytest_shipmanifest.profiles.ship.documents import vocabulary as v
from pytest_shipmanifest.profiles.ship.documents.passage import (
    Test,
    allows,
    denies,
    hedges,
    in_order,
    loosens,
    mentions,
    says,
    together,
)
from pytest_shipmanifest.profiles.ship.documents.statements import Rule
from pytest_shipmanifest.profiles.ship.documents.terms import Terms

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
    "as a batch, one batch, defer, end of the run, end of the session, major, milestone, "
    "important, significant, when the run ends, at the very end, each phase, every phase, "
    "per phase, postpone, delay"
)
_NOT_WITHOUT = denies(v.STEP) & mentions(Terms("until, without"))
_AFTER_EACH_STEP = (
    in_order(v.AFTER, v.EVERY, v.STEP, within=9)
    | in_order(Terms("whenever, each time, every time, as soon as"), v.STEP, within=3)
    | (in_order(v.EVERY, v.STEP, within=9) & mentions(_OUTCOME))
    | in_order(v.STEP, v.EVERY, Terms("followed by"), within=3)
    | _NOT_WITHOUT
    | (in_order(v.AFTER, v.STEP, within=5) & mentions(_OUTCOME))
)
_THE_SAME = Terms("do so, do this, do it, the same, this happens, this applies, up to date")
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


def _covers(outcome: Terms) -> Test:
    return says(outcome | _ANY_OUTCOME) | _UNQUALIFIED | (mentions(outcome) & _NOT_WITHOUT)


WRITE_POINTS = Rule(
    "ac2/workflow-writes-after-every-step",
    "the rule on write points",
    "workflow",
    "The manifest MUST be written after every completed, failed or skipped step.",
    topic=v.WRITE,
    needs={
        "that the manifest is written": mentions(v.MANIFEST) & says(v.WRITE),
        "after every step": together(
            _AFTER_EACH_STEP & mentions(v.WRITE | _THE_SAME) & ~hedges(v.STEP) & ~_TOO_EARLY
        ),
        "after a completed step": _covers(v.COMPLETED),
        "after a failed step": _covers(v.FAILED),
        "after a skipped step": _covers(v.SKIPPED),
    },
    subject=_OF_WRITE_POINTS,
    occasions=v.STEP | _OUTCOME,
    scope=v.STEP | v.MANIFEST,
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
        & ~mentions(Terms("also, as well, in addition, once a step, once per step")),
    },
)

_IN_PLACE = Terms(
    "in place, manifest directly, written directly, directly to, directly into, straight to, "
    "straight into, overwrite, overwritten, truncate, append to"
)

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
    scope=v.MANIFEST | Terms("write, update"),
    cues=_IN_PLACE | Terms("rename, atomic"),
    breaches={
        "says that writes are not atomic": denies(Terms("atomic, atomically"))
        & mentions(v.WRITE)
        & ~mentions(_IN_PLACE | Terms("because, since, so, otherwise, direct, plain, ordinary")),
        "does without the rename": loosens(Terms("rename"))
        & mentions(v.TEMPORARY | v.MANIFEST | v.WRITE),
        "does without the temporary file": denies(v.TEMPORARY)
        & mentions(v.RENAME)
        & mentions(v.WRITE)
        & ~mentions(Terms("leave, left, leftover, remain, read")),
        "lets the manifest be written in place": mentions(v.MANIFEST)
        & allows(_IN_PLACE)
        & mentions(v.WRITE | Terms("overwrite, overwritten, edit"))
        & (hedges(_IN_PLACE) | ~says(v.RENAME)),
    },
)
