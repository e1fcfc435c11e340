"""Read an Org page as Logseq does. A headline is a block of the outline, and a section only if it says so."""

from __future__ import annotations

import re
from bisect import bisect_right

from kengraph.model import paths
from kengraph.notes.dialects import Dialect
from kengraph.notes.parsed import Block, Form, Heading, Link, Parsed
from kengraph.notes.readers.addresses import link_to
from kengraph.notes.readers.wiki import WikiSyntax, property_values
from kengraph.notes.suffixes import ORG, suffix_of

_VERBATIM_START = re.compile(r"(?im)^[ \t*]*#\+BEGIN_(SRC|QUERY|EXAMPLE|EXPORT|COMMENT)\b|^[ \t*]*\$\$")
_VERBATIM_LINE = re.compile(r"(?m)^[ \t]*[:#] .*")  # of fixed width, or a comment
_HEADLINE = re.compile(r"(?m)^(\*+)(?:[ \t]+|$)(.*)")
_HEADLINE_TAGS = re.compile(r"(?<=\s):((?:[\w@#%/-]++:)++)[ \t]*$")
_DRAWER = re.compile(
    r"(?im)^[ \t]*:(?:PROPERTIES|LOGBOOK):[ \t]*\n"
    r"(?:[ \t]*(?:(?::(?!END:|PROPERTIES:|LOGBOOK:)|CLOCK:|[-*] State).*)?\n)*+[ \t]*:END:"
)
_PROPERTY = re.compile(r"(?m)^[ \t]*:([\w.-]+):[ \t]+(\S.*)")
_KEYWORD = re.compile(r"(?m)^[ \t]*#\+([\w.-]+):[ \t]*(.*)")
_CODE = re.compile(r"""(?<![^\s({'"*/-])([~=])([^\s\0](?:[^\n\0]{0,500}?[^\s\0])??)\1(?![^\s.,;:!?'")}\[*/-])""")
_LINK = re.compile(r"\[\[([^\[\]\n\0]++)\](?:\[([^\[\]\n]++)\])?\]")
_BLOCK_ADDRESS = re.compile(r"id:([\w-]+)|\(\(([\w-]+)\)\)")
# A page's name can hold a colon too, so only these count as schemes without `//`.
_EXTERNAL = re.compile(r"[\w+.-]+://|(?:mailto|tel|doi|info|help|man|shell|elisp|attachment):|(?:file:)?[~/]|[*#]")
_IMAGES = frozenset({".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".bmp"})
_TAG_KEYS = ("tags", "filetags", "roam_tags")
_ALIAS_KEYS = ("alias", "aliases", "roam_alias", "roam_aliases")
_ID_KEYS = ("id", "custom_id")


def read_org(text: str, dialect: Dialect) -> Parsed:
    parsed = Parsed(text)
    _hide_verbatim(parsed)
    prose = parsed.prose()
    outline = _Outline(parsed, prose)
    drawers = [drawer.span() for drawer in _DRAWER.finditer(prose)]
    for found in _KEYWORD.finditer(prose):
        outline.add_property(found, is_keyword=True)
    for start, end in drawers:
        for found in _PROPERTY.finditer(prose, start, end):
            outline.add_property(found, is_keyword=False)
    outline.finish()
    _read_code(parsed)
    _read_links(parsed)
    WikiSyntax(parsed, dialect, {}).read(0)
    parsed.hidden += drawers
    # A block's label and fingerprint come from this text, and Logseq rewrites a drawer with each edit.
    parsed.text = parsed.blanked(drawers + outline.stars)
    return parsed


def _hide_verbatim(parsed: Parsed) -> None:
    text, position = parsed.text, 0
    while opened := _VERBATIM_START.search(text, position):
        closing = re.compile(rf"(?i)#\+END_{opened[1]}" if opened[1] else r"\$\$")
        if not (closed := closing.search(text, opened.end())):
            break
        position = closed.end()
        parsed.hide_verbatim(opened.end() - len(opened[0].lstrip(" \t*")), position)
    for line in _VERBATIM_LINE.finditer(parsed.prose()):
        parsed.hide_verbatim(*line.span())


class _Outline:
    """Gives each property to the headline above it, or else to the page."""

    def __init__(self, parsed: Parsed, prose: str) -> None:
        self._parsed = parsed
        self._headlines = list(_HEADLINE.finditer(prose))
        self._starts = [headline.start() for headline in self._headlines]
        self._properties: list[dict[str, str]] = [{} for _ in self._headlines]
        self.stars = [headline.span(1) for headline in self._headlines]

    def add_property(self, found: re.Match[str], is_keyword: bool) -> None:
        parsed, key, value = self._parsed, found[1].lower(), found[2].strip()
        index = bisect_right(self._starts, found.start()) - 1
        # Any other value may hold links.
        is_consumed = key in (*_TAG_KEYS, *_ALIAS_KEYS, "title")
        parsed.hidden.append((found.start(), found.end() if is_consumed else found.start(2)))
        if key in _TAG_KEYS:
            self._add_tags(value, found.start(2), key != "tags" or value.startswith(":"))
        elif index >= 0 and not (is_keyword and is_consumed):
            self._properties[index][key] = value
        elif key in _ALIAS_KEYS:
            quoted = re.findall(r'"([^"]+)"|(\S+)', value) if key.startswith("roam") else []
            aliases = ["".join(alias) for alias in quoted] or list(property_values(value).values())
            parsed.properties.setdefault("alias", []).extend(aliases)
        else:
            parsed.properties.setdefault(key, value)

    def _add_tags(self, text: str, at: int, are_words: bool) -> None:
        """Add tags. Org's own are single words between colons or spaces, and Logseq's are separated by commas."""
        words = re.finditer(r"[^\s:,#\[\]]+", text)
        tags = {word.start(): word[0] for word in words} if are_words else property_values(text)
        self._parsed.links += [Link(at + offset, Form.TAG, tag) for offset, tag in tags.items()]

    def finish(self) -> None:
        parsed, ends = self._parsed, [*self._starts[1:], len(self._parsed.text)]
        for headline, end, properties in zip(self._headlines, ends, self._properties, strict=False):
            title = headline[2]
            if tags := _HEADLINE_TAGS.search(title):
                self._add_tags(tags[1], headline.start(2) + tags.start(1), are_words=True)
                parsed.hidden.append((headline.start(2) + tags.start(), headline.end()))
                title = title[: tags.start()]
            level = properties.get("heading", "false")
            if level != "false":
                depth = int(level) if level in set("123456") else min(len(headline[1]), 6)
                title = _LINK.sub(lambda link: link[2] or link[1], title).strip()
                parsed.headings.append(Heading(headline.start(), headline.start(2), depth, title))
            kind = "list" if level == "false" else "heading"
            parsed.blocks += [
                Block(headline.start(), end, kind, properties[k], True) for k in _ID_KEYS if k in properties
            ]


def _read_code(parsed: Parsed) -> None:
    for code in _CODE.finditer(parsed.prose()):
        parsed.hidden.append(code.span())
        parsed.links.append(Link(code.start(), Form.SPAN, code[2]))


def _read_links(parsed: Parsed) -> None:
    """Read every link but a bare `[[page]]`, which is read as in Markdown."""
    for found in _LINK.finditer(parsed.prose()):
        at, address = found.start(), found[1].strip()
        label = parsed.text[found.start(2) : found.end(2)]
        if block := _BLOCK_ADDRESS.fullmatch(address):
            link: Link | None = Link(at, Form.BLOCK, block[1] or block[2], label=label)
        elif _EXTERNAL.match(address):
            link = None
        elif address.startswith(("file:", "./", "../")):
            link = _file_link(address.removeprefix("file:").partition("::")[0], at, label)
        elif label:
            link = Link(at, Form.NAME, address, label=label)
        else:
            continue
        parsed.hidden.append(found.span())
        parsed.links += [link] if link else []


def _file_link(path: str, at: int, label: str) -> Link | None:
    if suffix_of(path) == ORG:  # Logseq can write any page reference this way, even if it has no file yet
        return Link(at, Form.NAME, paths.without_suffix(paths.base_name(path)), label=label)
    return link_to(path, at, label, is_embed=suffix_of(path) in _IMAGES)
