"""What search keeps in the index is rebuilt when damaged, and shared safely between processes."""

import json
import subprocess
import sys
from contextlib import closing

import apsw
import pytest

from kengraph.store.local import local_folder

FILES = "".join(f"--- m{n}.py\ndef resize_{n}(photo):\n    'Makes a picture smaller.'\n" for n in range(20))
SEARCHER = """
import json, sys
from kengraph.store.local import local_folder
from kengraph import Project
with Project.open() as project:
    for turn in range(4):
        if sys.argv[1] == "writer":
            with open("m0.py", "a") as file:
                file.write(f"# turn {turn}\\n")
        answer = project.search("shrink an image", kinds="function", limit=0)
        print(json.dumps([answer.signals, sorted(hit.node.name for hit in answer.results)]))
"""


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE catalog SET value = unhex(replace(hex(value), '01000000', '7F000000')) WHERE name = 'keys'",
        "UPDATE catalog SET value = substr(value, 1, 20) WHERE name = 'lengths'",
        "DELETE FROM catalog WHERE name = 'roles'",
        "UPDATE vectors SET vectors = zeroblob(length(vectors))",
        "UPDATE vectors SET vectors = 'text'; UPDATE passages SET is_embedded = 0",
        "DELETE FROM vectors WHERE file = (SELECT max(file) FROM vectors)",
    ],
)
def test_damage_that_sqlite_cannot_see_is_mended(folder, model, damage):
    sound = folder.fill(FILES).search("shrink an image")
    folder.project.close()
    with closing(apsw.Connection(str(local_folder(folder.root) / "index.db"))) as index:
        index.execute(damage)
        assert index.total_changes()
    assert folder.reopen().search("shrink an image") == sound


def test_processes_that_search_at_once_while_one_edits_all_get_whole_answers(folder, model):
    folder.fill(FILES).index()
    commands = [[sys.executable, "-c", SEARCHER, role] for role in ("writer", "reader", "reader")]
    processes = [subprocess.Popen(command, cwd=folder.root, stdout=subprocess.PIPE) for command in commands]
    answers = [json.loads(line) for process in processes for line in process.communicate()[0].splitlines()]
    assert answers == [[["fts", "vector", "graph"], sorted(f"resize_{n}" for n in range(20))]] * 12
