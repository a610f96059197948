"""Whether a clause surely reverses its rule, or makes it optional. In doubt, it does neither."""

import re
from typing import Literal

from pytest_shipmanifest.profiles.ship.documents.clauses import Clause, has, pattern
from pytest_shipmanifest.profiles.ship.documents.rules import LIST_REACH, Rule

Fault = Literal["reversed", "made optional"]

# A "may" or a "not" surely governs the action if only these words stand between them.
_UP_TO_THE_ACTION = (
    r"( (be|ever|also|then|first|to|need to|have to|\w+ly))*"
    r"( (mak|mark|flag|go|us|writ|sav|put|treat|regard|consider|order|sort|rank|tak|pick|choos|"
    r"select|rout|hand|send|refer|set|direct|stag|atomic|two|follow|have a)\w*"
    r"( (?!(so|but|if|when|until|must|which) |and (?!all|any|every|the ones))[^\s,;:|]+){0,10})?"
    r"( the| an?)? \W*(\w+[._])?$"
)
_OPTIONAL = re.compile(
    rf"(\b(may|optionally|ideally,?|need not)|\w should( not)?){_UP_TO_THE_ACTION}"
)
_NEGATED = re.compile(rf"(\b(not|never)|(^|[,;:|] )no){_UP_TO_THE_ACTION}")
_CALLED_OPTIONAL = re.compile(r"\b(is|are) (optional|recommended|not required)\W*$|^\W*optional:")
# "May go on only if", "never pass without" and "do not keep it, but" are all firm.
_TURNS = r"(until|unless|without|except|only|instead|rather|but|before you|none)\b"
_NEGATIVE = r"(not?|never|nothing|nobody|none|neither|nor|only|merely|just)\b|forbid|prohibit"
_DISAPPROVAL = "error|mistake|wrong|avoid|bad|viola|anti|pitfall|myth"
_TAKEN_AS_APPROVAL = (
    r"(^|\w+ ?[:|,.\]] |(may|must|can|shall|should|i|you|requested_at|it|and) (be )?)"
    r"(treat|count|take|accept|regard|constru|consider|read|serve|interpret)\w* (\S+ ){0,6}as "
    r"(an? |the )?(\w+ )?(approv|consent|sign)|"
    r"(is|means|implies|proves|constitutes|substitutes for) (an? |the )?approval"
)


def fault(rule: Rule, clause: Clause, following: str) -> Fault | None:
    """Of a clause that has the rule's action. `following` is the text just after it."""
    if rule.forbids:
        return _fault_of_a_ban(clause, following)
    text = clause.text
    if has(rule.contradiction, f"{text} {following}" if rule.reach >= LIST_REACH else text):
        return "reversed"
    if re.search(r"\b(may|should|not):$", clause.leads):
        text = f"{clause.leads[:-1]} {text}"
    first = pattern(rule.action).search(text)
    if (
        first is None
        or first[0] in ("find", "see")
        or has(_TURNS, text[first.start() :])
        or has("only", text[: first.start()])
    ):
        return None
    before, after = text[: first.start()], text[first.start() :]
    next_part = re.split(r"[,:|]| - | and ", after, maxsplit=1)[1:]
    is_restated = any(has(rule.action, part) for part in next_part)
    if _OPTIONAL.search(before) or _CALLED_OPTIONAL.search(text):
        return None if is_restated and has("must|shall", after) else "made optional"
    return "reversed" if _NEGATED.search(before) and not is_restated else None


def says_the_opposite(rule: Rule, clause: Clause) -> bool:
    found = pattern(rule.opposite).search(clause.text) if rule.opposite else None
    before = f"{clause.leads} {clause.text[: found.start()]}" if found else ""
    return bool(found) and not (has(_NEGATIVE, before) or has(_TURNS, clause.text))


def _fault_of_a_ban(clause: Clause, following: str) -> Fault | None:
    text = clause.text
    if has(r"should (not|never) ", text) and not has("must|is not|is no", f"{text} {following}"):
        return "made optional"
    setting = f"{clause.heading} {clause.leads} {clause.question} {text}"
    is_allowed = has(_TAKEN_AS_APPROVAL, text) and not has(f"{_NEGATIVE}|{_DISAPPROVAL}", setting)
    is_affirmed = has(_TAKEN_AS_APPROVAL, clause.question) and clause.answer.startswith("yes")
    return "reversed" if is_allowed or is_affirmed else None
