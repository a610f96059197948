"""What the workflow document must say about human gates."""

from pytest_shipmanifest.profiles.ship.documents import vocabulary as v
from pytest_shipmanifest.profiles.ship.documents.passage import (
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

_REVIEW = mentions(Terms("19, 20, review_approval, review gate, first gate"))
_FINAL = mentions(Terms("30, 31, final_acceptance, final gate, acceptance gate, second gate"))
_AT_A_GATE = mentions(v.GATE) | (_REVIEW & _FINAL)
_OF_ASKING_AGAIN = mentions(v.ASK) & mentions(v.AGAIN) & (_AT_A_GATE | mentions(v.APPROVAL))
_CARRIES_OVER = Terms(
    "reuse, carry over, carried forward, still stands, still holds, remains valid, stays valid, "
    "auto approve, automatically, skip the gate, counts as approved, treated as approved, "
    "passed without, without approval"
)

GATES_ASK_AGAIN = Rule(
    "ac8/workflow-asks-again-at-gates",
    "the rule that gates ask again",
    "workflow",
    "Resuming at a gate step MUST ask the human for approval again.",
    topic=v.ASK,
    needs={
        "on resuming at a gate": _AT_A_GATE & mentions(v.RESUMING),
        "that approval is asked for again, at both gates": says(v.ASK)
        & says(v.AGAIN)
        & ((_REVIEW & _FINAL) | ~(_REVIEW | _FINAL)),
    },
    subject=_OF_ASKING_AGAIN,
    occasions=v.RESUMING | v.GATE,
    scope=Terms("gate, step"),
    cues=_CARRIES_OVER,
    breaches={
        "does not ask again, or leaves it to choice": _OF_ASKING_AGAIN
        & loosens(v.ASK)
        & loosens(v.AGAIN),
        "lets an approval carry over": allows(_CARRIES_OVER)
        & mentions(v.RESUMING | Terms("earlier, previous, prior"))
        & mentions(v.GATE | Terms("approval")),
    },
)

_REQUESTED_AT = Terms("requested_at")
_COUNTS_AS = Terms(
    "treat, count, take, taken, substitute, suffice, sufficient, enough, stand in, imply, prove, "
    "proof, accept, regard, consider, constitute, serve, is approval, is an approval, "
    "is the approval, is the answer, mistake, mistaken, infer, read as, equal, replace, assume, "
    "mean, amount to"
)

REQUEST_IS_NO_APPROVAL = Rule(
    "ac8/workflow-takes-no-request-for-approval",
    "the rule that a request is no approval",
    "workflow",
    "A recorded `hitl.requested_at` MUST NOT be treated as approval.",
    topic=_REQUESTED_AT,
    needs={
        "what `requested_at` is": mentions(_REQUESTED_AT),
        "that it is no approval": together(
            (denies(v.APPROVAL) | (denies(_COUNTS_AS) & mentions(v.APPROVAL)))
            & (mentions(_REQUESTED_AT) | mentions(v.BACK_REFERENCE))
            & (mentions(_COUNTS_AS) | ~denies(Terms("ask, wait, need, require")))
        ),
    },
    subject=mentions(v.APPROVAL) & mentions(_COUNTS_AS),
    scope=_REQUESTED_AT,
    breaches={
        "takes a request for an approval": (
            in_order(_COUNTS_AS, v.APPROVAL, within=6)
            | allows(Terms("is approval, is an approval, is the approval, is the answer"))
        )
        & allows(_COUNTS_AS),
        "leaves it to choice": hedges(v.APPROVAL | _COUNTS_AS),
    },
)
