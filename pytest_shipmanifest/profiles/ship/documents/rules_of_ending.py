"""What the workflow document must say becomes of a manifest when its run ends."""

from pytest_shipmanifest.profiles.ship.documents import vocabulary as v
from pytest_shipmanifest.profiles.ship.documents.passage import (
    allows,
    denies,
    in_order,
    loosens,
    mentions,
    says,
)
from pytest_shipmanifest.profiles.ship.documents.statements import Rule
from pytest_shipmanifest.profiles.ship.documents.terms import Terms

_NOT_YET = mentions(Terms("until, before, while, unless, only when, only after, only once"))
_OF_IT = mentions(v.MANIFEST | Terms("delete it, remove it, discard it, keep it, drop it"))

_BELONGINGS = v.TEMPORARY | v.ARTEFACT | Terms("lock, backup, copy, entry, history, step")
_DELETES_IT = ~in_order(v.MANIFEST, _BELONGINGS, within=1) & (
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
    scope=v.MANIFEST | Terms("task"),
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

_COUNT, _RESET = Terms("routed_back_count"), Terms("reset")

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
    scope=v.MANIFEST | v.ROUTE_BACK,
    rival=(v.DONE, v.ROUTE_BACK),
    breaches={
        "lets the manifest go": _OF_IT & (allows(v.DELETE) | loosens(v.KEEP)),
        "does not raise the count": mentions(_COUNT)
        & _OF_IT
        & (
            allows(
                Terms("reset to 0, reset to zero, unchanged, as it is, zeroed, decrement, lowered")
            )
            | in_order(_COUNT, Terms("0, zero"), within=2)
            | in_order(_RESET, _COUNT, within=2)
            | in_order(_COUNT, _RESET, within=2)
            | loosens(Terms("increment, raise, increase, +="))
        ),
    },
)
