"""Sentences that call the manifest the record of truth."""

import re
from collections.abc import Iterator
from itertools import pairwise

from pytest_shipmanifest.findings import Finding, Findings, Target
from pytest_shipmanifest.profiles.ship.documents import confirming, loading

_TRUTH = r"(?:the|our|a) (?:\w+ ){0,2}(?:(?:record|source) of truth|system of record)"
_IS = r"(?:is|are|remains?|becomes?|(?:must|shall) be|serves? as)"
_CLAIM = re.compile(
    rf"(?i)(?:^|[,;:] |\b(?:and|but|so) )(?:(?:the|a|each|this) )?(?:[\w'-]+ )?manifests?"
    rf"(?:, not [^,]{{1,60}},)? {_IS} {_TRUTH}|{_TRUTH} is the manifest\b(?!')"
)
_CLAIM_OF_IT = re.compile(rf"(?i)it {_IS} {_TRUTH}")
_ENDS_WITH_THE_MANIFEST = re.compile(r"(?i)\bmanifest\W*$|^the manifest\b")


def misplaced(target: Target) -> Findings:
    for role in loading.paths(target):
        if role != loading.POINTER:
            yield from confirming.judged(target, role, _claims)


def _claims(document: loading.Document) -> Iterator[Finding]:
    for previous, sentence in pairwise([*document.sentences[:1], *document.sentences]):
        text = sentence.stated
        is_of_it = _ENDS_WITH_THE_MANIFEST.search(previous.stated)
        if " of " in text and (_CLAIM.search(text) or (is_of_it and _CLAIM_OF_IT.match(text))):
            message = "this calls the manifest the record of truth"
            fix = "say that the manifest is a cache, and the task's frontmatter the record"
            yield Finding(message, document.path, sentence.line, fix, text, (("text", text),))
