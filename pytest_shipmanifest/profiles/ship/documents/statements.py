"""Whether a document states a rule, firmly, and nowhere takes it back."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from pytest_shipmanifest.findings import Finding, Findings, Target
from pytest_shipmanifest.profiles.ship.documents import loading
from pytest_shipmanifest.profiles.ship.documents.narrowing import is_narrowed
from pytest_shipmanifest.profiles.ship.documents.own_sentences import held_to
from pytest_shipmanifest.profiles.ship.documents.passage import (
    Passage,
    Reading,
    Test,
    allows,
    mentions,
)
from pytest_shipmanifest.profiles.ship.documents.terms import Terms
from pytest_shipmanifest.profiles.ship.documents.vocabulary import (
    BACK_REFERENCE,
    EXCEPTION,
    WAIVED,
    WHAT_FOLLOWS,
    WITHDRAWN,
)
from pytest_shipmanifest.readers.prose import Sentence

_MOST_SENTENCES = 8
_MOST_LONG_SENTENCES = 3
_SHORT = 10  # words: a list item or a table row, rather than a thought of its own
_WITHDRAWS_WHAT_FOLLOWS = mentions(WHAT_FOLLOWS) & allows(WITHDRAWN)


class Rule(NamedTuple):
    check_id: str
    name: str
    role: loading.Role
    model: str  # a sentence that states it
    topic: Terms  # a statement is looked for around each sentence that has one of these
    needs: Mapping[str, Test]  # all must hold of some run of neighbouring sentences
    subject: Test  # holds of a sentence that is about this rule and no other
    breaches: Mapping[str, Test]  # none may hold of any sentence
    occasions: Terms | None = None  # an "if" without one of these narrows the rule
    scope: Terms | None = None  # the rule holds for all of these, so a qualifier narrows it
    cues: Terms | None = None  # a breach has one of these, if not one of `topic`
    rival: tuple[Terms, Terms] | None = None  # another rule's occasion, and this one's
    fair_exception: Terms | None = None  # an "unless" with one of these takes nothing away
    in_section: bool = False


class Attempt(NamedTuple):
    """A run of sentences, and what keeps it from stating a rule."""

    lacks: list[str]
    anchor: Sentence
    start: int
    end: int


def stated(target: Target, rule: Rule) -> Findings:
    def judge(document: loading.Document) -> Findings:
        section = loading.Section.of(target)
        if own := target.settings.sentences.get(rule.check_id):
            return held_to(document, own, section if rule.in_section else None)
        return _findings(rule, document, section)

    return loading.judged(target, rule.role, judge)


def statement(rule: Rule, document: loading.Document, section: loading.Section) -> Attempt | None:
    """The shortest run of sentences that states the rule, or else the one that comes nearest."""
    readings = document.readings
    anchors = list(_anchors(rule, readings, section))
    for position, heading in anchors:  # the usual case, and much the cheapest
        passage = _passage(rule, heading, [readings[position]])
        if all(test.holds(passage) for test in rule.needs.values()):
            return Attempt([], readings[position].sentence, position, position + 1)
    tries = [found for anchor in anchors if (found := list(_attempts(rule, readings, *anchor)))]
    if complete := [found[-1] for found in tries if not found[-1].lacks]:
        return min(complete, key=lambda each: each.end - each.start)
    # To blame the right line: in the Resume section if any is, and the nearest on its own merits.
    placed = [found for found in tries if section.holds(found[0].anchor.headings)] or tries
    nearest = min(placed, key=lambda found: len(found[0].lacks), default=[])
    return min(nearest, key=lambda each: len(each.lacks), default=None)


def _findings(
    rule: Rule, document: loading.Document, section: loading.Section
) -> Iterator[Finding]:
    def finding(message: str, sentence: Sentence, fix: str, about: str) -> Finding:
        details = (("text", sentence.text),)
        return Finding(message, document.path, sentence.line, fix, about, details)

    best = statement(rule, document, section)
    breaches = dict(_breaches(rule, document.readings))
    if best and not best.lacks:
        breaches = dict(_retractions(rule, document.readings, best)) | breaches
    for sentence, why in breaches.items():
        fix = f"remove or reword it, so that this holds: {rule.model}"
        yield finding(f"{rule.name} is undone: this {why}", sentence, fix, sentence.text)
    if breaches or (best and not best.lacks):
        return
    fix = f'write: {rule.model} Or give your own sentence as "{rule.check_id}" under [sentences]'
    if best and len(best.lacks) * 2 <= len(rule.needs):
        message = f"{rule.name} falls short: it does not firmly say {'; '.join(best.lacks)}"
        yield finding(message, best.anchor, fix, "unstated")
    else:
        heading = section.heading(document)
        where = f'the "{section.title}" section' if rule.in_section else "the document"
        message = f"{where} does not state {rule.name}"
        yield Finding(message, document.path, heading.line if heading else 1, fix, "unstated")


def _anchors(
    rule: Rule, readings: Sequence[Reading], section: loading.Section
) -> Iterator[tuple[int, list[Reading]]]:
    """The position of each sentence on the rule's topic, with the heading above it."""
    heading: list[Reading] = []
    for position, reading in enumerate(readings):
        if reading.sentence.kind == "heading":
            heading = [reading]
        elif reading.find(rule.topic) and not reading.titular:
            placed = not rule.in_section or section.holds(reading.sentence.headings)
            if placed and _passage(rule, (), [reading]).has(rule.topic):
                yield position, heading


def _attempts(
    rule: Rule, readings: Sequence[Reading], position: int, heading: Sequence[Reading]
) -> Iterator[Attempt]:
    runs = list(_runs(readings, position))
    widest = _passage(rule, heading, readings[runs[-1][0] : max(end for _, end in runs)])
    if sum(test.holds(widest) for test in rule.needs.values()) * 2 < len(rule.needs):
        return
    for start, end in runs:
        passage = _passage(rule, heading, readings[start:end])
        lacks = [need for need, test in rule.needs.items() if not test.holds(passage)]
        yield Attempt(lacks, readings[position].sentence, start, end)
        if not lacks:
            return


def _runs(readings: Sequence[Reading], position: int) -> Iterator[tuple[int, int]]:
    """The runs of sentences around one that could be a single thought, nearest first."""
    for start in range(position, max(position - _MOST_SENTENCES, -1), -1):
        for end in range(position + 1, min(start + _MOST_SENTENCES, len(readings)) + 1):
            run = readings[start:end]
            long = sum(len(each.words.stems) > _SHORT for each in run)
            if long > _MOST_LONG_SENTENCES or any(each.titular for each in run[1:]):
                break
            yield start, end


def _passage(rule: Rule, heading: Sequence[Reading], run: Sequence[Reading]) -> Passage:
    passage = Passage(list(dict.fromkeys([*heading, *run[0].with_leads(), *run[1:]])))
    return passage.without(*rule.rival) if rule.rival else passage


def _breaches(rule: Rule, readings: Sequence[Reading]) -> Iterator[tuple[Sentence, str]]:
    tests = {**rule.breaches, "makes it optional": rule.subject & allows(WAIVED)}
    cues = rule.cues or rule.topic
    sieve = rule.topic.first_stems | cues.first_stems
    for reading in readings:
        if sieve.isdisjoint(reading.words.stem_set):
            continue
        if (reading.find(rule.topic) or reading.find(cues)) and reading.sentence.kind != "heading":
            passage = _passage(rule, (), [reading])
            if why := next((why for why, test in tests.items() if test.holds(passage)), None):
                yield reading.sentence, why


def _retractions(
    rule: Rule, readings: Sequence[Reading], found: Attempt
) -> Iterator[tuple[Sentence, str]]:
    """What takes a statement back without naming its subject, and so only counts close to it."""
    excepts = allows(EXCEPTION)
    if rule.fair_exception:
        excepts &= ~mentions(rule.fair_exception)
    for reading in readings[found.start : found.end]:
        if not reading.titular and excepts.holds(_passage(rule, (), [reading])):
            yield reading.sentence, "makes an exception to it"
        elif reading.sentence is found.anchor and _has_stray_condition(rule, reading):
            yield reading.sentence, "makes it depend on a condition"
        elif reading.sentence is found.anchor and _is_qualified(rule, reading):
            yield reading.sentence, "holds it to only some cases"
    for position, reading in enumerate(readings[: found.end + 1]):
        above = reading.sentence.headings
        if above != found.anchor.headings[: len(above)]:
            continue
        same_block = reading.sentence.block == found.anchor.block
        if position == found.end:
            undoes = mentions(BACK_REFERENCE) & (allows(WAIVED) | allows(WITHDRAWN) | excepts)
        elif reading.sentence.kind == "heading" or (reading.titular and same_block):
            undoes = allows(WITHDRAWN)
        else:
            undoes = _WITHDRAWS_WHAT_FOLLOWS
        if undoes.holds(Passage([reading])):
            yield reading.sentence, "takes it back"


def _is_qualified(rule: Rule, reading: Reading) -> bool:
    return rule.scope is not None and is_narrowed(reading, rule.scope, rule.topic, rule.occasions)


def _has_stray_condition(rule: Rule, reading: Reading) -> bool:
    if rule.occasions is None:
        return False
    expected = reading.find(rule.occasions)
    return any(all(at not in clause for at in expected) for clause in reading.conditions())
