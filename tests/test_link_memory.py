"""Linking holds a bounded amount of facts, and what it has forgotten makes no difference."""

import weakref

import pytest

from kengraph.indexing import linking
from kengraph.store.local import local_folder
from kengraph.workers.pool import WorkerPool

FILES = {
    "core/__init__.py": "",
    "core/shapes.py": "class Box:\n    def open(self): ...\ndef make(): return Box()\ndef lift(box): box.open()\n",
    "shop/cart.py": "from core.shapes import lift, make\ndef add(): lift(make())\n",
    "shop/till.py": "from core.shapes import make\ndef pay(): make().open()\n",
    "web/tsconfig.json": '{"compilerOptions": {"baseUrl": ".", "paths": {"~/*": ["lib/*"]}}}',
    "web/lib/menu.ts": "export function show() {}\n",
    "web/page.ts": 'import { show } from "~/menu";\nshow();\n',
}


def write_files(folder):
    for path, text in FILES.items():
        folder.write(path, text)
    return folder.project


BETWEEN_FOLDERS = {"_SHARE_BETWEEN_FOLDERS": -1}
AFTER_EACH_FILE = {"_BATCH_BYTES": 0, "_OWN_BLOCKS": -(10**9)}


@pytest.mark.parametrize(("limits", "linkers"), [(BETWEEN_FOLDERS, 4), (AFTER_EACH_FILE, 6)])
def test_a_linker_is_freed_before_the_next_one_works(folder, monkeypatch, limits, linkers):
    project = write_files(folder)
    expected, seen, alive, link = project.export(), [], set(), linking.Linker.link

    def watched(self, *arguments):
        if not seen or seen[-1]() is not self._workspace:
            seen.append(weakref.ref(self._workspace))
        alive.add(sum(each() is not None for each in seen))
        return link(self, *arguments)

    monkeypatch.setattr(linking.Linker, "link", watched)
    for name, value in limits.items():
        monkeypatch.setattr(linking, name, value)
    project.index(rebuild=True)
    assert (len(seen), alive) == (linkers, {1})
    assert project.export() == expected
    folder.write("core/shapes.py", FILES["core/shapes.py"].replace("return Box()", "return 1"))
    assert not project.callers("Box.open").edges


def test_workers_read_their_inputs_from_a_file_that_does_not_outlast_them(real_folder, monkeypatch):
    project = write_files(real_folder)
    expected, left_by_a_crash = project.export(), local_folder(real_folder.root) / "index.db-linking"
    left_by_a_crash.write_text("not a database")
    monkeypatch.setattr(linking, "_MIN_FILES_FOR_WORKERS", 1)
    project.index(rebuild=True, jobs=2)
    assert project.export() == expected
    assert [edge.source for edge in project.callers("show").edges] == ["web/page.ts"]
    assert not left_by_a_crash.exists()


def test_a_worker_that_is_full_is_replaced_and_no_job_is_lost(tmp_path, monkeypatch):
    (tmp_path / "tiring.py").write_text(
        "import os\n"
        "from kengraph.workers import messages\n"
        "def serve():\n"
        "    answer = lambda batch: messages.Replies([os.getpid() for _ in batch], batch[0][0] == 'heavy')\n"
        "    messages.serve(int, lambda setup: answer)\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    jobs = [(name, b"") for name in ("first", "heavy", "third", "fourth")]
    by_job = dict(WorkerPool("tiring", 0, int, 1).run(iter(jobs), 1))
    assert by_job["first"] == by_job["heavy"] != by_job["third"] == by_job["fourth"]
