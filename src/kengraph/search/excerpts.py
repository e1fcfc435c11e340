"""Cut a node's text to fit the available room, and never show a line twice."""

from __future__ import annotations

import textwrap
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, groupby

from kengraph.model.graph import TYPE_KINDS, Node
from kengraph.model.search import Excerpt
from kengraph.model.text import one_line, shortened
from kengraph.search.searching import Search
from kengraph.text.passages import is_comment, own_words

GAP = "…"
_PUNCTUATION = 24  # bytes around an excerpt's location, name and remarks in the text output
_OPENING = 3  # lines after the signature
_MAX_LINE = 500  # characters
_MAX_SIGNATURE = 160
_RUN = 6  # lines
_GAP_COST = 4  # bytes
_MIN_CUT_SIZE = 250  # bytes; a shorter part of a node is useless


def size(excerpt: Excerpt) -> int:
    """Return the most bytes that an excerpt takes in the text output."""
    node = excerpt.node
    label = f"{node.path}:{node.line}{node.kind}{node.name}{node.id.partition('::')[2]}"
    return (
        len(
            f"{label}{excerpt.relation or ''}{excerpt.freshness_reason or ''}{excerpt.freshness}{excerpt.text}".encode()
        )
        + _PUNCTUATION
    )


class Excerpts:
    def __init__(self, search: Search) -> None:
        self._graph = search.graph
        self._quoter = search.quoter
        self._freshness = search.freshness
        self._shown: set[tuple[str | None, int | None]] = set()  # paths and lines
        self._texts: set[str] = set()  # two files can have the same text

    def is_shown(self, key: int) -> bool:
        node = self._graph.node(key)
        return bool(node.path) and (node.path, node.line) in self._shown

    def take(self, key: int, relation: str | None, room: int, signature_only: bool) -> Excerpt | None:
        """Return a node's excerpt, or None if it does not fit or has nothing new to show."""
        node = self._graph.node(key)
        bare = Excerpt(node, "", relation, *self._freshness(node), truncated=False)
        room -= size(bare)
        has_no_source = not self._graph.first_line(key)  # a record, or an entity with no file
        if room < 0 or self.is_shown(key):
            return None
        if signature_only:
            numbers, text, is_cut = [node.line or 0], _signature(node), False
        elif has_no_source:
            numbers, (text, is_cut) = [], _within_bytes(own_words(node.kind, node.attrs).strip(), room)
        else:
            numbers, text, is_cut = self._of_source(key, room)
        if len(text.encode()) > room or text in self._texts or not (text or has_no_source):
            return None
        self._shown.update((node.path, number) for number in numbers)
        self._texts.update(filter(None, [text]))
        return replace(bare, text=text, truncated=is_cut)

    def _of_source(self, key: int, room: int) -> tuple[list[int], str, bool]:
        node, extent = self._graph.node(key), self._quoter.extent(key)
        lines = self._graph.lines(node.path or "")
        if node.kind not in ("heading", "document", "module"):
            while extent.start > 1 and is_comment(lines[extent.start - 2]):
                extent = range(extent.start - 1, extent.stop)
        inner = self._members(key) if node.kind in TYPE_KINDS or node.kind == "module" else set()
        texts = {n: lines[n - 1].rstrip() for n in extent if n not in inner and (node.path, n) not in self._shown}
        texts |= {n: self._quoter.shortened(text, _MAX_LINE) for n, text in texts.items() if len(text) > _MAX_LINE}
        numbers = list(texts)
        while (
            numbers
            and node.kind == "heading"
            and not any(map(str.isalnum, texts[numbers[0]]))
            and "```" not in texts[numbers[0]]
        ):
            del texts[numbers.pop(0)]  # the title's underline
        whole = _joined(numbers, texts, extent)
        if len(whole.encode()) <= room:
            return [*numbers, node.line or 0], whole, False
        if self._texts and room < _MIN_CUT_SIZE:
            return [], "", True
        numbers = self._best_lines(node, texts, room)
        return [*numbers, node.line or 0], _joined(numbers, texts, extent), True

    def _members(self, key: int) -> set[int]:
        """Return the lines of a node's members, such as methods. Relevant ones get excerpts of their own."""
        members = [edge.target for edge in self._graph.outgoing(key, "contains")]
        own = self._graph.node(key)
        members = [
            m for m in members if self._graph.node(m).path == own.path and self._graph.node(m).kind != "variable"
        ]
        return {number for member in members for number in self._quoter.extent(member)} - {own.line or 0}

    def _best_lines(self, node: Node, texts: dict[int, str], room: int) -> list[int]:
        """Choose the opening lines, then the runs of lines that match the query best. Lone lines would be unclear."""
        numbers, line_scores = list(texts), self._quoter.line_scores(list(texts.values()))
        start = bisect_left(numbers, node.line or 0)
        # Only roughly, since languages differ: a signature ends with the line that closes its brackets.
        depths = accumulate(texts[number].count("(") - texts[number].count(")") for number in numbers[start:])
        signature = next((count for count, depth in enumerate(depths, 1) if depth <= 0), 1)
        opening = range(start, min(len(numbers), start + signature + _OPENING))
        runs = [range(at, min(at + _RUN, len(numbers))) for at in range(opening.stop, len(numbers), _RUN)]
        runs.sort(key=lambda run: -sum(line_scores[run.start : run.stop]))
        above = [range(min(start, _OPENING))] if start else []  # its decorators, or the start of its comment
        kept: set[int] = set()
        room -= 2 * _GAP_COST
        for run in [*(range(at, at + 1) for at in opening), *above, *runs]:
            joined = sum(number in kept for number in (numbers[run.start] - 1, numbers[run[-1]] + 1))
            gaps = 1 - joined  # a run splits a gap in two, unless it touches lines that are kept
            gaps += sum(numbers[at + 1] - numbers[at] > 1 for at in run[:-1])
            cost = sum(len(texts[numbers[at]].encode()) + 1 for at in run) + gaps * _GAP_COST
            if cost <= room and (run.start < opening.stop or gaps < 1 or any(line_scores[run.start : run.stop])):
                kept.update(numbers[run.start : run.stop])
                room -= cost
            elif run.start in opening:
                break
        return sorted(kept)


def _joined(numbers: Sequence[int], texts: dict[int, str], extent: range) -> str:
    shown = {number for number in numbers if texts[number]}
    if not shown:
        return ""
    shown.update(number for number in numbers if {number - 1, number + 1} <= shown)
    dedented = dict(
        zip(sorted(shown), textwrap.dedent("\n".join(map(texts.__getitem__, sorted(shown)))).split("\n"), strict=True)
    )
    parts: list[str] = []
    for is_shown, group in groupby(range(min(extent.start, min(shown)), extent.stop), shown.__contains__):
        run = list(group)
        if is_shown:
            parts += map(dedented.__getitem__, run)
        elif any(texts.get(number, number > min(shown)) for number in run):
            parts.append(GAP)
    return "\n".join(parts)


def _within_bytes(text: str, room: int) -> tuple[str, bool]:
    if len(text.encode()) <= room:
        return text, False
    return text.encode()[: max(0, room - len(GAP.encode()))].decode(errors="ignore") + GAP, True


def _signature(node: Node) -> str:
    return shortened(one_line(node.attrs.get("signature") or node.name), _MAX_SIGNATURE)
