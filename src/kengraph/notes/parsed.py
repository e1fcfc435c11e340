"""What the reader of any format finds in one note. Positions are offsets, in characters, into `Parsed.text`."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Final, NamedTuple

HIDDEN: Final = "\0"
# These need limits, as each link repeats the id of its section or block, and each block the text of those inside it.
MAX_NAME: Final = 300  # characters of a heading, a block's id, or a name of code
MAX_TARGET: Final = 2_000  # characters of any other link's target
MAX_NESTING: Final = 100  # of blocks; a list and its item are two
_NO_LINE_END = re.compile(".")


class Form:
    """How a link names its target."""

    PATH: Final = 0  # `[text](../a.md#part)`: from the note's folder, or from a root if it starts with a slash
    NAME: Final = 1  # `[[a#part]]`: a note's name, title or alias, or the end of its path
    BLOCK: Final = 2  # `((id))`: an id that any note may declare
    LABEL: Final = 3  # :ref:`label`: a label that any note of the vault may declare
    TAG: Final = 4
    CODE: Final = 5  # a dotted name that the markup itself says is code, as in :func:`a.b`
    SPAN: Final = 6  # any text in backticks


def edge_kind(form: int, anchor: str, is_embed: bool) -> str:
    if form == Form.TAG:
        return "tag"
    return "embed" if is_embed else "block_ref" if form == Form.BLOCK or anchor.startswith("^") else "doc_link"


class Link(NamedTuple):
    at: int
    form: int
    target: str  # decoded. Empty for the note itself.
    anchor: str = ""  # a heading, `^block`, `L10` for a line, or `::name` for a definition in a source file
    label: str = ""  # the text shown, if it is not the target
    is_embed: bool = False
    scopes: tuple[str, ...] = ()  # for code: the dotted names under which to try the target first, innermost first
    is_optional: bool = False  # it may well lead outside the project, so it leaves no placeholder if unresolved


class Heading(NamedTuple):
    start: int  # of its first line, such as an overline
    at: int  # of its text
    level: int
    title: str  # without markup
    slug: str = ""  # if the writer chose one


class Block(NamedTuple):
    """A block that has an id."""

    start: int
    end: int
    kind: str  # a node kind; `heading` and `document` give the id to the node that is already there
    id: str
    is_global: bool  # otherwise the id is valid only within its note


class Anchor(NamedTuple):
    """A named position in a note. A link to it leads to the section that contains it."""

    at: int
    name: str
    is_global: bool = False  # a label, which Form.LABEL can reach from any note
    is_title: bool = False  # the name is the text of an HTML heading, not an id


@dataclass
class Parsed:
    text: str  # line for line the note's text, though a line may have lost its start
    hidden: list[tuple[int, int]] = field(default_factory=list)  # what is not prose: code, math, comments, links, tags
    verbatim: list[tuple[int, int]] = field(default_factory=list)  # the code blocks and comments among them
    lost_columns: dict[int, int] = field(default_factory=dict)  # by line, from 1
    properties: dict[str, Any] = field(default_factory=dict)  # front matter, with keys in lower case
    headings: list[Heading] = field(default_factory=list)  # in order
    rendered_headings: list[tuple[int, str]] = field(default_factory=list)  # the text of each, HTML ones too
    blocks: list[Block] = field(default_factory=list)
    anchors: list[Anchor] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    has_generated_anchors: bool = False  # its page has anchors that its text does not show
    has_site_syntax: bool = False  # it has markup that means something to a site's generator and nothing to GitHub
    problem: tuple[int, str] | None = None  # a line, and a message with the cause and the fix

    def hide_verbatim(self, start: int, end: int) -> None:
        self.hidden.append((start, end))
        self.verbatim.append((start, end))

    def blanked(self, extents: list[tuple[int, int]]) -> str:
        """Return the text with some extents replaced by spaces. Line breaks are kept."""
        return self._replaced(extents, lambda start, end: _NO_LINE_END.sub(" ", self.text[start:end]))

    def prose(self) -> str:
        """Return the text with HIDDEN in place of everything that is hidden so far."""
        return self._replaced(self.hidden, lambda start, end: HIDDEN * (end - start))

    def _replaced(self, extents: list[tuple[int, int]], filler: Callable[[int, int], str]) -> str:
        text, parts, position = self.text, [], 0
        for start, end in sorted(extents):
            if end > position:
                parts += [text[position:start], filler(max(start, position), end)]
                position = end
        return "".join(parts) + text[position:]
