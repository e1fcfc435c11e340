"""Resolution, tested by small projects written out in `cases/*.txt`.

`=== name` starts a case and `--- path` a file. A comment `-> ...` says which edges have their site on that line:

    cart.add(1)        # -> Cart.add                      calls, by id or by the part of it after `::`
    Cart().add(1)      # -> Cart.__init__, Cart.add
    class Basket(Cart) # -> extends Cart                  another kind; `;` separates kinds
    os.getcwd()        # -> function:os.getcwd            an external target is checked only where it is listed
    other.add(1)       # -> Cart.add (inferred)           and so is the confidence
    thing.add(1)       # -> none

A line without such a comment must call nothing in the project, so wrong edges are caught as well as missing ones.
"""

import re
from collections import defaultdict
from pathlib import Path

import pytest
from support import sections

KINDS = ("extends", "implements", "overrides", "references", "type_ref", "imports", "contains")
CASES = {
    f"{file.stem}/{name}": text
    for file in sorted((Path(__file__).parent / "cases").glob("*.txt"))
    for name, text in sections("===", file.read_text(encoding="utf-8")).items()
}


def expectations(files):
    for path, text in files.items():
        for number, line in enumerate(text.split("\n"), 1):
            if marker := re.search(r'(?:#|//) -> (.+?)(?:\\n",?)?$', line):
                for clause in marker[1].split("; "):
                    first, _, rest = clause.partition(" ")
                    kind, targets = (first, rest) if first in KINDS else ("calls", clause)
                    yield (path, number, kind), [target for target in targets.split(", ") if target != "none"]


def full_id(name, nodes):
    found = [name] if name in nodes else [id_ for id_ in nodes if id_.endswith(f"::{name}")]
    assert len(found) == 1, f"`{name}` must name one node, and names {found}"
    return found[0]


@pytest.mark.parametrize("case", CASES)
def test_case(folder, case):
    assert folder.fill(CASES[case]).index().skipped == ()
    graph = folder.project.export()
    nodes = {node.id: node for node in graph.nodes}
    found = defaultdict(dict)
    for edge in graph.edges:
        found[edge.path, edge.line, edge.kind][edge.target] = edge.confidence
    expected = dict(expectations(sections("---", CASES[case])))
    assert expected

    faults = []
    for site in sorted({*expected, *(site for site in found if site[2] == "calls")}):
        wanted = {}
        for target in expected.get(site, ()):
            name, confidence = re.fullmatch(r"(.+?)(?: \((exact|inferred)\))?", target).groups()
            wanted[full_id(name, nodes)] = confidence
        got = {id_: wanted.get(id_) and seen for id_, seen in found[site].items() if nodes[id_].path or id_ in wanted}
        if got != wanted:
            faults.append(f"{site[0]}:{site[1]} {site[2]} {got}, not {wanted}")
    assert not faults, "\n".join(faults)
