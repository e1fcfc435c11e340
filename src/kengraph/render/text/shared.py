"""Render what other repositories add to an answer, and what was published."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, TypeVar

from kengraph.model.text import first_few
from kengraph.render.text.naming import origin
from kengraph.render.text.phrases import counted, section

if TYPE_CHECKING:
    from kengraph.model.shared import Publication, SharedScope, Withdrawal

T = TypeVar("T")
_MAX_GAPS = 10
_MAX_NAMES = 20


def sections(
    scope: SharedScope | None,
    title: str,
    name: str,
    totals: Mapping[str, int],
    items: Sequence[T],
    line: Callable[[T], str],
    most: int | None = None,
) -> Iterator[str]:
    """Yield the list `name` of an answer as two sections: this repository's items, and then the others'."""
    elsewhere = total_elsewhere(scope, name)
    yield from section(title, totals[name] - elsewhere, [item for item in items if not origin(item)][:most], line)
    title = f"{re.split('[,:]', title)[0]} in other repositories"
    yield from section(title, elsewhere, list(filter(origin, items))[:most], line)


def total_elsewhere(scope: SharedScope | None, name: str) -> int:
    return scope.totals.get(name, 0) if scope else 0


def coverage(scope: SharedScope | None) -> Iterator[str]:
    if scope is None:
        return
    yield f"Also searched {scope.searched:,} other {'repository' if scope.searched == 1 else 'repositories'}."
    shown = scope.gaps[:_MAX_GAPS]
    yield from (f"Uses in {origin(gap)[:-1]} may be missing: {gap.reason}" for gap in shown)
    if rest := [gap.repository for gap in scope.gaps[len(shown) :]]:
        yield f"Uses may also be missing in {first_few(rest, _MAX_NAMES)}."


def paragraph(scope: SharedScope | None) -> Iterator[str]:
    yield from ("", *coverage(scope)) if scope else ()


def publication(result: Publication) -> Iterator[str]:
    size = f"{counted(result.nodes, 'node')} and {counted(result.edges, 'edge')}"
    yield f"Published {origin(result)[:-1]}: {size}, in {result.seconds:.1f} s."
    if result.packages:
        yield f"It provides {first_few(result.packages, _MAX_NAMES)}."
    if result.linked_to:
        yield f"It has {counted(result.links, 'edge')} into {first_few(result.linked_to, _MAX_NAMES)}."
    if result.relinked:
        yield f"Linked again: {first_few(result.relinked, _MAX_NAMES)}."
    if result.pruned:
        yield f"Deleted {counted(result.pruned, 'earlier graph')}."


def withdrawal(result: Withdrawal) -> Iterator[str]:
    yield f"Withdrew {result.repository}, and deleted its {counted(result.graphs, 'graph')}."
