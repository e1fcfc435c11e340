"""Find the status that a decision record states, and reduce it to a short phrase in lower case."""

from __future__ import annotations

import re

from kengraph.model.text import shortened
from kengraph.notes.parsed import Parsed
from kengraph.notes.readers.front_matter import strings

SUPERSEDED = "superseded"
# `check` and search compare a status with these, so whatever follows one of them is dropped.
_FINAL = (SUPERSEDED, "deprecated", "rejected")
_USUAL = (*_FINAL, "proposed", "accepted")
_MAX_STATED = 2_000  # characters that are read
_MAX_LENGTH = 60
_MAX_WORDS = 4  # more than these make a sentence

_STATUS_LINE = re.compile(r"(?im)^[-*|#> :]*status[*:| ]*[:|][* ]*(\S.*)")
_WITHDRAWN = re.compile(r"~~[^~\n]+~~|\[ \].*")  # struck out, or an option that is not ticked
_MARKUP = re.compile(r"(?i)\[x\]|<[^<>\n]*>|:\w+:|[*`]|\b_+|_+\b")
_IS_SUPERSEDED = re.compile(r"(?<!partially )(?<!partly )(?<!not )(?<!be )super[sc]eded(?! in part)")
_WORD = r"[^\s\d!-@\[-^`{-\xbf\u2000-\u2bff\u3000-\u303f\ufe0f\uff01-\uff20\U0001f000-\U0001faff]++"
_PHRASE = re.compile(rf"(?<!\d){_WORD}(?!\d)(?:[-' \u2019]{_WORD}(?!\d))*")
_CIRCUMSTANCES = re.compile(  # when, why and by whom
    r"(?<=ed) (?:on(?! hold)|by|at|as of|since|because|due|after|from|in$"
    r"|(?:in )?(?:jan|feb|mar|apr|may|june?|july?|aug|sep|oct|nov|dec)(?:[a-z]*(?:ary|ch|il|ust|ber))?)\b.*"
)


def stated_status(parsed: Parsed, text: str) -> str:
    """Find the status in front matter, a list item (MADR) or a section (Nygard). `text` has no code blocks."""
    if in_properties := strings(parsed.properties, "status"):
        return in_properties[0]
    ends = [heading.start for heading in parsed.headings[1:]] + [len(text)]
    for heading, end in zip(parsed.headings, ends, strict=False):
        if heading.title.lower().rstrip(":") == "status":
            return text[heading.at : end].partition("\n")[2].strip()
    line = _STATUS_LINE.search(text)
    return line[1] if line else ""


def reduced(stated: str) -> str:
    """Shorten a status: `**On hold** (since May)` gives `on hold`, and `Accepted by the board` gives `accepted`."""
    stated = _MARKUP.sub("", _WITHDRAWN.sub("", stated[:_MAX_STATED])).lower()
    if _IS_SUPERSEDED.search(stated):  # tools add this below the earlier status
        return SUPERSEDED
    phrase = _PHRASE.search(stated.replace("superseded in part", "partially superseded"))
    status = _CIRCUMSTANCES.sub("", phrase[0]) if phrase else ""
    words = status.split()
    if words and (words[0] in _FINAL or (words[0] in _USUAL and len(words) > _MAX_WORDS)):
        return words[0]
    return shortened(status, _MAX_LENGTH)
