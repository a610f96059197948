"""The sentence of the target's own workflow that an agent did not follow."""

from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.profiles.ship.documents import loading, passages, rules


def quote(target: Target, rule: str) -> tuple[str, int, str] | None:
    """Its path, line and text. `rule` is a check's id or, for a rule with none, some words."""
    path, text = loading.read(target, "workflow")
    known = rules.every_rule().get(rule)
    if known and (found := rules.find(target, known, text)):
        return path, found.sentence.line, found.sentence.text
    # Where no sentence has the words, the start of the section is the place to add the rule.
    title = passages.words(rules.section_title(target))
    section = (p for p in passages.of(text) if title in passages.words(" ".join(p.headings)))
    sentences = (sentence for passage in section for sentence in passage.sentences)
    best = max(sentences, key=lambda s: sum(w in s.text for w in rule.split()), default=None)
    return (path, best.line, best.text) if best else None
