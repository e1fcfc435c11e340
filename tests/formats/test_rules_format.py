"""Users' rules keep their meaning. Later releases must pass this, with its sample, unchanged."""

from pathlib import Path

import pytest

SAMPLE = Path(__file__).parent / "rules/version-1"
NODES = {
    "till.py::api_endpoint:GET /till": 12,
    "till.py::config_key:CURRENCY": 13,
    "till.py::service:till": 14,
    "till.py::package:paper": 15,
    "till.py::decision:Ring first": 16,
    "till.py::pattern:One till": 17,
    "till.py::incident:No paper": 18,
    "till.py::incident:No paper~2": 19,
    "service:sale": None,
}
EDGES = {
    "3:9 till.py::Till.ring produces service:sale",
    "11:5 till.py::receipt consumes service:sale",
    "12:1 till.py::api_endpoint:GET /till calls till.py::Till.ring",
    "13:1 till.py::config_key:CURRENCY configures till.py::receipt",
    "14:1 till.py::service:till contains till.py::Till",
    "15:1 till.py::package:paper imports till.py::receipt",
    "16:1 till.py::decision:Ring first relates_to till.py::Till.ring",
    "17:1 till.py::pattern:One till references till.py::Till",
    "18:1 till.py::incident:No paper depends_on till.py::receipt",
    *(f"{line}:1 till.py contains {id_}" for id_, line in NODES.items() if line),
}
ATTRIBUTES = {
    "till.py::Till": {"method_count": 2},
    "till.py::service:till": {"file": "till.py"},
    "till.py::Till.ring": {
        "publishes": True,
        "owner": "Till",
        "types": ["default_parameter"] * 2,
        "globals": [None, "usual"],
        "text": ["{1} [#true, #null]", "ba$", "bus=None; total=0", '"\t\\\n'],
        "truth": [True, False, True, True, True, True],
        "numbers": [2, 0, 3],
        "place": [1, 8, 2, 12],
        "indexes": [1, 2],
    },
}


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_rules_of_version_1(folder, encoding, line_end):
    for file in SAMPLE.glob("*.tsg"):
        text = file.read_text(encoding="utf-8").replace("\n", line_end)
        folder.write(f".kg/rules/python/{file.name}", text.encode(encoding))
    graph = folder.write("till.py", (SAMPLE / "project.txt").read_bytes()).export()
    nodes = {node.id: node for node in graph.nodes}
    made = {
        id_: node.line for id_, node in nodes.items() if f"{node.kind}:" in id_ and not node.attrs.get("is_external")
    }
    assert made == NODES
    stated = [edge for edge in graph.edges if edge.source in NODES or edge.target in NODES]
    assert {f"{e.line}:{e.column} {e.source} {e.kind} {e.target}" for e in stated} == EDGES
    for id_, wanted in ATTRIBUTES.items():
        assert {name: nodes[id_].attrs.get(name) for name in wanted} == wanted
    assert nodes["till.py::Till.ring"].attrs["version"] >= 1
    assert "ring(" in nodes["till.py::Till.ring"].attrs["signature"]
