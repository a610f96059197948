"""The sentence of the target's own workflow that an agent did not follow."""

from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.profiles.ship.documents import loading, rules
from pytest_shipmanifest.profiles.ship.documents.statements import statement_of


def quote(target: Target, rule: str) -> tuple[str, int, str] | None:
    """Its path, line and text. `rule` is a check's id or, for a rule with none, some words."""
    if found := statement_of(target, rule):
        return found.path, found.line, found.text
    workflow, title = loading.read(target, "workflow"), rules.section_title(target).lower()
    in_section = [
        sentence
        for sentence in workflow.sentences
        if sentence.block and title in " ".join(sentence.block.headings).lower()
    ]
    # Where no sentence has the words, the section's heading is the place to add the rule.
    words = rule.split()
    best = max(
        in_section, key=lambda each: sum(word in each.stated for word in words), default=None
    )
    return (workflow.path, best.line, best.stated) if best else None
