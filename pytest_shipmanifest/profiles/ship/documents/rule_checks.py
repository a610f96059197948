"""The check that a document states a rule."""

from collections.abc import Sequence

from pytest_shipmanifest.findings import Criterion, Finding, Findings, Target
from pytest_shipmanifest.profiles.ship.documents import confirmed, loading, rules
from pytest_shipmanifest.profiles.ship.documents.loading import Document


def must_state(
    criterion: Criterion,
    slug: str,
    says: str,
    *,
    clause: str,
    model: str,
    action: str,
    terms: Sequence[str] = (),
    role: str = "workflow",
    forbids: bool = False,
) -> None:
    """Add a check to `criterion`. `rules.Rule` explains the arguments from `model` on."""
    rule = rules.Rule(f"{criterion.prefix}/{slug}", model, action, terms, role, forbids)

    @loading.judges(role)
    def judge(target: Target, document: Document) -> Findings:
        found, own = rules.find(target, rule, document.text), target.settings.sentences.get(rule.id)
        naming = f'give your sentence as "{rule.id}" under [sentences] in the settings'
        fix = (
            f"restore it, or {naming}"
            if own
            else f'write "{model}"; or, if you state it in other words, {naming}'
        )
        if found is None:
            details = (("wanted", own),) if own else ()
            yield Finding("no passage states this rule", document.path, 1, fix, "unstated", details)
        elif keyword := rules.undoing_keyword(rule, text := found.sentence.text):
            message, details = f"{keyword} undoes this rule", (("text", text),)
            yield Finding(message, document.path, found.sentence.line, fix, text, details)
        else:
            yield from confirmed.require(target, document)

    judge.__doc__, judge.rule = says, rule  # type: ignore[attr-defined]
    criterion.check(slug, clause=clause, ruling="D2" if role == "workflow" else "D3")(judge)
