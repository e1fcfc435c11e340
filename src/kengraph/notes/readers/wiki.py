"""What the dialects add to Markdown's prose: wikilinks, block references, tags, properties and links to code."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from kengraph.notes.dialects import Dialect
from kengraph.notes.parsed import HIDDEN, Anchor, Form, Link, Parsed
from kengraph.notes.readers.addresses import link_to
from kengraph.notes.readers.front_matter import strings
from kengraph.notes.readers.roles import code_name

_WIKILINK = re.compile(r"\[\[(?!\[)((?:[^\[\]\n]++|\[[^\[\]\n]*+\])++)\]\]")
_BLOCK_REFERENCE = re.compile(r"""\(\(([A-Za-z0-9][\w-]*+)(?: (["'])(.{0,500}?)\2)?\)\)""")
EMBEDDING_QUERY = re.compile(r"""(?i)\s*select \* from blocks where id ?= ?['"]([\w-]+)['"][\s;]*""")
_MACRO = re.compile(r"\{\{([^{}\n]*)\}\}")
_PROPERTY = re.compile(r"(?m)^[ \t]*(?:[-*] )?(tags|alias|title|icon|type|status):: +(.*)")
_VALUE = re.compile(r"\[\[(.{1,200}?)\]\]|([^,#\s][^,]*)")
_PAGE_PROPERTIES = re.compile(r"\n*(?:- )?(?:[ \t]*[\w.-]+::.*(?:\n|$))+")
_CHOSEN_ANCHOR = re.compile(r"\{:? ?(?:[^{}#\n]* )?#([^\s{}]+)[^{}\n]*\}")
_MYST_LABEL = re.compile(r"(?m)^\(([^()\n]+)\)=[ \t]*\n+")
_API_BLOCK = re.compile(r"(?m)^[ \t]*::: ([\w.]+)[ \t]*$")
_AUTOREF = re.compile(r"\[([^\[\]\n]*)\]\[([\w.]*)\]")
_SNIPPET = re.compile(r"""--8<-- +["']([^"':\n]+)""")
_JSX_VALUE = re.compile(r"=\{[^\n]{0,500}?\}(?=[\s/>])")
_MDX_IMPORT = re.compile(r"""(?m)^import .*? from ["'](.+\.mdx?)["']""")
_RANGE = re.compile(r"^(?:\^begin|\*|>.*)(?=:#|$)|(?:,\d+)?(?::#.*)?$")  # all but the heading at which it starts
_DENDRON_VAULT = re.compile(r"dendron://[^/]*/")

# Emoji and combining marks belong to a tag, and `\w` has neither, so this lists what ends one.
_ENDS_TAG = (
    r"\s\x00-\x2c:-@\[-^`{-\xbf\u2000-\u200b\u200e-\u206f\u2e00-\u2e7f\u3000-\u3004\u3008-\u3020"
    r"\uff01-\uff0f\uff1a-\uff20\u060c\u061b\u061f\u0964"
)
_MAY_START_TAG = r"(?<![^\s*>|\u200b\u3001\u3002\uff0c\uff1a\uff1b]#)"
_CLOSED_TAG = re.compile(r"#(?<![\\&/#]#)([^\s#\0][^#\n\0]{0,99}?(?<![\s\\]))#")
_HEXADECIMAL_WORDS = "ace|add|bad|bed|bee|cab|dad|dec|fab|fad|feb|fed|fee|decade|deface|facade"
_COLOUR = re.compile(rf"(?i)(?!(?:{_HEXADECIMAL_WORDS})$)(?:[0-9a-f]{{3}}){{1,2}}|(?=.*\d)(?:[0-9a-f]{{4}}){{1,2}}")


@cache
def _tag_pattern(holds_dots: bool) -> re.Pattern[str]:
    return re.compile(rf"#{_MAY_START_TAG}([^{_ENDS_TAG}{'' if holds_dots else '.'}]+)")


def property_values(text: str) -> dict[int, str]:
    """The values in `a, [[b, c]], #d`, by their offsets."""
    return {found.start(): (found[1] or found[2]).strip() for found in _VALUE.finditer(text)}


class WikiSyntax:
    def __init__(self, parsed: Parsed, dialect: Dialect, defined: dict[int, str]) -> None:
        self._parsed = parsed
        self._dialect = dialect
        self._defined = defined
        self._prose = parsed.prose()

    def read(self, body_start: int) -> str:
        """Read the syntax, and return the body's prose as it was before tags were hidden."""
        if body_start:
            self._front_matter(body_start)
        if self._dialect.has_jsx:
            self._prose = _JSX_VALUE.sub(lambda value: HIDDEN * len(value[0]), self._prose)
        self._properties(body_start)
        self._wikilinks()
        self._block_references()
        self._anchors()
        self._links_to_code()
        self._parsed.hidden.append((0, body_start))
        prose = self._prose = self._parsed.prose()
        self._tags()
        return prose

    def _found(self, sign: str, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Yield each match and hide it. Most notes lack most syntax, which a search for `sign` tells quickly."""
        for match in pattern.finditer(self._prose) if sign in self._prose else ():
            if self._prose[match.start() - 1 : match.start()] != "\\":
                self._parsed.hidden.append(match.span())
                yield match

    def _front_matter(self, end: int) -> None:
        head = self._prose[:end]
        separators = "," if self._dialect.has_bracketed_tags else r",\s"
        at = max(0, head.lower().find("\ntag"))
        for tag in strings(self._parsed.properties, "tags", "tag", separators=separators):
            at = max(at + 1, head.find(tag, at + 1))
            self._add_tag(tag.strip("#[] "), at)
        if "#" in head:
            self._prose = re.sub(r"(?m)^[ \t]*#.*", lambda comment: HIDDEN * len(comment[0]), head) + self._prose[end:]

    def _properties(self, body_start: int) -> None:
        if not self._dialect.has_page_properties:
            return
        of_page = _PAGE_PROPERTIES.match(self._prose, body_start)
        for match in _PROPERTY.finditer(self._prose):
            key, text, at = match[1], self._parsed.text[match.start(2) : match.end()].strip(), match.start(2)
            values = property_values(text)
            if of_page and match.start() < of_page.end() and key != "tags":
                self._parsed.properties[key] = text if key == "title" else list(values.values())
            for offset, value in values.items() if key == "tags" else ():
                self._add_tag(value, at + offset)
            if key in ("tags", "alias", "title"):
                self._parsed.hidden.append(match.span())
        self._prose = self._prose[:body_start] + self._parsed.prose()[body_start:]

    def _wikilinks(self) -> None:
        text = self._parsed.text
        for match in self._found("[[", _WIKILINK):
            at, content = match.start(), text[match.start(1) : match.end(1)]
            if self._dialect.has_bracketed_tags and text.endswith("#", 0, at):
                self._add_tag(content, at - 1)
                continue
            is_embed = text.endswith(("!", "{{embed "), 0, at)
            if text.endswith("!", 0, at):
                at -= 1
            target, bar, label = content.replace("\\|", "|").partition("|")
            if bar and self._dialect.label_comes_first:
                target, label = label, target
            link = (
                link_to(self._defined[match.start()], at, label, is_embed) if match.start() in self._defined else None
            )
            name, anchor = (target, "") if self._dialect.file_names_are_encoded else target.partition("#")[::2]
            if "://" in name:
                name = _DENDRON_VAULT.sub("", name)
            anchor = (_RANGE.sub("", anchor) if self._dialect.embeds_ranges else anchor).strip()
            if link or ((name.strip() or anchor) and "://" not in name):
                self._parsed.links.append(link or Link(at, Form.NAME, name.strip(), anchor, label.strip(), is_embed))

    def _block_references(self) -> None:
        text, links = self._parsed.text, self._parsed.links
        for match in self._found("((", _BLOCK_REFERENCE):
            at, label = match.start(), text[match.start(3) : match.end(3)]
            is_embed = text.endswith(("!", "{{embed "), 0, at)
            if text.endswith("!", 0, at):
                at -= 1
            links.append(Link(at, Form.BLOCK, match[1], label=label, is_embed=is_embed))
        for match in self._found("{{", _MACRO):
            if query := EMBEDDING_QUERY.fullmatch(match[1]):
                links.append(Link(match.start(), Form.BLOCK, query[1], is_embed=True))

    def _anchors(self) -> None:
        anchors = self._parsed.anchors
        anchors += [Anchor(match.start(), match[1]) for match in self._found("{", _CHOSEN_ANCHOR)]
        anchors += [Anchor(match.end(), match[1], True) for match in self._found(")=", _MYST_LABEL)]

    def _links_to_code(self) -> None:
        parsed, has_autorefs = self._parsed, self._dialect.has_autorefs
        for match in self._found("::: ", _API_BLOCK):
            if has_autorefs or "." in match[1]:  # elsewhere, `::: warning` is an admonition
                parsed.links.append(Link(match.start(1), Form.CODE, match[1]))
                parsed.has_generated_anchors = True
        for match in self._found("][", _AUTOREF) if has_autorefs else ():
            name = code_name(match[2] or parsed.text[match.start(1) : match.end(1)].strip("`"))
            if "." in name:
                parsed.links.append(Link(match.start(), Form.CODE, name))
        for match in self._found("--8<--", _SNIPPET):
            parsed.links.append(Link(match.start(), Form.PATH, "/" + match[1].removeprefix("./"), is_embed=True))
            parsed.has_generated_anchors = True
        for match in self._found("import ", _MDX_IMPORT) if self._dialect.has_jsx else ():
            parsed.has_generated_anchors = True
            parsed.links += filter(None, [link_to(match[1], match.start(1), is_embed=True)])

    def _tags(self) -> None:
        dialect = self._dialect
        if dialect.tags_are_closed or "{: " in self._prose:  # only SiYuan writes attributes this way
            for match in self._found("#", _CLOSED_TAG):
                self._add_tag(match[1], match.start())
            self._prose = self._parsed.prose()
        for match in self._found("#", _tag_pattern(dialect.tags_hold_dots)):
            tag = match[1].rstrip("./")
            is_number = not tag.strip("0123456789-_/." if not dialect.numbers_are_tags else "-_/")
            if not is_number and (dialect.colours_are_tags or not _COLOUR.fullmatch(tag)):
                self._add_tag(tag, match.start())

    def _add_tag(self, tag: str, at: int) -> None:
        if tag:
            self._parsed.links.append(Link(at, Form.TAG, tag))
