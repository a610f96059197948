"""The check of a rule: whether a document surely lacks it, reverses it or makes it optional."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pytest_shipmanifest.errors import NotRun, Unreadable
from pytest_shipmanifest.findings import Finding, Findings, Target
from pytest_shipmanifest.profiles.ship.documents import (
    clauses,
    confirming,
    loading,
    outline,
    rules,
    search,
)
from pytest_shipmanifest.profiles.ship.documents.loading import Document
from pytest_shipmanifest.profiles.ship.documents.rules import Rule


class Statement(NamedTuple):
    """Where a document states a rule."""

    text: str
    path: str
    line: int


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
        if best is None and not named and _may_be_in_unknown_terms(target, rule, document):
            return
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


def _best(target: Target, rule: Rule, document: Document) -> search.Candidate | None:
    if own := target.settings.sentences.get(rule.check_id):
        return search.named(rule, document, own)
    title = rules.section_title(target)
    return search.likeliest(rule, document, title) or search.possible(rule, document, title)


def _may_be_in_unknown_terms(target: Target, rule: Rule, document: Document) -> bool:
    """Then finding nothing proves nothing, unless it is commented out, or a fixed name is gone."""
    workflow = loading.read_all(target).get("workflow")
    if not (workflow and search.has_its_own_terms(workflow)):
        return False
    text = " ".join(each.stated for each in document.sentences).casefold()
    withdrawn = " ".join(each.text for each in document.sentences if each.block and not each.stated)
    is_withdrawn = rule.ideas and all(clauses.has(p, clauses.plain(withdrawn)) for p in rule.ideas)
    return bool(re.search(rule.in_any_terms, text)) and not is_withdrawn


def _likest_line(target: Target, rule: Rule, document: Document) -> int:
    """Of the sentence that the rule has most likely become; else of the section's heading."""
    wanted = set(search.plain_words(target.settings.sentences.get(rule.check_id, rule.model)))
    shared = [(len(wanted.intersection(each.wording)), each.line) for each in document.sentences]
    count, line = max(shared, default=(0, 1))
    heading = outline.section_heading(target, document)
    return line if count * 3 >= len(wanted) * 2 else heading.line if heading else 1
