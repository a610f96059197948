"""Holding a document to a sentence that the team names under `[sentences]`."""

import re
from collections.abc import Iterator

from pytest_shipmanifest.findings import Finding
from pytest_shipmanifest.profiles.ship.documents.loading import Document, Section
from pytest_shipmanifest.readers import inline
from pytest_shipmanifest.readers.prose import Sentence, wording


def held_to(document: Document, own: str, section: Section | None) -> Iterator[Finding]:
    sentences = [
        sentence
        for sentence in document.prose.sentences
        if section is None or section.holds(sentence.headings)
    ]
    if matching(sentences, own):
        return
    wanted = set(wording(own))
    nearest = max(sentences, key=lambda each: len(wanted & set(wording(each.text))), default=None)
    line, details = 1, [("wanted", own)]
    if nearest and len(wanted & set(wording(nearest.text))) * 2 >= len(wanted):
        line = nearest.line
        details.append(("nearest", nearest.text))
    where = f'the "{section.title}" section' if section else "the document"
    message = f"{where} lacks the sentence that the settings name"
    fix = "restore it, or give the whole new sentence under [sentences]"
    yield Finding(message, document.path, line, fix, "unstated", tuple(details))


def matching(sentences: list[Sentence], own: str) -> list[Sentence]:
    """The run of sentences that reads as `own`. Only whole ones count: an added "not" must show."""
    wanted = wording(inline.visible([own])[0])
    for start, first in enumerate(sentences):
        after_label = re.split(r"[:|] ", first.text, maxsplit=1)[-1]
        for said in dict.fromkeys((wording(first.text), wording(after_label))):
            end = start + 1
            while said and said != wanted and said == wanted[: len(said)] and end < len(sentences):
                said, end = said + wording(sentences[end].text), end + 1
            if said and said == wanted:
                return sentences[start:end]
    return []
