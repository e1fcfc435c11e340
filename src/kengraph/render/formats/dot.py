"""DOT, for Graphviz. Nodes are numbered, because DOT cannot quote a name that ends in a backslash."""

from __future__ import annotations

from collections.abc import Iterator

from kengraph.model.graph import NOTE_KINDS, Subgraph
from kengraph.render.formats.shared import label, summed, writable

# Graphviz reads entities such as `&lt;` in a label.
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;", "\n": "\\n", "\r": "\\r"})
_PIECE = 2000  # characters: Graphviz refuses a string of more than 16 kB, but joins shorter ones


def lines(graph: Subgraph) -> Iterator[str]:
    yield 'digraph kengraph {\n  rankdir=LR;\n  node [shape=box, style=rounded, fontname="sans-serif"];\n'
    yield '  edge [fontname="sans-serif", fontsize=10];\n'
    numbers = {node.id: number for number, node in enumerate(graph.nodes)}
    for number, node in enumerate(graph.nodes):
        shape = ", shape=note" if node.kind in NOTE_KINDS else ""
        texts = f"label={_quoted(label(node))}, tooltip={_quoted(node.id)}, kind={_quoted(node.kind)}"
        yield f"  n{number} [{texts}{shape}];\n"
    for (source, target, kind), sites in summed(graph.edges).items():
        yield f'  n{numbers[source]} -> n{numbers[target]} [label="{kind}", sites={sites}];\n'
    yield "}\n"


def _quoted(text: str) -> str:
    text = writable(text)
    pieces = (text[start : start + _PIECE] for start in range(0, len(text) or 1, _PIECE))
    return " + ".join(f'"{piece.translate(_ESCAPES)}"' for piece in pieces)
