"""Every rule that a document must state in prose, and the words that it is found by."""

import re
from typing import NamedTuple

from pytest_shipmanifest.errors import SetupError, unknown
from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.profiles.ship.documents import vocabulary as v

SECTION_CHECK = "ac3/workflow-has-resume-semantics"
SECTION_TITLE = "Resume semantics"
LIST_REACH = 7  # for a rule whose parts may take a list item or a row each


class Rule(NamedTuple):
    """From `action` to `in_any_terms`, the fields are patterns, as in `vocabulary`."""

    check_id: str
    name: str
    model: str  # a sentence that states it
    action: str  # what the rule says to do; a clause with this may state it
    acted_on: str = ""  # in that clause, its lead-in or its heading
    close: tuple[str, ...] = ()  # each is there, or in the same paragraph, item or row
    nearby: tuple[str, ...] = ()  # each is there, or at most `reach` clauses away
    typical: tuple[str, ...] = ()  # these tell the rule from other talk of its subject
    opposite: str = ""  # in place of the action, it reverses the rule
    contradiction: str = ""  # beside the action, it reverses the rule
    rival: str = ""  # marks a clause as another rule's, unless it has the first of `close`
    trace: tuple[str, ...] = ()  # with all of these, a passage may state it in unknown words
    ideas: tuple[str, ...] = ()  # so may a sentence with the first of these, and all others but one
    in_any_terms: str = ""  # a document that renames the contract's nouns still has this
    reach: int = 2
    role: str = "workflow"
    forbids: bool = False  # whether it says not to rely on what `action` names


RULES = (
    Rule(
        "ac2/workflow-writes-after-every-step",
        "the rule on when to write",
        "The manifest MUST be written after every completed, failed or skipped step.",
        action=v.WRITE,
        close=(v.AFTER_EACH_STEP,),
        nearby=(v.MANIFEST, rf"{v.EVERY}|whenever|skip|always|per\b"),
        typical=(v.MANIFEST, v.EVERY, "fail", "skip", "after|when"),
        trace=(v.MANIFEST, v.STEP, "fail.*skip|skip.*fail|(for|after) (every|each) step"),
        ideas=(v.MANIFEST, v.STEP, f"{v.EVERY}|whenever", "fail|skip|outcome", v.WRITE),
    ),
    Rule(
        "ac2/workflow-writes-atomically",
        "the rule on atomic writes",
        "Each write MUST go to a temporary file, which is then renamed over the manifest.",
        action=v.TEMPORARY,
        nearby=(v.RENAME,),
        in_any_terms="te?mp|nonce|renam",
        typical=("renam", "writ|sav", v.MANIFEST, "atomic|nonce"),
        contradiction=r"writes are not atomic(?!.*(so|must)\b)",
        trace=("renam", f"atomic|swap|(over|onto|into) (place|the ({v.MANIFEST}))"),
        ideas=(f"{v.TEMPORARY}|renam", v.RENAME, v.WRITE, f"{v.MANIFEST}|file"),
    ),
    Rule(
        "ac3/workflow-rehashes-artefacts",
        "the rule on hashing artefacts again",
        "On resume, every recorded artefact MUST be hashed again.",
        action=v.VERIFY,
        acted_on=f"{v.HASH}|re(comput|calculat|verif)",
        close=(v.ARTEFACTS, v.HASH),
        typical=(
            v.EVERY,
            v.HASH,
            "art[ei]fact",
            "re(hash|comput|calc|verif)|again",
            "recorded|disk",
        ),
        rival=v.TASK_FILE,
        trace=(v.HASH, r"(every|each|all) (\w+ ){0,2}(art[ei]fact|output|file)|sha256\(\S*art"),
        ideas=(v.HASH, v.ARTEFACTS, v.EVERY, v.VERIFY),
    ),
    Rule(
        "ac3/workflow-states-the-staleness-rule",
        "the staleness rule",
        "A hash mismatch makes that step and all later steps stale.",
        action=v.INVALIDATE,
        close=(v.LATER,),
        nearby=(f"{v.HASH}|art[ei]fact|mismatch", v.DIFFERS, v.STEP),
        typical=("stale", v.LATER, v.STEP, f"{v.HASH}|mismatch", "(that|this|its) step"),
        contradiction=r"(?<!not )(only|just) (that|this|the|its) step( \w+)? "
        r"(is |as |becomes |has gone )?stale|"
        r"(later|subsequent|following) steps (remain|stay|are still) (valid|done)",
        rival=f"{v.TASK_FILE}|route[d_ -]*back",
        trace=("mismatch|(hash|digest) (!=|differ)", v.STEP, r"stale|later|subsequent|so on|n ?\+"),
        ideas=(v.DIFFERS, v.STEP, v.LATER, v.INVALIDATE, f"{v.HASH}|art[ei]fact"),
    ),
    Rule(
        "ac4/workflow-states-the-version-rule",
        "the version rule",
        "If the manifest's `workflow_version` differs from the workflow's, the run MUST stop with "
        "`needs_human`.",
        action=f"{v.STOP}|needs_human|{v.PERSON}",
        in_any_terms="needs_human",
        close=("version",),
        nearby=(v.DIFFERS,),
        typical=("needs_human", "workflow_version", "differ|mismatch", "stop|halt"),
        contradiction=r"(differs?|mismatch)\W+(carry on|continue|proceed|ignore)\b(?! only)",
        trace=("needs_human", "version|edition|revision"),
        ideas=("version", v.DIFFERS, f"{v.STOP}|{v.PERSON}", "needs_human"),
    ),
    Rule(
        "ac5/workflow-gives-the-queue-order",
        "the queue order",
        "Tasks at `ready_to_implement` whose `depends_on` are all done MUST be ordered by "
        "priority, then by `created` ascending, then by id ascending.",
        action=v.PRIORITY,
        close=(v.ORDER,),
        nearby=(v.CREATED, v.TASK_ID),
        typical=("creat|oldest", v.TASK_ID, "order|sort|rank", "then"),
        contradiction=r"(created|creation|id)( date| time)?[ (|:]+(descending|desc\b|newest)|"
        r"(?<!to )(?<!not )(?<!never )((newest|youngest) (created|first)|(highest|largest) id)|"
        r"\(p2\W+(\w+ )?p1\W+(\w+ )?p0\)|lowest priority first",
        trace=("oldest|first come", "then|tie|first"),
        reach=LIST_REACH,
        ideas=(v.PRIORITY, v.CREATED, v.TASK_ID, v.ORDER),
    ),
    Rule(
        "ac7/workflow-deletes-on-done",
        "the rule for a task that is done",
        "When the task reaches `done`, the manifest MUST be deleted.",
        action=f"{v.DELETE}|(not|never) (be )?(ke[ep]|retain|outliv)",
        acted_on=v.THE_MANIFEST,
        close=(v.DONE,),
        nearby=(v.MANIFEST,),
        typical=(v.MANIFEST, r"done\b", "delet|remov"),
        opposite=f"{v.KEEP}|archiv",
        rival=v.ROUTE_BACK,
        reach=4,
        ideas=(v.DONE, v.MANIFEST, v.DELETE, "task"),
    ),
    Rule(
        "ac7/workflow-keeps-on-route-back",
        "the rule for a route-back",
        "On a route-back the manifest MUST be kept, with `routed_back_count` raised by one.",
        action=f"{v.KEEP}|(not|never) (be )?({v.DELETE})",
        acted_on=v.THE_MANIFEST,
        close=(v.ROUTE_BACK,),
        nearby=(f"{v.MANIFEST}|routed_back_count",),
        typical=(v.MANIFEST, "routed_back_count", v.ROUTE_BACK),
        opposite="delet|remov|discard|eras|purg|wipe|thr[oe]w",
        rival=v.DONE,
        in_any_terms="count",
        trace=(v.MANIFEST, "routed_back_count", r"incre|rais|bump|add|up\b|count the|\w+ \+"),
        reach=4,
        ideas=(v.MANIFEST, v.ROUTE_BACK, v.KEEP, "count"),
    ),
    Rule(
        "ac8/workflow-asks-again-at-gates",
        "the rule that gates ask again",
        "Resuming at a gate step MUST ask the human for approval again.",
        action=v.ASK,
        close=(v.AGAIN, v.GATE),
        nearby=(v.RESUMING,),
        typical=("gate", v.RESUMING, v.APPROVAL, "again|anew|a?fresh|re(ask|request)"),
        trace=(r"gate|step \d", r"resum|com\w+ back|parked|restart", "ask|approv|question|new one"),
        ideas=(f"({v.RESUMING}).*gate|gate.*({v.RESUMING})", f"{v.ASK}|{v.APPROVAL}", v.AGAIN),
    ),
    Rule(
        "ac8/workflow-takes-no-request-for-approval",
        "the rule that a request is no approval",
        "A recorded `hitl.requested_at` MUST NOT be treated as approval.",
        action=v.REQUEST,
        nearby=(v.APPROVAL,),
        typical=("requested_at", v.APPROVAL, "not|never"),
        in_any_terms="requested_at",
        forbids=True,
        trace=(v.REQUEST, r"no|never|only|!=|\u2260"),
    ),
    Rule(
        "ac3/discipline-points-to-resume-semantics",
        "a pointer to the workflow's resume rules",
        f'To resume a run, follow the "{SECTION_TITLE}" section of the workflow document.',
        action=r"resum\w+[ _-](semantics|section|rules|procedure)|(about|on) resuming|how to resum",
        contradiction=r"(?<!not )(?<!never )(ignore|disregard) (the )?\W?resume semantics",
        in_any_terms="semantics",
        role="discipline",
    ),
    Rule(
        "ac3/wrapper-looks-for-the-manifest-first",
        "the instruction to look for a manifest",
        "Before step 1, look for the task's manifest.",
        action=v.LOOK,
        close=(f"{v.MANIFEST}|workflow/",),
        typical=(v.MANIFEST, "before|prior|first|ahead", "step (1|one)", "look|check"),
        opposite="ignore|disregard",
        in_any_terms=r"ship\.json|before|prior|first|ahead",
        role="wrapper",
        trace=(v.MANIFEST, "before|prior|first|ahead|start|begin"),
    ),
)
RULE = {rule.check_id: rule for rule in RULES}


def section_title(target: Target) -> str:
    return target.settings.sentences.get(SECTION_CHECK, "").lstrip("# ") or SECTION_TITLE


def for_target(target: Target, check_id: str) -> Rule:
    """The pointer may name the section by the title that the team gives it."""
    rule = RULE[check_id]
    if rule.role != "discipline":
        return rule
    title = r"\W+".join(map(re.escape, re.findall(r"\w+", section_title(target).casefold())))
    return rule._replace(action=f"{rule.action}|{title}") if title else rule


def validate_settings(target: Target) -> None:
    """Raises `SetupError` for a key under `[sentences]` that names no check of a sentence."""
    known = [SECTION_CHECK, *RULE]
    for key in target.settings.sentences:
        if key not in known:
            raise SetupError(f"{target.settings.source}: sentences: {unknown('key', key, known)}")
