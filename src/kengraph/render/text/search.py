"""Search results and context packs."""

from __future__ import annotations

from collections.abc import Iterator

from kengraph.model.graph import ENTITY_KINDS, Node
from kengraph.model.hints import command, option
from kengraph.model.search import Context, Excerpt, Hit, SearchResults
from kengraph.model.text import one_line
from kengraph.render.text.naming import place


def results(found: SearchResults) -> Iterator[str]:
    if found.question:
        is_answered = any(hit.match == "edge" for hit in found.results)
        yield (
            f"The {found.question} come first."
            if is_answered
            else f"No {found.question} are known from resolved edges."
        )
    if not found.results:
        yield "Nothing was found. Try other words, or fewer filters; `kg status` shows what is indexed."
    elif "fts" in found.signals and not any(hit.ranks["fts"] for hit in found.results):
        yield "None of these contains a word of the query. They are only the nearest in meaning."
    for hit in found.results:
        ranks = ", ".join(f"{signal} {rank}" for signal, rank in hit.ranks.items() if rank)
        why = {"name": "exact name", "text": "exact text", "edge": "from edges"}.get(hit.match or "", ranks)
        yield f"{_title(hit.node)}  [{why}]{_staleness(hit)}"
        yield from (f"    {line}" for line in hit.snippet.split("\n") if line)
    if found.truncated:
        signals = ", ".join(found.signals)
        yield f"The best {len(found.results):,} of {found.total:,}, by {signals} ({option('limit', 'N')} shows more)"


def context(pack: Context) -> Iterator[str]:
    groups = {
        "Definitions": pack.definitions,
        "Neighbours": pack.neighbours,
        "Docs": pack.docs,
        "Records": pack.records,
    }
    if not any(groups.values()):
        yield "Nothing fits in that budget." if pack.truncated else "Nothing was found. Try other words."
        return
    for title, excerpts in groups.items():
        if excerpts:
            yield f"{title}:"
        for excerpt in excerpts:
            remarks = (f"  [{excerpt.relation}]" if excerpt.relation else "") + _staleness(excerpt)
            if title == "Neighbours":
                yield f"{place(excerpt.node)}  {one_line(excerpt.text)}{remarks}"
            else:
                yield _title(excerpt.node) + remarks
                yield from excerpt.text.split("\n") if excerpt.text else ()
                yield ""
        if excerpts and title == "Neighbours":
            yield ""
    more = f" More was found: raise {option('budget', 'N')}, or {command('show')} a place." if pack.truncated else ""
    yield f"About {pack.tokens:,} of {pack.budget:,} tokens.{more}"


def _title(node: Node) -> str:
    local_id = "" if node.kind in (*ENTITY_KINDS, "heading") else node.id.partition("::")[2]
    return f"{place(node)}  {node.kind} {local_id or one_line(node.name)}"


def _staleness(item: Hit | Excerpt) -> str:
    return f"  [{item.freshness}: {item.freshness_reason}]" if item.freshness_reason else ""
