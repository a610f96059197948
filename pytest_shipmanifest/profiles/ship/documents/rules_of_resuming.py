"""What the workflow document must say about resuming a run."""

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

_OF_HASHING = mentions(v.VERIFY) & mentions(v.ARTEFACT) & mentions(v.DIGEST)
_ALL_ARTEFACTS = (
    in_order(v.EVERY, v.ARTEFACT, within=7)
    | in_order(v.ARTEFACT, v.EVERY, v.STEP, within=4)
    | says(Terms("recorded artefacts, the artefacts"))
    | (denies(v.ARTEFACT) & mentions(Terms("until, before")))
)
_A_FEW = Terms("some, sample, latest, last, most recent, newest, a few, random, spot")

REHASHING = Rule(
    "ac3/workflow-rehashes-artefacts",
    "the rule on hashing artefacts again",
    "workflow",
    "On resume, every recorded artefact MUST be hashed again.",
    topic=v.VERIFY,
    needs={
        "that artefacts are hashed again": together(says(v.VERIFY) & mentions(v.DIGEST))
        & mentions(v.ARTEFACT),
        "all of them": together(mentions(v.VERIFY) & mentions(v.DIGEST) & _ALL_ARTEFACTS),
    },
    subject=_OF_HASHING,
    occasions=v.RESUMING | v.PRESENT | v.VERSION | Terms("match, same, not, neither, invoke"),
    scope=v.ARTEFACT | v.STEP,
    cues=v.DIGEST,
    breaches={
        "does without the hashing": _OF_HASHING & loosens(v.VERIFY) & ~mentions(v.STALE),
        "hashes only some": _OF_HASHING & in_order(_A_FEW, v.ARTEFACT, within=4),
        "takes the record on trust": in_order(Terms("trust"), v.ARTEFACT | v.DIGEST, within=3)
        & ~says(v.VERIFY),
    },
    in_section=True,
)

_LATER_STEPS = in_order(v.LATER, v.STEP | Terms("one"), within=2) | in_order(
    v.STEP | Terms("everything"), v.LATER, within=6
)
_LIKEWISE = Terms("so is, so are, too, also, as well, likewise, same")
_STILL_GOOD = Terms(
    "remain valid, stay valid, still valid, still count, remain done, stay done, unaffected, "
    "are kept, untouched, stand, keep their, remain trusted, stay trusted, left alone"
)
_THAT_STEP_ALONE = Terms(
    "only that step, only this step, just that step, that step alone, that step only, "
    "only the affected step, only its own step, some later, some of the later, some subsequent"
)
_LAST = Terms("last, latest, newest, highest, final")
_OF_A_MISMATCH = mentions(v.DIFFERS) & mentions(v.ARTEFACT | v.DIGEST)

STALENESS = Rule(
    "ac3/workflow-states-the-staleness-rule",
    "the staleness rule",
    "workflow",
    "A hash mismatch makes that step and all later steps stale.",
    topic=v.STALE,
    needs={
        "when an artefact's hash differs": _OF_A_MISMATCH,
        "that the step is stale": says(v.STALE),
        "that all later steps are too": together(
            says(v.LATER) & _LATER_STEPS & mentions(v.STALE | _LIKEWISE)
        )
        | together(denies(v.LATER) & denies(Terms("trust, valid"))),
    },
    subject=mentions(v.STALE) & (_OF_A_MISMATCH | (mentions(v.LATER) & mentions(v.STEP))),
    occasions=v.DIFFERS | v.STALE | v.RESUMING | v.PRESENT | Terms("not, fail"),
    scope=Terms("later step, later one, subsequent step, following step, downstream step"),
    cues=v.LATER | v.DIFFERS,
    rival=(Terms("task_sha256, workflow_version"), v.ARTEFACT | v.LATER),
    breaches={
        "leaves staleness in doubt": loosens(v.STALE) & (_OF_A_MISMATCH | _LATER_STEPS),
        "spares the later steps": (mentions(v.STALE) & allows(_THAT_STEP_ALONE))
        | in_order(v.LATER, v.STEP, _STILL_GOOD, within=3)
        | (in_order(v.LATER, v.STEP, within=1) & in_order(v.LATER, _STILL_GOOD, within=10))
        | (in_order(v.LATER, v.STEP, within=1) & hedges(v.KEEP | Terms("reuse, trust"))),
        "starts from the wrong end": mentions(v.STALE)
        & in_order(_LAST, Terms("mismatch, stale step, stale one, changed artefact"), within=1),
        "overlooks a mismatch": _OF_A_MISMATCH
        & allows(Terms("ignore, harmless, tolerate, warning, anyway"))
        & ~says(v.STALE),
    },
    in_section=True,
)

_NEEDS_HUMAN = Terms("needs_human, needs a human, needs human")
_HALTS = says(_NEEDS_HUMAN) | together(says(v.STOP) & says(v.PERSON) & ~allows(v.GO_ON))
_SAME = Terms("match, equal, same, identical")
_OTHERWISE = Terms("otherwise, if not, else")
_JOINED = Terms("or, and, but, then")
_OF_VERSIONS = mentions(v.VERSION) & mentions(v.DIFFERS)
_OLDER, _NEWER = Terms("older, lower, behind"), Terms("newer, higher, ahead")
_PART = Terms("major, minor, patch")

VERSION_RULE = Rule(
    "ac4/workflow-states-the-version-rule",
    "the version rule",
    "workflow",
    "If the manifest's `workflow_version` differs from the workflow's, the run MUST stop with "
    "`needs_human`.",
    topic=v.VERSION,
    needs={
        "when the versions differ in any way": (
            _OF_VERSIONS
            | (mentions(v.VERSION) & mentions(_OLDER) & mentions(_NEWER))
            | (in_order(v.VERSION, _OTHERWISE) & in_order(_SAME, _OTHERWISE))
            | in_order(Terms("unless"), v.VERSION, _SAME)
        )
        & (~mentions(_PART) | mentions(Terms("even, including, any"))),
        "that the run stops for a human": _HALTS,
    },
    subject=_OF_VERSIONS & mentions(_NEEDS_HUMAN | v.STOP | Terms("mismatch")),
    rival=(Terms("task_sha256, task file, task spec") | v.ARTEFACT, v.VERSION),
    occasions=v.VERSION | v.DIFFERS | v.RESUMING | v.PRESENT | _SAME | Terms("not"),
    scope=v.MANIFEST | Terms("run, mismatch"),
    fair_exception=_SAME,
    breaches={
        "leaves the stop to choice": _OF_VERSIONS
        & (loosens(_NEEDS_HUMAN) | in_order(_NEEDS_HUMAN, _JOINED, v.GO_ON, within=2)),
        "lets the run go on": _OF_VERSIONS
        & mentions(v.MANIFEST | Terms("workflow_version, mismatch, workflow version"))
        & allows(v.GO_ON)
        & ~says(_NEEDS_HUMAN | v.PERSON),
        "allows a run under two versions": allows(Terms("mixed version"))
        & mentions(Terms("allowed, fine, acceptable, permitted, ok")),
    },
    in_section=True,
)
