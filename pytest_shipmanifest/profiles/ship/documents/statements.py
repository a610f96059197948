"""Finding the sentence that states a rule, and telling when it surely does not hold."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple

from pytest_shipmanifest.errors import NotRun, Unreadable
from pytest_shipmanifest.findings import Finding, Findings, Target
from pytest_shipmanifest.profiles.ship.documents import clauses, confirming, loading, outline, rules
from pytest_shipmanifest.profiles.ship.documents.clauses import Clause
from pytest_shipmanifest.profiles.ship.documents.loading import Document
from pytest_shipmanifest.profiles.ship.documents.rules import Rule
from pytest_shipmanifest.readers import sentences
from pytest_shipmanifest.readers.sentences import Sentence

Fault = Literal["reversed", "made optional"]

# A modal or a "not" governs the words after it, up to one of these.
_BOUNDARY = re.compile(
    r"[,;:|]|\s[-\u2013]+\s|\u2014|->|\b(?:so|because|since|but|then|which|if|when|whenever|"
    r"until|unless|before|after(?! it\b)|without|must|shall|always)\b"
)
_OPTIONAL = re.compile(
    r"(?<=\w )(?:may|should)\b(?! (?:only|have|already|differ|contain|hold|notice|be (?:a|an|in)\b))|"
    r"^\W*(?:may|optionally)\b|\b(?:optionally|ideally|need not)\b"
)
_CALLED_OPTIONAL = re.compile(
    r"\b(?:is|are) (?:optional|recommended|not required)\W*$|^\W*optional:"
)
_NEGATED = re.compile(
    r"(?:\b(?:not|never)|^\W*no)(?: (?:be|ever|to|need to|have to|bother to))?"
    r"(?: (?:make|mark|go|use|write|treat|order|sort|involve)\w*(?: \w+){0,7})? \W*$"
)
_DOUBLE_NEGATIVE = re.compile(r"\b(?:until|unless|without|except|only|instead|rather|in place)\b")
_ANY_NEGATIVE = re.compile(
    r"\b(?:not|no|never|no\w*ing|none|neither|nor|only|merely|just)\b|forbid|prohibit|error|mistake|wrong|!=|\u2260|ignor|avoid|bad|viola"
)
_TAKEN_AS_APPROVAL = re.compile(
    r"\b(?:treat|count|take|accept|regard|constru|consider|read|serve|interpret)\w* .*\bas (?:an? |the )?(?:\w+ )?(?:approv|consent|sign)|"
    r"\b(?:is|means|implies|proves|constitutes|substitutes for) (?:an? |the )?approval"
)


class Statement(NamedTuple):
    """Where a document states a rule."""

    text: str
    path: str
    line: int


class _Candidate(NamedTuple):
    score: int
    sentence: Sentence
    fault: Fault | None


def stated(target: Target, check_id: str) -> Findings:
    rule = rules.for_target(target, check_id)

    def judge(document: Document) -> Iterator[Finding]:
        best = _best(target, rule, document)
        own = f'give your sentence as "{check_id}" under [sentences] in the settings'
        if best is None and check_id in target.settings.sentences:
            message = "the document lacks the sentence that the settings name"
            fix, details = (
                f"restore it, or {own}",
                (("wanted", target.settings.sentences[check_id]),),
            )
            yield Finding(
                message,
                document.path,
                _likest_line(target, rule, document),
                fix,
                "unstated",
                details,
            )
        elif best is None:
            message = f"the document does not state {rule.name}"
            fix = f"write: {rule.model} If it is there in other words, {own}"
            yield Finding(
                message, document.path, _likest_line(target, rule, document), fix, "unstated"
            )
        elif best.fault:
            text, fix = best.sentence.stated, f"write: {rule.model} If it holds as it is, {own}"
            message = f"{rule.name} is {best.fault}"
            yield Finding(message, document.path, best.sentence.line, fix, text, (("text", text),))

    return confirming.judged(target, rule.role, judge)


def statement_of(target: Target, check_id: str) -> Statement | None:
    """The sentence that states the rule of a check, in the target's own document."""
    try:
        rule = rules.for_target(target, check_id)
        document = loading.read(target, rule.role)
    except (KeyError, Unreadable, NotRun):
        return None
    best = _best(target, rule, document)
    return Statement(best.sentence.stated, document.path, best.sentence.line) if best else None


def _best(target: Target, rule: Rule, document: Document) -> _Candidate | None:
    """The likeliest statement. Of two that are as likely, the one that holds."""
    found = clauses.of(document)
    candidates = list(_candidates(rule, found, rules.section_title(target)))
    if own := target.settings.sentences.get(rule.check_id):
        named = _named(document, own)
        # Naming a sentence vouches for unknown words, but not for a plain MAY or MUST NOT.
        faults = (
            c
            for c in candidates
            if c.sentence is named and re.search(r"\b(?:MAY|SHOULD)\b|MUST NOT", own)
        )
        return named and max(faults, key=_rank, default=_Candidate(0, named, None))
    traces = (each.sentence for each in found if rule.trace and re.match(rule.trace, each.text))
    return max(candidates, key=_rank, default=None) or next(
        (_Candidate(0, s, None) for s in traces), None
    )


def _rank(candidate: _Candidate) -> tuple[int, bool]:
    return candidate.score, candidate.fault is None


def _candidates(rule: Rule, found: Sequence[Clause], title: str) -> Iterator[_Candidate]:
    for position, clause in enumerate(found):
        own = f"{clause.question} {clause.text}"
        acts = _has(rule.action, own)
        if not (acts or _has(rule.opposite, clause.text)):
            continue
        if _has(rule.rival, clause.text) and not _has(
            rule.close[0] if rule.opposite else "|".join(rule.close[-1:]), own
        ):
            continue
        start = max(position - rule.reach, 0)
        around = [
            c for c in found[start : position + rule.reach + 1] if c.headings == clause.headings
        ]
        heading = clauses.plain(" ".join(clause.headings[-1:]))
        beside = (
            c.text
            for c in around
            if c.sentence.block is clause.sentence.block or clause.sentence.kind == "code"
        )
        close = " ".join([heading, clause.leads, clause.question, *beside])
        nearby = " ".join(
            [
                clauses.plain(" ".join(clause.headings)),
                close,
                *(f"{c.question} {c.text}" for c in around),
            ]
        )
        if not all(_has(p, close) for p in rule.close) or not all(
            _has(p, nearby) for p in rule.nearby
        ):
            continue
        own = f"{clause.leads} {own}"
        if not (acts or all(_has(p, own) for p in rule.close[:1])):
            continue
        score = sum(_has(p, own) + _has(p, close) for p in (*rule.close, *rule.typical))
        score += outline.is_in_section(clause.headings, title)
        following = " ".join(
            c.text
            for c in found[position : position + rule.reach + 1]
            if c.headings == clause.headings
        )
        fault = _fault(rule, clause, following) if acts else _opposed(rule, clause)
        if acts or fault:
            yield _Candidate(score - 2 * (not acts), clause.sentence, fault)


def _fault(rule: Rule, clause: Clause, following: str) -> Fault | None:
    """`following` is the clause with those that come just after it."""
    text = clause.text
    if rule.forbids:
        if re.search(r"\bshould (?:not|never)\b", text) and "must" not in following:
            return "made optional"
        allowed = _TAKEN_AS_APPROVAL.search(text) and not _ANY_NEGATIVE.search(
            f"{clause.leads} {clause.question} {text} {clauses.plain(' '.join(clause.headings[-1:]))}"
        )
        agreed = _TAKEN_AS_APPROVAL.search(clause.question) and text.startswith("yes")
        return "reversed" if allowed or agreed else None
    if _has(rule.contradiction, following if rule.reach > 4 else text):
        return "reversed"
    lead = (
        clause.leads.removesuffix(":") + " "
        if re.search(r"(?:may|should|not):$", clause.leads)
        else ""
    )
    before = [lead + text[: hit.start()] for hit in _pattern(rule.action).finditer(text)]
    governing = [_BOUNDARY.split(each)[-1] for each in before]
    if not governing:
        return None
    if all(map(_NEGATED.search, governing)) and not _DOUBLE_NEGATIVE.search(
        text[len(before[0]) - len(lead) :]
    ):
        return "reversed"
    first = re.sub(r"\bmay (?:not|never)\b", "", governing[0])
    is_restricted = re.search(r"\b(?:only|no|none|until|unless|without)\b", text)
    if (_OPTIONAL.search(first) and not is_restricted) or _CALLED_OPTIONAL.search(text):
        is_firm_later = any(
            re.search(r"\b(?:must|shall)\b", each[len(before[0]) :]) for each in before
        )
        return None if is_firm_later else "made optional"
    return None


def _opposed(rule: Rule, clause: Clause) -> Fault | None:
    is_plain = not (_ANY_NEGATIVE.search(clause.text) or _DOUBLE_NEGATIVE.search(clause.text))
    return "reversed" if is_plain else None


def _named(document: Document, own: str) -> Sentence | None:
    """The first of the sentences that read as `own`. Only whole ones count: a "not" must show."""
    wanted = _words(" ".join(each.stated for each in sentences.read(own)))
    stating = [each for each in document.sentences if each.stated and each.kind != "code"]
    for start, first in enumerate(stating):
        after_label = re.split(r"[:|] ", first.stated, maxsplit=1)[-1]
        for said in (_words(first.stated), _words(after_label)):
            end = start + 1
            while said and said != wanted and said == wanted[: len(said)] and end < len(stating):
                said, end = said + _words(stating[end].stated), end + 1
            if said and said == wanted:
                return first
    return None


def _likest_line(target: Target, rule: Rule, document: Document) -> int:
    """Of the sentence that the rule has most likely become; else of the section's heading."""
    wanted = set(_words(target.settings.sentences.get(rule.check_id, rule.model)))
    shared = {
        each.line: len(wanted.intersection(each.wording))
        for each in document.sentences
        if len(wanted.intersection(each.wording)) * 3 >= len(wanted) * 2
    }
    heading = outline.section_heading(target, document)
    return max(shared, key=shared.__getitem__, default=heading.line if heading else 1)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _has(pattern: str, text: str) -> bool:
    return bool(pattern and _pattern(pattern).search(text))


@cache
def _pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W_])(?:{pattern})")
