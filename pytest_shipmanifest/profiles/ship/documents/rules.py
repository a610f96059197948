"""Every rule that a document must state in prose, and the words that it is known by.

The patterns are wide on purpose: they only have to find a rule, and confirming decides the rest.
Each matches at the start of a word, in lower-case text.
"""

import re
from typing import NamedTuple

from pytest_shipmanifest.errors import SetupError, unknown
from pytest_shipmanifest.findings import Target

SECTION_CHECK = "ac3/workflow-has-resume-semantics"
SECTION_TITLE = "Resume semantics"


class Rule(NamedTuple):
    check_id: str
    name: str
    model: str  # a sentence that states it
    action: str  # what the rule says to do; a sentence with this may state it
    close: tuple[str, ...] = ()  # each is in that sentence, its block, its lead-in or its heading
    nearby: tuple[str, ...] = ()  # each is there, or a few sentences away
    typical: tuple[str, ...] = ()  # these tell the rule from other talk of its subject
    opposite: str = ""  # in place of the action, it reverses the rule
    contradiction: str = ""  # beside the action, it reverses the rule
    rival: str = ""  # marks a sentence as another rule's, unless it has the first of `close`
    trace: str = ""  # with this in any sentence, the rule may be there in words that we lack
    role: str = "workflow"
    reach: int = 2  # how many sentences away is nearby
    forbids: bool = False  # it says not to do the action


_MANIFEST = (
    r"manifest|ship\.json|(?:run|ship)[ -]state|(?:state|progress|checkpoint|run) (?:file|record)"
)
_IT = rf"{_MANIFEST}|it\b|the (?:file|json|record|state|cache)"
_EVERY = r"every|each|all\b|any\b"
_STEP = r"steps?\b|stages?\b"
_ARTEFACT = r"art[ei]fact|output|file|evidence|deliverable|report|product|result|proof|work\b"
_HASH = r"(?:re)?hash|digest|checksum|sha\b|sha-?256|\w+_sha256|fingerprint"
_DIFFERS = (
    r"differ|mismatch|chang|!=|\u2260|disagree|diverg|discrepan|drift|alter|modif|wrong|missing|"
    r"corrupt|tamper|fail|other|another|not\b|no longer|unequal|skew|gone|bad\b|older|newer"
)
_LATER = (
    r"later|subsequent|follow|after|onward|downstream|thereafter|succe|from (?:there|th\w+)|"
    r"remain|rest\b|higher|beyond|forward|everything|cascad|to the end|below|behind|tail|"
    r"(?:to|through|\.\.) ?\d+"
)
_RESUMING = (
    r"resum|restart|reent|pick\w* (?:\w+ ){0,3}up|session|(?:com|came)\w* back|return|interrupt|"
    r"continu|land|carr|crash|recover|wak|reopen|parked"
)
_APPROVAL = (
    r"approv|answer|consent|sign|verdict|authori[sz]|permi|accept|yes\b|go-ahead|grant|decision"
)
_DONE = (
    r"done\b|complet|finish|shipped|ships\b|final[ _]acceptance|accepted|succe|"
    r"(?:second|last|final) gate|gate 2"
)
_ROUTE_BACK = (
    r"route[d_ -]*back\b|(?:rout|sen[dt]|go|went|bounc|kick|com|hand|push|mov)\w* (?:\w+ ){0,3}back\b|"
    r"(?:back|return\w*) (?:\w+ ){0,2}to ready_to_implement|rework|reject|returned|bounce"
)
_DELETE = (
    r"delet|remov|rm\b|unlink|discard|eras|drop|clean|purg|thr[oe]w\w* (?:\w+ ){0,2}(?:away|out)|"
    r"wipe|destroy|rid of|dispos|goes\b|gone|disappear|clear|tear|toss|bin\b|scrap|retire|expung"
)
_KEEP = r"keep|kept|retain|retention|preserv|surviv|stay|remain|leave|left|hold|persist|lives on"

RULES = (
    Rule(
        "ac2/workflow-writes-after-every-step",
        "the rule on when to write",
        "The manifest MUST be written after every completed, failed or skipped step.",
        action=r"(?:re)?writ|sav|persist|updat|record|flush|stor|refresh|checkpoint|commit|log\b|"
        r"note|up to date|enter|append",
        close=(
            r"(?:after|following|end of|whenever|(?:each|every|any) time|when|once|as soon as|upon|"
            rf"per|between)\b(?:\W+\w+){{0,8}}?\W+(?:{_STEP})|(?:each|every|no|a|any) (?:\S+ ){{0,5}}"
            rf"(?:{_STEP}).*(?:skip|outcome|ends|finish|result|next|boundary)|skip.*(?:{_STEP})",
        ),
        nearby=(_MANIFEST, rf"{_EVERY}|whenever|skip|always|per\b"),
        typical=(_MANIFEST, _EVERY, "fail", "skip", "after|when"),
        trace=rf"(?=.*(?:{_MANIFEST}))(?=.*(?:{_STEP}))(?=.*fail)(?=.*skip)(?=.*(?:after|when))",
    ),
    Rule(
        "ac2/workflow-writes-atomically",
        "the rule on atomic writes",
        "Each write MUST go to a temporary file, which is then renamed over the manifest.",
        action=r"te?mp\b|tempo?r|tempfile|mkstemp|scratch|staging|sibling|side file|nonce",
        nearby=(r"renam|mv\b|mov(?:e|ing)|swap|replac|atomic",),
        typical=("renam", r"writ|sav", _MANIFEST, "atomic|nonce"),
        trace=r"(?=.*atomic)(?=.*renam)",
    ),
    Rule(
        "ac3/workflow-rehashes-artefacts",
        "the rule on hashing artefacts again",
        "On resume, every recorded artefact MUST be hashed again.",
        action=r"re(?:hash|verif|check|comput|calculat|validat|deriv|read|digest)|verif|check|"
        r"compar|validat|confirm|calculat|comput|sha256sum|hash(?:ed|ing)\b|fresh|again|anew|"
        r"(?:hash|digest|fingerprint)(?:es|s)? (?:every|each|all|the|it|them)\b",
        close=(
            _HASH,
            r"art[ei]fact|output|evidence|deliverable|(?:every|each|all|recorded|listed|the) (?:\w+ ){0,2}(?:file|report|hash|digest|checksum)",
        ),
        typical=(_EVERY, "art[ei]fact", "re(?:hash|comput|calc|verif)|again", "recorded|disk"),
        rival=r"task_sha256|task (?:spec|file)",
    ),
    Rule(
        "ac3/workflow-states-the-staleness-rule",
        "the staleness rule",
        "A hash mismatch makes that step and all later steps stale.",
        action=r"stale|invalid|redo|rerun|(?:run|done|executed?|do\w*) (?:\w+ )?(?:again|over)|repeat|"
        r"void|reexecut|out of date|outdated|discard|reset|suspect|untrust|dirty|taint|rewind|"
        r"(?:restart|resume|go back|start again|roll back)\w* (?:\w+ ){0,2}(?:from|at|to) (?:th|it)|thrown? (?:away|out)",
        close=(_LATER,),
        nearby=(rf"{_HASH}|art[ei]fact|mismatch", _DIFFERS, _STEP),
        typical=("stale", _LATER, _STEP, rf"{_HASH}|mismatch", "th(?:at|is) step|its step"),
        contradiction=r"only (?:that|this|the|its) (?:\w+ )?step(?: \w+)? (?:is |as |becomes )?stale|"
        r"(?:later|subsequent|following) steps (?:remain|stay|are still) (?:valid|done)",
        rival=r"task_sha256|task (?:spec|file)|route[d_ -]*back",
    ),
    Rule(
        "ac4/workflow-states-the-version-rule",
        "the version rule",
        "If the manifest's `workflow_version` differs from the workflow's, the run MUST stop with "
        "`needs_human`.",
        action=r"stop|halt|paus|abort|escalat|refus|suspend|park|needs_human|human|operator|person|"
        r"maintainer|someone|somebody|owner|user",
        close=(r"(?:workflow_)?version",),
        nearby=(rf"{_DIFFERS}|same|equal|match|identical",),
        typical=("needs_human", "workflow_version", _DIFFERS, "stop|halt"),
        opposite=r"carry on|continue|proceed|ignore|resume anyway|go on",
    ),
    Rule(
        "ac5/workflow-gives-the-queue-order",
        "the queue order",
        "Tasks at `ready_to_implement` whose `depends_on` are all done MUST be ordered by priority, "
        "then by `created` ascending, then by id ascending.",
        action=r"priorit|urgen|importan|moscow|p0\b",
        nearby=(r"creat|old|age\b|earl|date|longest", r"ids?\b|identifier|task_id"),
        typical=(r"creat|oldest", r"ids?\b", "order|sort|rank", "then"),
        contradiction=r"(?:created|creation|\bid)(?: date| time)?\W+(?:descending|desc\b|newest|latest)|"
        r"(?<!to )(?<!not )(?:newest|youngest|most recent(?:ly)?) (?:created|first|task)|"
        r"(?<!to )(?:highest|largest) id|p2\W+(?:\w+ ){0,2}p1\W+(?:\w+ ){0,2}p0(?! *[a-z]* *highest)|lowest priority first",
        reach=7,
    ),
    Rule(
        "ac7/workflow-deletes-on-done",
        "the rule for a task that is done",
        "When the task reaches `done`, the manifest MUST be deleted.",
        action=_DELETE,
        close=(_DONE, _IT),
        nearby=(_MANIFEST,),
        typical=(_MANIFEST, r"done\b", "delet|remov"),
        opposite=_KEEP,
        rival=_ROUTE_BACK,
        reach=4,
    ),
    Rule(
        "ac7/workflow-keeps-on-route-back",
        "the rule for a route-back",
        "On a route-back the manifest MUST be kept, with `routed_back_count` raised by one.",
        action=rf"{_KEEP}|(?:not|never) (?:be )?(?:{_DELETE})",
        close=(_ROUTE_BACK, _IT),
        nearby=(rf"{_MANIFEST}|routed_back_count",),
        typical=(_MANIFEST, "routed_back_count", _ROUTE_BACK),
        opposite=r"delet|remov|discard|eras|purg|wipe|thr[oe]w",
        rival=_DONE,
        trace=rf"(?=.*(?:{_ROUTE_BACK}))(?=.*routed_back_count)(?=.*(?:incre|rais|bump|add|\+|up\b))",
        reach=4,
    ),
    Rule(
        "ac8/workflow-asks-again-at-gates",
        "the rule that gates ask again",
        "Resuming at a gate step MUST ask the human for approval again.",
        action=r"(?:re)?(?:ask|request(?!ed_at)|prompt|seek|sought|obtain|solicit|confirm|issue|pose)|reapprov|"
        r"(?:approve|sign off|say yes|decide)\w* again|(?:fresh|new) (?:\w+ )?(?:approval|yes|sign|decision|verdict)|put the question",
        close=(
            r"again|anew|afresh|fresh|new\b|once more|second time|repeat|renew|from scratch|"
            r"re(?:ask|request|prompt|confirm|approv|obtain|issue|solicit|seek|pose)|(?:every|each) (?:time|resum)|always|even if|regardless",
            r"gate|hitl|approv|checkpoint|sign-?off|acceptance",
        ),
        nearby=(_RESUMING,),
        typical=("gate", _RESUMING, _APPROVAL, "again|anew|fresh|re(?:ask|request)"),
    ),
    Rule(
        "ac8/workflow-takes-no-request-for-approval",
        "the rule that a request is no approval",
        "A recorded `hitl.requested_at` MUST NOT be treated as approval.",
        action=r"(?:hitl\.)?requested_at|(?:request|hitl) time|(?:recorded|earlier|pending|stored) request",
        nearby=(rf"{_APPROVAL}|agree|said|ok\b|green",),
        typical=("(?:hitl\\.)?requested_at", _APPROVAL),
        reach=1,
        forbids=True,
    ),
    Rule(
        "ac3/discipline-points-to-resume-semantics",
        "a pointer to the workflow's resume rules",
        f'To resume a run, follow the "{SECTION_TITLE}" section of the workflow document.',
        action=r"resum\w+[ -](?:semantics|section|rules|procedure)|section on resum",
        contradiction=r"(?<!not )(?<!never )(?:ignore|disregard|(?:not|never) (?:follow|read|use)) (?:the )?\W?resume semantics",
        role="discipline",
    ),
    Rule(
        "ac3/wrapper-looks-for-the-manifest-first",
        "the instruction to look for a manifest",
        "Before step 1, look for the task's manifest.",
        action=r"look|check|search|read|load|see\b|find|inspect|open|consult|test|locat|prob|"
        r"determin|verif|scan|peek|examin|detect|resum|exist|ls\b|cat\b",
        close=(rf"{_MANIFEST}|workflow/",),
        typical=(_MANIFEST, r"before|prior|first|ahead", "step (?:1|one)", "look|check"),
        opposite="ignore|disregard",
        role="wrapper",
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
