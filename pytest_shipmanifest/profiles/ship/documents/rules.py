"""Finding the passage in which a document states one of the contract's rules.

The search is loose on purpose. The lock and the person who confirms are the real check.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pytest_shipmanifest.errors import SetupError, unknown
from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.profiles.api import profile_named
from pytest_shipmanifest.profiles.ship.documents import passages
from pytest_shipmanifest.profiles.ship.documents.passages import Passage, Sentence

SECTION_CHECK = "ac3/workflow-has-resume-semantics"

_NEAR = 600  # characters
# "MUST NOT go on until" and "MAY go on only if" are both firm.
_CONDITION = re.compile(r"(?i)\b(until|unless|without|except|only|instead|rather|but|before)\b")


@dataclass(frozen=True)
class Rule:
    """A passage may state the rule if it has `action` and each of `terms`.

    Each of those lists alternatives between bars. They match at the start of a word, in any case.
    """

    id: str
    model: str  # a sentence that states it
    action: str  # what the rule says to do or, with `forbids`, not to do
    terms: Sequence[str]
    role: str = "workflow"
    forbids: bool = False


class Statement(NamedTuple):
    passage: Passage
    sentence: Sentence  # the one that is most like the rule's model

    @property
    def text(self) -> str:
        """The sentence's own paragraph, item or row, and the one that introduces it."""
        shown = (self.passage.sentences[0].block, self.sentence.block)
        return " ".join(each.text for each in self.passage.sentences if each.block in shown)


def every_rule() -> dict[str, Rule]:
    """By the id of its check. The criteria's modules declare them."""
    checks = (check for criterion in profile_named("ship").criteria for check in criterion.checks)
    return {check.id: rule for check in checks if (rule := getattr(check.judge, "rule", None))}


def section_title(target: Target) -> str:
    return target.settings.sentences.get(SECTION_CHECK, "").lstrip("# ") or "Resume semantics"


def validate_settings(target: Target) -> None:
    """Raises `SetupError` for a key under `[sentences]` that names no check of a sentence."""
    known = [SECTION_CHECK, *every_rule()]
    for key in target.settings.sentences:
        if key not in known:
            raise SetupError(f"{target.settings.source}: sentences: {unknown('key', key, known)}")


def find(target: Target, rule: Rule, document: str) -> Statement | None:
    """Raises `Unreadable`."""
    own = target.settings.sentences.get(rule.id)
    title = r"[\W_]+".join(passages.words(section_title(target)).split())
    needed = [terms.replace("{title}", title) for terms in (rule.action, *rule.terms)]
    wanted = passages.words(own or rule.model)

    def may_state_it(passage: Passage) -> bool:
        if own:
            return wanted in passages.words(passage.text)
        text, heading = passage.text, " ".join(passage.headings[-1:])
        # A long list or table touches on many things, so the terms must stand near each other.
        parts = (text[start : start + _NEAR] for start in range(0, len(text), _NEAR // 4))
        return any(all(_has(terms, f"{heading} {part}") for terms in needed) for part in parts)

    def likeness(statement: Statement) -> tuple[int, float]:
        said, model = set(passages.words(statement.sentence.text).split()), set(wanted.split())
        found = 0 if own else sum(_has(terms, statement.sentence.text) for terms in needed)
        return found, len(said & model) / len(said | model)

    candidates = filter(may_state_it, passages.of(document))
    statements = (Statement(each, sentence) for each in candidates for sentence in each.sentences)
    return max(statements, key=likeness, default=None)


def undoing_keyword(rule: Rule, sentence: str) -> str | None:
    """The MAY, SHOULD or flipped MUST NOT that plainly governs the rule's action."""
    flipped = "MUST(?! NOT)(?= be)" if rule.forbids else "MUST NOT"
    governs = rf"\b(MAY|SHOULD|{flipped})( (?!MUST)[\w'-]+){{0,10}}? \W*(?i:{rule.action})"
    found = re.search(governs, sentence)
    if found is None or _CONDITION.search(sentence, found.start()):
        return None
    # A sentence that lacks one of the terms may be about something else.
    return found[1] if all(_has(terms, sentence) for terms in rule.terms) else None


def _has(terms: str, text: str) -> bool:
    return bool(re.search(rf"(?i)(?<![^\W_])(?:{terms})", text))
