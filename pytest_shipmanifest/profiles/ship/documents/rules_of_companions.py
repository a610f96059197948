"""What the wrapper skill and the execution discipline must say."""

from pytest_shipmanifest.profiles.ship.documents import vocabulary as v
from pytest_shipmanifest.profiles.ship.documents.passage import (
    allows,
    denies,
    in_order,
    loosens,
    mentions,
    says,
    together,
)
from pytest_shipmanifest.profiles.ship.documents.statements import Rule
from pytest_shipmanifest.profiles.ship.documents.terms import Terms, Words

_STARTING = Terms("step 1, step one, first step, start, begin, anything, any step, any work")
_FIRST = Terms(
    "^ first, first look, first check, first thing, manifest first, start by, begin by, "
    "on startup, at startup, at the start, at the outset"
)
_BEFORE_STARTING = (
    in_order(Terms("before, prior to, ahead of, only then"), _STARTING, within=5)
    | says(_FIRST)
    | (denies(_STARTING) & mentions(Terms("until, without, before")))
)

LOOK_FIRST = Rule(
    "ac3/wrapper-looks-for-the-manifest-first",
    "the instruction to look for a manifest",
    "wrapper",
    "Before step 1, look for the task's manifest.",
    topic=v.MANIFEST,
    needs={
        "to look for the manifest": together(says(v.LOOK) & says(v.MANIFEST)),
        "before step 1": _BEFORE_STARTING,
    },
    subject=mentions(v.LOOK) & mentions(v.MANIFEST),
    occasions=v.PRESENT | v.RESUMING | _STARTING | Terms("invoke, ship, match"),
    scope=v.MANIFEST,
    fair_exception=Terms("match, exist"),
    breaches={
        "forbids looking, or leaves it to choice": loosens(v.LOOK) & loosens(v.MANIFEST),
        "passes the manifest over": in_order(Terms("ignore, disregard"), v.MANIFEST, within=4)
        & ~mentions(Terms("git, gitignore, stale, invalid")),
    },
)


def pointer_to(title: str) -> Rule:
    """The section's title is the team's to choose, so this rule is made for it."""
    section = Terms(" ".join(Words(title.partition(",")[0]).written[1:]) or title)
    return Rule(
        "ac3/discipline-points-to-resume-semantics",
        "a pointer to the workflow's resume rules",
        "discipline",
        f'To resume a run, follow the "{title}" section of the workflow document.',
        topic=section,
        needs={"where the resume rules are": allows(section) | says(section)},
        subject=mentions(section),
        breaches={
            "turns the reader away": in_order(Terms("ignore, disregard"), section, within=4)
            | allows(Terms("obsolete, deprecated, superseded, was removed, no longer"))
        },
    )
