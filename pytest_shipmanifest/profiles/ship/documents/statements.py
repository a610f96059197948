"""Finding the sentence that states a rule, and telling when it surely does not hold."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pytest_shipmanifest.errors import NotRun, Unreadable
from pytest_shipmanifest.findings import Finding, Findings, Target
from pytest_shipmanifest.profiles.ship.documents import (
    clauses,
    confirming,
    force,
    loading,
    outline,
    rules,
)
from pytest_shipmanifest.profiles.ship.documents.clauses import Clause, has
from pytest_shipmanifest.profiles.ship.documents.loading import Document
from pytest_shipmanifest.profiles.ship.documents.rules import Rule
from pytest_shipmanifest.readers import sentences
from pytest_shipmanifest.readers.sentences import Sentence

_SURE_KEYWORD = re.compile(r"\b(MAY|SHOULD|MUST NOT)\b")


class Statement(NamedTuple):
    """Where a document states a rule."""

    text: str
    path: str
    line: int


class _Candidate(NamedTuple):
    score: int
    sentence: Sentence
    fault: force.Fault | None


def stated(target: Target, check_id: str) -> Findings:
    rule = rules.for_target(target, check_id)

    def judge(document: Document) -> Iterator[Finding]:
        best, named = _best(target, rule, document), target.settings.sentences.get(check_id)
        own = f'give your sentence as "{check_id}" under [sentences] in the settings'
        fix = (
            f"restore it, or {own}"
            if named
            else f"write: {rule.model} If yours says the same, {own}"
        )
        if best is None:
            message = f"the document does not state {rule.name}"
            details = (("wanted", named),) if named else ()
            line = _likest_line(target, rule, document)
            yield Finding(message, document.path, line, fix, "unstated", details)
        elif best.fault:
            message, text = f"{rule.name} is {best.fault}", best.sentence.stated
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
    found, title = clauses.of(document), rules.section_title(target)
    tried = (_candidate(rule, found, position, title) for position in range(len(found)))
    candidates = sorted(filter(None, tried), key=lambda each: (-each.score, bool(each.fault)))
    if own := target.settings.sentences.get(rule.check_id):
        named = _named(document, own)
        # Naming a sentence vouches for unknown words, but not for a plain MAY.
        judged = (
            each for each in candidates if each.sentence is named and _SURE_KEYWORD.search(own)
        )
        return next(judged, _Candidate(0, named, None)) if named else None
    traces = (each for each in found if rule.trace and all(has(p, each.text) for p in rule.trace))
    return (
        candidates[0]
        if candidates
        else next((_Candidate(0, c.sentence, None) for c in traces), None)
    )


def _candidate(rule: Rule, found: Sequence[Clause], position: int, title: str) -> _Candidate | None:
    clause = found[position]
    own = f"{clause.question} {clause.text}"
    acts = has(rule.action, own)
    if not (acts or force.says_the_opposite(rule, clause)):
        return None
    own = f"{clause.leads} {own}"
    if (not acts or has(rule.rival, clause.text)) and not has(rule.close[0], own):
        return None
    earlier, later = (
        [each for each in side if each.headings == clause.headings]
        for side in (
            found[max(position - rule.reach, 0) : position],
            found[position + 1 : position + 1 + rule.reach],
        )
    )
    beside = (each.text for each in (*earlier, *later) if clause.goes_with(each))
    close = " ".join([clause.heading, own, *beside])
    around = (f"{each.question} {each.text}" for each in (*earlier, *later))
    nearby = " ".join([clauses.plain(" ".join(clause.headings)), close, *around])
    needs = [(p, close) for p in rule.close] + [(p, nearby) for p in rule.nearby]
    if not all(
        has(p, text) for p, text in [*needs, (rule.acted_on, f"{clause.heading} {own}")] if p
    ):
        return None
    score = sum(has(p, own) + has(p, close) for p in (*rule.close, *rule.typical))
    score += outline.is_in_section(clause.headings, title)
    if not acts:
        return _Candidate(score - 2, clause.sentence, "reversed")
    following = " ".join(each.text for each in later)
    return _Candidate(score, clause.sentence, force.fault(rule, clause, following))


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
    shared = [(len(wanted.intersection(each.wording)), each.line) for each in document.sentences]
    count, line = max(shared, default=(0, 1))
    heading = outline.section_heading(target, document)
    return line if count * 3 >= len(wanted) * 2 else heading.line if heading else 1


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
