"""GraphML, for Gephi, yEd, Cytoscape and NetworkX. It keeps one edge for each site."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping

from kengraph.model.graph import Subgraph
from kengraph.render.formats.shared import label, writable

_NODE_FIELDS = ("kind", "name", "fqn", "path", "line", "column", "end_line")
_EDGE_FIELDS = ("kind", "path", "line", "column", "confidence")
_NUMBERS = ("line", "column", "end_line")
# A parser turns white space in an attribute into blanks, unless it is written as a reference.
_ESCAPES = {ord(character): f"&#{ord(character)};" for character in '&<>"\t\n\r'}


def lines(graph: Subgraph) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for owner, fields in (("node", ("label", *_NODE_FIELDS, "attrs")), ("edge", _EDGE_FIELDS)):
        for field in fields:
            type_ = "int" if field in _NUMBERS else "string"
            yield f'<key id="{owner}_{field}" for="{owner}" attr.name="{field}" attr.type="{type_}"/>\n'
    yield '<graph edgedefault="directed">\n'
    for node in graph.nodes:
        values = {"label": label(node), **{field: getattr(node, field) for field in _NODE_FIELDS}}
        values["attrs"] = json.dumps(dict(node.attrs), ensure_ascii=False)
        yield f'<node id="{_escaped(node.id)}">{_data("node", values)}</node>\n'
    for number, edge in enumerate(graph.edges):
        data = _data("edge", {field: getattr(edge, field) for field in _EDGE_FIELDS})
        yield f'<edge id="e{number}" source="{_escaped(edge.source)}" target="{_escaped(edge.target)}">{data}</edge>\n'
    yield "</graph>\n</graphml>\n"


def _data(owner: str, values: Mapping[str, object]) -> str:
    given = ((field, _escaped(str(value))) for field, value in values.items() if value is not None)
    return "".join(f'<data key="{owner}_{field}">{text}</data>' for field, text in given)


def _escaped(text: str) -> str:
    return writable(text).translate(_ESCAPES)
