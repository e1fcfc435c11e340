"""Read SiYuan's own format, a syntax tree in JSON. Its text is that tree written out as Markdown."""

from __future__ import annotations

import html
import json
from typing import Any

from kengraph.model.text import encodable
from kengraph.notes.parsed import MAX_NESTING, Block, Form, Heading, Link, Parsed
from kengraph.notes.readers.addresses import link_to
from kengraph.notes.readers.wiki import EMBEDDING_QUERY

_KINDS = {
    "NodeHeading": "heading",
    "NodeList": "list",
    "NodeListItem": "list",
    "NodeBlockquote": "blockquote",
    "NodeCallout": "blockquote",
    "NodeCodeBlock": "code_block",
    "NodeMathBlock": "math_block",
    "NodeTable": "table",
}
_FENCES = {"NodeCodeBlockCode": "```", "NodeMathBlockContent": "$$", "NodeHTMLBlock": "```"}
_OPENINGS = {"NodeListItem": "- ", "NodeTableCell": "| "}


def read_siyuan(text: str) -> Parsed:
    try:
        root = json.loads(text)
        if not isinstance(root, dict):
            raise ValueError("it holds no document")
        return _Writer().read(root)
    except (ValueError, RecursionError) as error:
        line, reason = getattr(error, "lineno", 1), getattr(error, "msg", None) or error
        return Parsed("", problem=(line, f"it is corrupt ({reason}), so its content is left out. Restore it in SiYuan"))


def _text(node: dict[str, Any], key: str) -> str:
    value = node.get(key)
    return encodable(value.replace("\u200b", "")) if isinstance(value, str) else ""


def _children(node: dict[str, Any]) -> list[dict[str, Any]]:
    children = node.get("Children")
    return [child for child in children if isinstance(child, dict)] if isinstance(children, list) else []


class _Writer:
    def __init__(self) -> None:
        self._parsed = Parsed("")
        self._parts: list[str] = []
        self._at = 0
        self._depth = 0

    def read(self, root: dict[str, Any]) -> Parsed:
        parsed, properties = self._parsed, root.get("Properties")
        if isinstance(properties, dict):
            parsed.properties = {key: html.unescape(_text(properties, key)) for key in properties}
        parsed.properties["id"] = _text(root, "ID")
        parsed.properties["aliases"] = parsed.properties.pop("alias", "")
        if tags := [tag.strip() for tag in parsed.properties.get("tags", "").split(",") if tag.strip()]:
            for tag in tags:
                self._link(f"#{tag}# ", Link(self._at, Form.TAG, tag))
            self._write("\n\n")
        for child in _children(root):
            self._node(child)
        parsed.text = "".join(self._parts)
        return parsed

    def _write(self, text: str) -> None:
        if text:
            self._parts.append(text)
            self._at += len(text)

    def _link(self, shown: str, link: Link | None) -> None:
        self._parsed.links += [link] if link else []
        self._write(shown)

    def _node(self, node: dict[str, Any]) -> None:
        type_, start, first_part = _text(node, "Type"), self._at, len(self._parts)
        level = node["HeadingLevel"] if node.get("HeadingLevel") in (1, 2, 3, 4, 5, 6) else 1
        self._write("#" * int(level) + " " if type_ == "NodeHeading" else _OPENINGS.get(type_, ""))
        at = self._at
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise ValueError(f"it is nested over {MAX_NESTING} deep")
        self._content(node, type_)
        self._depth -= 1
        if type_ == "NodeHeading":
            title = "".join(self._parts[first_part + 1 :]).strip()
            self._parsed.headings.append(Heading(start, at, int(level), title))
        if type_ == "NodeTableRow":
            self._write(" |\n")
        if block_id := _text(node, "ID"):
            if self._at == start or not self._parts[-1].endswith("\n\n"):
                self._write("\n\n")
            self._parsed.blocks.append(Block(start, self._at - 1, _KINDS.get(type_, "paragraph"), block_id, True))

    def _content(self, node: dict[str, Any], type_: str) -> None:
        data = _text(node, "Data")
        parts = {_text(child, "Type"): _text(child, "Data") for child in _children(node)}
        if type_ == "NodeText":
            self._write(data)
        elif type_ == "NodeTextMark":
            self._mark(node)
        elif type_ in _FENCES:
            start = self._at
            self._write(f"{_FENCES[type_]}\n{data.rstrip()}\n{_FENCES[type_]}")
            self._parsed.hide_verbatim(start, self._at)
        elif type_ == "NodeBlockQueryEmbedScript":
            query = EMBEDDING_QUERY.fullmatch(html.unescape(data))
            self._link(f"{{{{{data}}}}}", Link(self._at, Form.BLOCK, query[1], is_embed=True) if query else None)
        elif type_ in ("NodeImage", "NodeLink"):
            label, address, is_image = (
                parts.get("NodeLinkText", ""),
                parts.get("NodeLinkDest", ""),
                type_ == "NodeImage",
            )
            prefix = "!" if is_image else ""
            self._link(f"{prefix}[{label}]({address})", self._link_to(address, label, is_image))
        elif type_ == "NodeBlockRef":  # older files have nodes in place of marks
            self._block_reference(parts.get("NodeBlockRefID", ""), parts.get("NodeBlockRefText", ""))
        elif type_ == "NodeTag":
            tag = parts.get("NodeText", "")
            self._link(f"#{tag}#", Link(self._at, Form.TAG, tag) if tag else None)
        else:
            for child in _children(node):
                self._node(child)

    def _mark(self, node: dict[str, Any]) -> None:
        types, content = _text(node, "TextMarkType").split(), html.unescape(_text(node, "TextMarkTextContent"))
        if "block-ref" in types:
            self._block_reference(_text(node, "TextMarkBlockRefID"), content)
        elif "tag" in types and content.strip():
            self._link(f"#{content}#", Link(self._at, Form.TAG, content.strip()))
        elif "a" in types:
            address = _text(node, "TextMarkAHref")
            self._link(f"[{content}]({address})", self._link_to(address, content))
        elif "code" in types:
            self._link(f"`{content}`", Link(self._at, Form.SPAN, content))
        elif "inline-math" in types:
            self._write(f"${_text(node, 'TextMarkInlineMathContent')}$")
        else:
            self._write(content)

    def _block_reference(self, block_id: str, label: str) -> None:
        self._link(f'(({block_id} "{label}"))', Link(self._at, Form.BLOCK, block_id, label=label) if block_id else None)

    def _link_to(self, address: str, label: str, is_embed: bool = False) -> Link | None:
        """Return a link. Assets are stored beside the notebooks, not the note, so they are found by name."""
        link = link_to(address, self._at, label, is_embed)
        return link._replace(form=Form.NAME) if link and link.target.startswith("assets/") else link
