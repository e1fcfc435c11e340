"""Read reStructuredText as Sphinx does, as far as sections and references go.

docutils does not know Sphinx's directives and roles, and Sphinx would run the project's `conf.py`. So this is one pass
over the lines for blocks, and one over what that leaves for inline markup.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import accumulate

from kengraph.notes.parsed import MAX_NAME, Anchor, Form, Heading, Link, Parsed
from kengraph.notes.readers.addresses import link_to
from kengraph.notes.readers.roles import code_name, custom_label, page_link, role_link, split_title

_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1+[ \t]*$")
_MARKER = re.compile(r"[ \t]*(?:(?:[-*+]|\#\.|\d+[.)]) +)*")  # a line's indentation, list markers included
_DIRECTIVE = re.compile(r"\.\. +(?:\|[^|]+\| +)?([\w:+.-]+?) ?::(?: +(.*)|$)")
_TARGET = re.compile(r"\.\. +_(?:`([^`]+)`|((?:[^:]|:(?=\S))+)):[ \t]*(.*)")
_OPTION = re.compile(r":([\w-]+):(?: +(.*)|$)")
_INLINE = re.compile(
    r"""(?x) `(?<![\w\\]`) (?: `(?=\S) ((?:[^\n\0]|\n(?!\n)){1,2000}?) ``(?!`)  # a literal
                             | ([^`\s](?:[^`\n\0]|\n(?!\n)){0,500}) `(_)? )"""
)
_ROLE = re.compile(r":([\w+.:-]+):$")

_LITERAL = frozenset(
    {"code", "code-block", "sourcecode", "console", "doctest", "testcode", "testoutput", "testsetup", "testcleanup"}
    | {"math", "raw", "graphviz", "digraph", "graph", "mermaid", "uml", "plot", "ipython", "productionlist", "code-tab"}
)
_CLASSES = frozenset({"class", "exception", "interface", "struct"})
_MEMBERS = frozenset(
    {"function", "method", "classmethod", "staticmethod", "attribute", "property", "data", "decorator", "type"}
)
_FILES = frozenset({"include", "literalinclude", "image", "figure"})
_NO_NAMES = frozenset({"versionadded", "versionchanged", "deprecated", "note", "warning", "highlight", "index", "only"})


def read_rst(text: str) -> Parsed:
    return _Reader(text).read()


class _Reader:
    def __init__(self, text: str) -> None:
        self._parsed = Parsed(text)
        self._lines = text.split("\n")
        self._starts = list(accumulate((len(line) + 1 for line in self._lines), initial=0))
        self._styles: dict[tuple[str, bool], int] = {}  # of headings, to their levels
        self._labels: list[str] = []  # waiting for the element that they name
        self._module = ""
        self._scope_starts, self._scopes = [0], [tuple[str, ...]()]

    def read(self) -> Parsed:
        index, follows_break = 0, True
        while index < len(self._lines):
            if not self._lines[index].strip():
                index, follows_break = index + 1, True
            else:
                index, follows_break = self._element(index, follows_break)
        self._place_labels(len(self._parsed.text))
        self._inline()
        return self._parsed

    def _element(self, index: int, follows_break: bool) -> tuple[int, bool]:
        """Read what starts on a line. Returns the next line, and whether a new element can start there."""
        line = self._lines[index]
        marker = _MARKER.match(line)
        column = marker.end() if marker else 0
        if line.startswith(".. ", column) or line[column:].rstrip() == "..":
            return self._explicit(index, column), True
        self._place_labels(self._starts[index])
        if follows_break and (after := self._heading(index)):
            return after, True
        if follows_break and line.startswith(">>> ", column):
            end = next((i for i in range(index, len(self._lines)) if not self._lines[i].strip()), len(self._lines))
            return self._hide_verbatim(index, end), True
        if line.rstrip().endswith("::") and not "".join(self._lines[index + 1 : index + 2]).strip():
            return self._hide_verbatim(index + 1, self._block_end(index, column)), True
        return index + 1, False

    def _heading(self, index: int) -> int | None:
        first, second, third = (*self._lines[index : index + 3], "", "")[:3]
        is_overlined = bool(_ADORNMENT.match(first) and second.strip() and first.strip() == third.strip())
        title, underline = (second, third) if is_overlined else (first, second)
        if not _ADORNMENT.match(underline) or len(underline.strip()) < min(4, len(title.strip())):
            return None
        if not is_overlined and title[0].isspace():
            return None
        level = self._styles.setdefault((underline[0], is_overlined), len(self._styles) + 1)
        title_line = index + 1 if is_overlined else index
        at = self._starts[title_line] + len(title) - len(title.lstrip())
        words = re.sub(r"(?::[\w:]+:)?`+~?([^`<]*?)(?: ?<[^`]*>)?`+_*", r"\1", title.strip()).replace("\\", "")
        self._parsed.headings.append(Heading(self._starts[index], at, level, words))
        self._hide(index, title_line)
        return self._hide(title_line + 1, title_line + 2)

    def _explicit(self, index: int, column: int) -> int:
        """Read a target, a directive, a footnote or a comment, and return the next line."""
        text = self._lines[index][column:].rstrip()
        if text.startswith(".. ["):
            return index + 1
        if text == ".." and not "".join(self._lines[index + 1 : index + 2]).strip():
            return index + 1
        if directive := _DIRECTIVE.match(text):
            at = self._starts[index] + column + max(0, directive.start(2))
            return self._directive(directive[1].rpartition(":")[2].lower(), directive[2] or "", at, index, column)
        end = self._block_end(index, column)
        if target := _TARGET.match(text):
            has_address = target[3] or "".join(self._lines[index + 1 : index + 2]).startswith(" " * (column + 1))
            if not has_address:
                self._labels.append(target[1] or target[2])
                end = index + 1
        return self._hide_verbatim(index, end)

    def _directive(self, name: str, argument: str, at: int, index: int, column: int) -> int:
        links, kind = self._parsed.links, name.removeprefix("auto")
        if name in _LITERAL:
            return self._hide_verbatim(index, self._block_end(index, column))
        if self._block_end(index, column) > index + 2 or name in _FILES:  # with no body, it labels what follows too
            self._place_labels(at)
        options, body = self._options(index + 1, column)
        self._parsed.anchors += [Anchor(at, options["name"], True)] if options.get("name") else []
        if name in ("toctree", "autosummary", "glossary"):
            return self._entries(name, index, body, self._block_end(index, column))
        if name in _FILES:
            self._file(argument, options, at)
        elif kind in ("module", "currentmodule"):
            self._enter(at, "" if argument == "None" else argument, "")
            links += [Link(at, Form.CODE, argument)] if kind == "module" else []
        elif kind in _CLASSES or kind in _MEMBERS:
            self._describe(kind, code_name(argument).rpartition(" ")[2][: MAX_NAME + 1], options, at)
        elif argument and name not in _NO_NAMES:
            self._labels.append(custom_label(name, argument.split()[0]))
            return index + 1  # the argument may be prose
        else:
            return index + 1
        self._parsed.has_generated_anchors = True
        return self._hide(index, body)

    def _options(self, index: int, column: int) -> tuple[dict[str, str], int]:
        options = {}
        while index < len(self._lines) and self._lines[index][: column + 1].isspace():
            if not (option := _OPTION.match(self._lines[index].strip())):
                break
            options[option[1]] = option[2] or ""
            index += 1
        return options, index

    def _entries(self, name: str, index: int, body: int, end: int) -> int:
        entries = [(i, line.strip()) for i in range(body, end) if (line := self._lines[i]).strip()]
        for number, entry in entries:
            indent = self._lines[number].find(entry)
            at = self._starts[number] + indent
            if name == "autosummary":
                self._parsed.links.append(Link(at, Form.CODE, code_name(entry), scopes=self._scopes[-1]))
            elif name == "toctree":
                self._parsed.links += filter(None, [page_link(entry, at)])
            elif name == "glossary" and indent == self._lines[entries[0][0]].find(entries[0][1]):
                self._parsed.anchors.append(Anchor(at, custom_label("term", entry), True))
        return self._hide(index, body if name == "glossary" else end)

    def _file(self, argument: str, options: dict[str, str], at: int) -> None:
        link = None if argument.startswith("<") else link_to(argument, at, is_embed=True)
        if link and options.get("pyobject"):
            link = link._replace(anchor="::" + options["pyobject"])
        elif link and (first_line := re.match(r"\d+", options.get("lines", ""))):
            link = link._replace(anchor="L" + first_line[0])
        self._parsed.links += [link] if link else []

    def _describe(self, kind: str, name: str, options: dict[str, str], at: int) -> None:
        if options.get("module"):
            self._enter(at, options["module"], "")
        self._parsed.links.append(Link(at, Form.CODE, name, scopes=self._scopes[-1]))
        if kind in _CLASSES:
            self._enter(at + 1, self._module, name)
            members = filter(None, map(str.strip, options.get("members", "").split(",")))
            self._parsed.links += [Link(at, Form.CODE, f"{name}.{m}", scopes=self._scopes[-1]) for m in members]

    def _enter(self, at: int, module: str, class_: str) -> None:
        self._module = module = module[:MAX_NAME]
        # The scope lasts until the next class, since members are often not indented under their class.
        in_class = []
        if class_:
            in_class = [f"{module}.{class_}", class_] if module else [class_]
        self._scope_starts.append(at)
        self._scopes.append((*in_class, module) if module else tuple(in_class))

    def _block_end(self, index: int, column: int) -> int:
        """Return the first line after `index` that is not indented past `column`."""
        for later in range(index + 1, len(self._lines)):
            if self._lines[later].expandtabs()[: column + 1].strip():
                return later
        return len(self._lines)

    def _hide(self, first: int, end: int) -> int:
        if first < end:
            self._parsed.hidden.append((self._starts[first], self._starts[end] - 1))
        return end

    def _hide_verbatim(self, first: int, end: int) -> int:
        if first < end:
            self._parsed.hide_verbatim(self._starts[first], self._starts[end] - 1)
        return end

    def _place_labels(self, at: int) -> None:
        if self._labels:
            self._parsed.anchors += [Anchor(at, label, True) for label in self._labels]
            self._labels.clear()

    def _inline(self) -> None:
        parsed, prose = self._parsed, self._parsed.prose()
        for found in _INLINE.finditer(prose):
            start = found.start()
            role = _ROLE.search(prose, max(0, start - 40), start) if prose[start - 1] == ":" and found[2] else None
            start = role.start() if role else start
            parsed.hidden.append((start, found.end()))
            if role:
                link = role_link(role[1], found[2], start, self._scopes[bisect_right(self._scope_starts, start) - 1])
            elif found[3]:
                title, address = split_title(found[2])
                link = link_to(address, start, title) if title and not address.endswith("_") else None
            else:
                link = Link(start, Form.SPAN, found[1] or found[2])
            parsed.links += [link] if link else []
