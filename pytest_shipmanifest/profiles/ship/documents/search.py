"""Finding the sentence of a document that states a rule."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pytest_shipmanifest.profiles.ship.documents import clauses, force, outline
from pytest_shipmanifest.profiles.ship.documents.clauses import Clause, has
from pytest_shipmanifest.profiles.ship.documents.loading import Document
from pytest_shipmanifest.profiles.ship.documents.rules import RULES, Rule
from pytest_shipmanifest.readers import sentences
from pytest_shipmanifest.readers.sentences import Sentence

_LONG = 220  # characters; a long passage touches on many things in passing
_SHORT = 140
_NOUNS = ("step", "task", "manifest")
_UNTRANSLATABLE = ("workflow_version", "needs_human", "requested_at", "routed_back_count")
_SURE_KEYWORD = re.compile(r"\b(MAY|SHOULD|MUST NOT)\b")


class Candidate(NamedTuple):
    sentence: Sentence
    fault: force.Fault | None = None
    score: int = 0


def likeliest(rule: Rule, document: Document, title: str) -> Candidate | None:
    """`title` is that of the Resume section. A fault counts only if nothing as likely holds."""
    found = clauses.of(document)
    ranked = sorted(_candidates(rule, found, title), key=lambda c: (-c.score, bool(c.fault)))
    sure = (each for each in ranked if not each.fault or each.score >= len(rule.typical))
    judged = [each.sentence for each in ranked]
    traces = (each for each in _traces(rule, found) if each.sentence not in judged)
    return next(sure, None) or next(traces, None) or next(iter(ranked), None)


def possible(rule: Rule, document: Document, title: str) -> Candidate | None:
    """A short sentence with most of the rule's ideas, which no other rule accounts for."""
    others = (likeliest(each, document, title) for each in RULES if each.role == rule.role)
    claimed = [each.sentence for each in others if each]
    for clause in clauses.of(document) if rule.ideas else ():
        text = f"{clause.question} {clause.text}"
        lacking = sum(not has(words, text) for words in rule.ideas)
        is_free = clause.sentence not in claimed and not has(rule.rival, clause.text)
        is_near = lacking == 1 and is_free and has(rule.ideas[0], text)
        if len(text) < _SHORT and (lacking == 0 or is_near):
            return Candidate(clause.sentence)
    return None


def has_its_own_terms(workflow: Document) -> bool:
    """Whether it is about the contract, yet hardly ever says "step", "task" or "manifest"."""
    text = " ".join(each.stated for each in workflow.sentences).casefold()
    counts = (len(re.findall(rf"(?<![a-z/<-]){noun}s?(?![\w/-])", text)) for noun in _NOUNS)
    return min(counts) <= 2 and sum(name in text for name in _UNTRANSLATABLE) >= 2


def named(rule: Rule, document: Document, own: str) -> Candidate | None:
    """The sentence that the settings name. That vouches for unknown words, but not for a MAY."""
    if (sentence := _reading_as(own, document)) is None:
        return None
    judged = _candidates(rule, clauses.of(document), "") if _SURE_KEYWORD.search(own) else ()
    return next((each for each in judged if each.sentence is sentence), Candidate(sentence))


def plain_words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _candidates(rule: Rule, found: Sequence[Clause], title: str) -> Iterator[Candidate]:
    for position, clause in enumerate(found):
        acts = has(rule.action, f"{clause.question} {clause.text}")
        if not (acts or force.says_the_opposite(rule, clause)):
            continue
        texts = clauses.around(found, position, rule.reach)
        if (not acts or has(rule.rival, clause.text)) and not has(rule.close[0], texts.own):
            continue
        needs = [(words, texts.close) for words in rule.close]
        needs += [(words, texts.nearby) for words in rule.nearby]
        needs += [(rule.acted_on, f"{clause.heading} {texts.own}")] if rule.acted_on else []
        if not all(has(words, text) for words, text in needs):
            continue
        typical = sum(has(words, texts.own) + has(words, texts.close) for words in rule.typical)
        in_section = outline.is_in_section(clause.headings, title)
        is_long = len(clause.text) > 2 * _LONG if in_section else len(texts.close) > _LONG
        if is_long and typical < len(rule.typical) - 1:
            continue
        score = typical + in_section + sum(has(words, texts.own) for words in rule.close)
        if acts:
            yield Candidate(clause.sentence, force.fault(rule, clause, texts.following), score)
        else:
            yield Candidate(clause.sentence, "reversed", score - 2)


def _traces(rule: Rule, found: Sequence[Clause]) -> Iterator[Candidate]:
    """Short passages with all of the rule's subject matter, whatever they say about it."""
    for position, clause in enumerate(found if rule.trace else ()):
        start = max(position - (rule.reach if clause.sentence.kind == "code" else 1), 0)
        before = (each.text for each in found[start:position] if clause.goes_with(each))
        text = " ".join([clause.question, *before, clause.text])
        is_possible = len(text) < _LONG and not has(rule.rival, clause.text)
        if is_possible and all(has(words, text) for words in rule.trace):
            yield Candidate(clause.sentence)


def _reading_as(own: str, document: Document) -> Sentence | None:
    """The first of the sentences that read as `own`. Only whole ones count: a "not" must show."""
    wanted = plain_words(" ".join(each.stated for each in sentences.read(own)))
    stating = [each for each in document.sentences if each.stated and each.kind != "code"]
    for start, first in enumerate(stating):
        after_label = re.split(r"[:|] ", first.stated, maxsplit=1)[-1]
        for said in (plain_words(first.stated), plain_words(after_label)):
            end = start + 1
            while said and said != wanted and said == wanted[: len(said)] and end < len(stating):
                said, end = said + plain_words(stating[end].stated), end + 1
            if said and said == wanted:
                return first
    return None
