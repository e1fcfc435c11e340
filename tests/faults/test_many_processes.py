"""Eight processes on one project: none fails, nothing is lost, and no answer mixes two states."""

import subprocess
import sys

import pytest
from fault_support import SHOP, equals_a_rebuild

from kengraph.store.local import local_folder

# Each version of pair.md has two headings with the same number, and a link from one to the other.
USER = """
import os, sys
from kengraph.store.local import local_folder
from kengraph import Project
me = int(sys.argv[1])
with Project.open(warn=sys.exit) as project:
    for round in range(4):
        version = f"{me}x{round}"
        with open(f"draft{me}.tmp", "w") as draft:
            draft.write(f"# From {version}\\n[[#To {version}]]\\n# To {version}\\n")
        os.replace(draft.name, "pair.md")
        match (me + round) % 4:
            case 0: project.index(rebuild=round == 0)
            case 1: project.search("tax")
            case 2: project.add("decision", f"Decision {version}", about=["add_tax"])
            case 3: project.at(project.create_snapshot(label=f"v{version}").id).close()
        graph = project.export()
        names = sorted(node.name for node in graph.nodes if node.path == "pair.md" and node.kind == "heading")
        assert len(names) == 2 and names[0][5:] == names[1][3:], names
        targets = {edge.target for edge in graph.edges if edge.path == "pair.md" and edge.kind != "contains"}
        assert targets == {f"pair.md#to-{names[1][3:]}"}, targets
"""


def all_at_once(root, commands):
    options = {"cwd": root, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    processes = [subprocess.Popen([sys.executable, *command], **options) for command in commands]
    return [(*process.communicate(timeout=300), process.returncode) for process in processes]


def test_indexing_asking_and_recording_at_once(folder):
    folder.fill(SHOP)
    folder.write(".kg/config.toml", "search.model = 'none'")
    outcomes = all_at_once(folder.root, [["-c", USER, str(number)] for number in range(8)])
    assert outcomes == [("", "", 0)] * 8
    assert len(folder.project.list(recorded=True).nodes) == folder.project.snapshots().total == 8
    assert equals_a_rebuild(folder.project)


@pytest.mark.parametrize("harm", ["damaged", "foreign"])
def test_all_may_find_the_same_useless_index(folder, harm):
    folder.git("init")
    folder.fill(SHOP).index()
    folder.project.close()
    if harm == "damaged":
        (local_folder(folder.root) / "index.db").write_bytes(b"not a database" * 1000)
    else:
        (local_folder(folder.root) / "seal").unlink()
    outcomes = all_at_once(folder.root, [["-m", "kengraph", "callers", "add_tax"]] * 8)
    assert {(errors, status, "shop.py:2" in output) for output, errors, status in outcomes} == {("", 0, True)}
