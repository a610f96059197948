"""Telling a sentence that lays something down from plain narrative."""

import re
from itertools import pairwise

from pytest_shipmanifest.readers.prose import Sentence

_ACTOR = "(?:you|agents?|operators?|humans?|reviewers?|testers?|workflow|runs?|steps?|tasks?)"
_KEYWORD = re.compile(r"\b(?:MUST|SHALL|SHOULD|MAY|NEVER|ALWAYS|REQUIRED|RECOMMENDED|OPTIONAL)\b")
_EXPLICIT = re.compile(
    r"(?i)\b(?:must|shall|should)(?:n't| not)?\b"
    r"|\b(?:never|required|mandatory|forbidden|prohibited|obliged|may not|may only|has to|have to"
    r"|(?:is|are) (?:not )?(?:allowed|permitted)|(?:may|can) (?:be )?(?:skip|omit|bypass)\w*"
    r"|(?:no|only|neither) (?:\w+,? ){1,6}may)\b"
    r"|(?:^|[-,;:] )(?:do not|don't)\b"
    r"|\b(?:need not|needn't|no need to|(?:not|no longer|un) ?necessary|it is necessary)\b"
    rf"|\b{_ACTOR} (?:also |then |now )?(?:may|needs? to|(?:is|are) (?:free|expected) to)\b"
)
_IMPLIED = re.compile(
    r"(?i)\b(?:cannot|can't|needs|requires|optional|refuse[sd]?|at (?:least|most)"
    r"|(?:is|are) always|(?<!was )(?<!were )always(?! (?:\w+ed|felt|was|were|had|been)\b)"
    r"|only (?:when|if|after|once|on|by))\b"
)
_COMMAND = re.compile(
    r"(?i)(?:^|[,;:|] |\bthen )(?:add|apply|approve|ask|avoid|call|check|commit|confirm|continue"
    r"|create|delete|do|echo|ensure|escalate|find|follow|go|halt|hand|keep|leave|list|make|map|mark"
    r"|measure|merge|move|notify|pick|plan|push|read|record|redo|reject|remove|repeat|rerun|retry"
    r"|revert|review|route|run|send|set|show|skip|start|stop|take|tell|trace|treat|update|use"
    r"|verify|wait|write|archive|attach|build|bump|close|compare|deploy|document|fix|flip|get"
    r"|hash|ignore|include|install|log|mention|obtain|open|pause|print|proceed|publish|raise|rebase"
    r"|release|rename|report|request|reset|restart|resume|return|save|sign|store|submit|tag|test)"
    r" (?:the|a|an|it|them|that|this|each|every|all|any|no|your|one|for|on|in|up|down|at|to|what"
    r"|sure|and|step|\w+[./_-]\w+)\b"
)
_STEP_ROW = re.compile(r"(?i)(?:steps? )?\d{1,2}(?:\W{1,3}\d{1,2})? \| ")
_PATH = re.compile(r"/|\w\.[a-z]{1,4}\b|^--\w")


def has_keyword(text: str) -> bool:
    """One of RFC 2119's, or their like, in capitals."""
    return bool(_KEYWORD.search(text))


def is_explicit(text: str) -> bool:
    return has_keyword(text) or bool(_EXPLICIT.search(text))


def keywords(text: str) -> list[str]:
    return sorted({word.lower() for word in (*_KEYWORD.findall(text), *_EXPLICIT.findall(text))})


def is_implied(sentence: Sentence) -> bool:
    """A command, a limit, or an item under an explicit lead-in."""
    if sentence.kind == "heading":
        return False
    under_a_rule = sentence.lead is not None and is_explicit(sentence.lead.text)
    return under_a_rule or bool(_IMPLIED.search(sentence.text) or _COMMAND.search(sentence.text))


def opens_a_steps_row(sentence: Sentence) -> bool:
    """A table row that starts with a step's number says what that step does."""
    return sentence.kind == "row" and bool(_STEP_ROW.match(sentence.text))


def without_paths(text: str) -> str:
    """Less its file names, with their owners ("the task's notes.md") and options."""
    kept = [
        word
        for word, following in pairwise([*text.split(), ""])
        if not _PATH.search(following if word.endswith("'s") else word)
    ]
    return " ".join(kept)
