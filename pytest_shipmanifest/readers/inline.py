"""Inline Markdown as a reader sees it: no markup, no comments and nothing struck through.

markdown-it's inline parser would cost more than all the checks together, and forgets lines.
"""

import html
import re
from collections.abc import Sequence

_BETWEEN_BLOCKS = "\0"  # the parser lets none through
_MARKUP = re.compile(
    r"""(?isx) (?=[`<~\\!\[*_&])
    (?: ``(?P<quoted>[^\0]{1,500}?)`` | `(?P<code>[^`\0]*)`
      | (?P<hidden> <!--.*?(?:-->|(?P<unclosed>\Z)) | ~~(?=\S)[^\0]*?~~
                  | <(?P<tag>del|s|strike)>.*?(?:</(?P=tag)>|(?P<untagged>\Z)) )
      | \\(?P<escaped>[^\w\0])
      | !?\[(?P<label>[^\[\]\0]*)\](?:\((?P<target>[^()\0]*)\)|\[[\w -]*\])
      | </?(?:a|b|i|u|p|br|em|strong|code|kbd|mark|span|div|details|summary|[uo]l|li|t[rdh])
          (?:\ [^<>\0]*)?/?>
      | (?P<entity>&\#?\w{1,10};)
      | \*+ | (?<!\w)_+ | (?<!_)_++(?!\w) )"""
)
_TYPOGRAPHY = {
    "\u2018\u2019": "'",
    "\u201c\u201d": '"',
    "\u2010\u2011\u2013": "-",
    "\u2014": " - ",
    "\u2192\u21d2": " -> ",
    "\u2026": "...",
    "\u2260": "!=",
    "\u00ad\u200b\ufeff": "",
}


def visible(blocks: Sequence[str]) -> list[str]:
    """Each block's text, with its line breaks. A comment may run on from one block to the next."""
    text = _MARKUP.sub(_shown, _BETWEEN_BLOCKS.join(blocks))
    for characters, plain in _TYPOGRAPHY.items():
        for character in characters:
            text = text.replace(character, plain)
    return text.split(_BETWEEN_BLOCKS) if blocks else []


def _shown(markup: re.Match[str]) -> str:
    if markup["unclosed"] is not None or markup["untagged"] is not None:
        return markup[0]
    if markup["label"] is not None:
        section = (markup["target"] or "").partition("#")[2]
        return _MARKUP.sub(_shown, markup["label"]) + (f" (#{section})" if section else "")
    if markup["entity"]:
        return html.unescape(markup["entity"])
    if kept := markup["quoted"] or markup["code"] or markup["escaped"]:
        return kept
    breaks = "".join(c for c in markup[0] if c in ("\n", _BETWEEN_BLOCKS))
    return breaks or " " * markup[0].startswith(("<br", "<li", "<td"))
