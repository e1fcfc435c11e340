"""Read Markdown: CommonMark through a real parser, then the dialects' additions in whatever that leaves as prose."""

from __future__ import annotations

import html
import re
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import pyromark

from kengraph.notes.dialects import Dialect
from kengraph.notes.parsed import HIDDEN, Anchor, Form, Heading, Link, Parsed
from kengraph.notes.readers import layout
from kengraph.notes.readers.addresses import link_to
from kengraph.notes.readers.block_ids import Extent, find_blocks, may_have_ids
from kengraph.notes.readers.front_matter import read_front_matter
from kengraph.notes.readers.roles import page_link, role_link
from kengraph.notes.readers.wiki import WikiSyntax

_PARSER = pyromark.Markdown(
    options=pyromark.Options.ENABLE_MATH | pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES
)
_STARTS_CHARACTER = bytes(not 0x80 <= byte < 0xC0 for byte in range(256))
_BLOCK_KINDS = {
    "Paragraph": "paragraph",
    "Heading": "heading",
    "List": "list",
    "Item": "list",
    "BlockQuote": "blockquote",
    "Table": "table",
    "CodeBlock": "code_block",
}
# What CommonMark reads as prose but is not: a quick test, the opening and the closing. It may span blank lines.
_NOT_PROSE = (
    ("$$", re.compile(r"(?m)^[ \t>]*\$\$"), re.compile(r"\$\$")),
    ("<code", re.compile(r"<code\b"), re.compile("</code>")),
    ("<pre", re.compile(r"<pre\b"), re.compile("</pre>")),
    ("<!--", re.compile("<!--"), re.compile("-->")),
    ("{/*", re.compile(r"\{/\*"), re.compile(r"\*/\}")),
    ("#+", re.compile(r"(?i)#\+BEGIN_(?:SRC|QUERY|EXAMPLE|EXPORT|COMMENT)"), re.compile(r"(?i)#\+END_\w+")),
)
_ATTRIBUTE = re.compile(r"""(?i)(?<=\s)(href|src|srcset|to|id|name) ?= ?(?:"([^"\n]*)"|'([^'\n]*)'|([\w./#-]+))""")
_HTML_HEADING_START = re.compile(r"(?i)<h[1-6]\b")
_HTML_HEADING = re.compile(r"(?is)<h([1-6])\b[^<>]{0,500}>(.{1,2000}?)</h\1>")
_SITE_PROPERTIES = frozenset({"title", "layout", "permalink", "slug", "weight", "nav_order", "sidebar_position"})
# Liquid, Hugo, mdBook and VitePress can each put another file's headings on the page.
_INCLUSION = re.compile(r"\{%-? *include|\{\{[<%]|\{\{ ?#(?:rustdoc_)?include|<!-- ?@include:")
_CUSTOM_SLUG = re.compile(r"\{(?::|/\*)? ?(?:[^{}#]* )?#([^\s{}]+)[^{}]*\}$")
_TOCTREE_ENTRY = re.compile(r"(?m)^[ \t]*(?!\w+: )([^\s:`~-].*)")
_ROLE = re.compile(r"\{([\w:+-]+)\}$")


def read_markdown(text: str, dialect: Dialect) -> Parsed:
    front = read_front_matter(text)
    head, body = text[: front.end], text[front.end :]
    parsed = Parsed(text, properties=front.properties, problem=front.problem)
    if not dialect.has_indented_code:
        body, lost_columns = layout.flattened(body, dialect.has_jsx)
        parsed.lost_columns = {line + head.count("\n"): lost for line, lost in lost_columns.items()}
    elif dialect.has_admonitions:
        body = layout.with_admonitions_as_lists(body)
    parsed.text = head + body
    reader = _CommonMark(parsed, front.end)
    reader.read(body)
    parsed.has_site_syntax |= not _SITE_PROPERTIES.isdisjoint(front.properties)
    prose = WikiSyntax(parsed, dialect, reader.defined).read(front.end)
    if reader.extents:
        parsed.blocks += find_blocks(parsed, prose, reader.extents)
    return parsed


class _CommonMark:
    def __init__(self, parsed: Parsed, start: int) -> None:
        self._parsed = parsed
        self._text = parsed.text
        self._start = start
        self._html: list[tuple[int, int]] = []
        self._words: list[str] | None = None  # of the heading being read
        self._rendered_words: list[str] = []  # the same, without the alt text of images
        self._open_images = 0
        self._open_links: list[tuple[int, int, str, bool, list[str]]] = []
        self._link_extents: list[tuple[int, int]] = []
        self.defined: dict[int, str] = {}  # by its offset, the address that a definition gives a wikilink
        self.extents: list[Extent] = []

    def read(self, body: str) -> None:
        # The parser counts bytes.
        offsets: Sequence[int] = (
            range(self._start, len(self._text) + 1)
            if body.isascii()
            else list(accumulate(body.encode().translate(_STARTS_CHARACTER), initial=self._start))
        )
        wants_extents = may_have_ids(body)
        events: Any = _PARSER.events_with_range(body)
        for event, extent in events:
            if type(event) is str:
                self._collect(" ", is_rendered=False)
            elif "Text" in event:
                if self._words is not None or self._open_links:
                    self._collect(event["Text"])
            else:
                start, end = offsets[extent["start"]], offsets[extent["end"]]
                ((name, detail),) = event.items()
                if name != "Start" and name != "End":
                    self._leaf(name, detail, start, end)
                    continue
                tag, detail = (detail, None) if type(detail) is str else next(iter(detail.items()))
                if name == "End":
                    self._close(tag, detail, start, end)
                elif tag in _BLOCK_KINDS and wants_extents:
                    self.extents.append(Extent(start, end, _BLOCK_KINDS[tag]))
                if name == "Start":
                    self._open(tag, detail, start, end)
        self._find_inclusions()
        self._hide_non_prose()
        for start, end in self._html:
            self._read_attributes(start, end)
            self._read_html_headings(start, end)
        self._parsed.hidden += self._html + self._link_extents

    def _collect(self, text: str, is_rendered: bool = True) -> None:
        if self._words is not None:
            self._words.append(text)
            if is_rendered and not self._open_images:
                self._rendered_words.append(text)
        if self._open_links:
            self._open_links[-1][-1].append(text)

    def _leaf(self, name: str, content: Any, start: int, end: int) -> None:
        if name in ("Html", "InlineHtml"):
            self._html.append((start, end))
        elif name in ("Code", "InlineMath", "DisplayMath"):
            self._parsed.hidden.append((start, end))
            self._collect(content)
            if name == "Code":
                role = _ROLE.search(self._text, max(0, start - 40), start) if self._text[start - 1] == "}" else None
                link = role_link(role[1], content, start) if role else Link(start, Form.SPAN, content)
                self._parsed.links += [link] if link else []
                self._parsed.has_site_syntax |= bool(role and link and link.form == Form.PATH)

    def _open(self, tag: str, detail: Any, start: int, end: int) -> None:
        if tag == "Heading":
            self._words, self._rendered_words = [], []
        elif tag == "CodeBlock":
            self._parsed.hide_verbatim(start, end)
            if detail == {"Fenced": "{toctree}"}:  # MyST's spelling of the directive
                self._parsed.has_site_syntax = True
                for entry in _TOCTREE_ENTRY.finditer(self._text, start + 1, end):
                    self._parsed.links += filter(None, [page_link(entry[1], entry.start(1))])
        elif tag in ("Link", "Image"):
            if tag == "Image":
                self._open_images += 1
            address = "mailto:" if detail["link_type"] == "Email" else detail["dest_url"]
            self._open_links.append((start, end, address, detail["link_type"] == "Shortcut", []))

    def _close(self, tag: str, detail: Any, start: int, end: int) -> None:
        if tag == "Heading":
            self._add_heading(int(detail[1]), "".join(self._words or ()), start, end)
            self._words = None
        elif tag in ("Link", "Image"):
            if tag == "Image":
                self._open_images -= 1
            self._add_link(tag == "Image")

    def _add_heading(self, level: int, words: str, start: int, end: int) -> None:
        title = words.strip()
        chosen = _CUSTOM_SLUG.search(title) if title.endswith("}") else None
        title = title[: chosen.start()].rstrip() if chosen else title
        line = self._text[start:end]
        at = end - len(line[level:].lstrip(" \t")) if line.startswith("#" * level + " ") else start
        title = title.replace("[[", "").replace("]]", "")
        self._parsed.headings.append(Heading(start, at, level, title, chosen[1] if chosen else ""))
        self._parsed.rendered_headings.append((start, "".join(self._rendered_words)))
        self._parsed.has_site_syntax |= bool(chosen)

    def _add_link(self, is_image: bool) -> None:
        start, end, address, is_shortcut, words = self._open_links.pop()
        text, label = self._text, "".join(words).strip()
        if is_shortcut and text[start - 1 : start] == "[" and text[end : end + 1] == "]":
            self.defined[start - 1] = address
            return
        if label.startswith("[") and label.endswith("]") and not re.search("[./#]", address):
            return  # `[[note]](an aside)`
        if address.startswith("[[") and address.endswith("]]"):
            link: Link | None = Link(start, Form.NAME, address[2:-2], label=label)
        else:
            link = link_to(address, start, label, is_image)
        self._link_extents.append((start, end))
        self._parsed.links += [link] if link else []

    def _find_inclusions(self) -> None:
        if _INCLUSION.search(self._text) and _INCLUSION.search(self._parsed.prose()):
            self._parsed.has_site_syntax = self._parsed.has_generated_anchors = True

    def _hide_non_prose(self) -> None:
        parsed, found = self._parsed, len(self._parsed.hidden)
        for sign, opening, closing in _NOT_PROSE:
            if sign in self._text:
                visible, position = parsed.prose(), self._start
                while (opened := opening.search(visible, position)) and (
                    closed := closing.search(visible, opened.end())
                ):
                    position = closed.end()
                    parsed.hide_verbatim(opened.start(), position)
        if newly_hidden := parsed.hidden[found:]:
            visible = Parsed(self._text, hidden=newly_hidden).prose()
            parsed.links = [link for link in parsed.links if visible[link.at] != HIDDEN]
            parsed.headings = [heading for heading in parsed.headings if visible[heading.start] != HIDDEN]
            parsed.rendered_headings = [(at, text) for at, text in parsed.rendered_headings if visible[at] != HIDDEN]
            self._text = visible

    def _read_attributes(self, start: int, end: int) -> None:
        for attribute in _ATTRIBUTE.finditer(self._text, start, end):
            name, value = attribute[1].lower(), attribute[2] or attribute[3] or attribute[4] or ""
            if name in ("id", "name"):
                self._parsed.anchors.append(Anchor(attribute.start(), value))
            elif link := link_to(
                value.partition(" ")[0] if name == "srcset" else value, attribute.start(1), "", "src" in name
            ):
                self._parsed.links.append(link)

    def _read_html_headings(self, start: int, end: int) -> None:
        """The parser gives HTML line by line, and a heading may end on a later one."""
        for opening in _HTML_HEADING_START.finditer(self._text, start, end):
            if heading := _HTML_HEADING.match(self._text, opening.start()):
                text = html.unescape(re.sub("<[^<>]*>", "", heading[2]))
                self._parsed.anchors.append(Anchor(heading.start(), text, is_title=True))
                self._parsed.rendered_headings.append((heading.start(), text))
