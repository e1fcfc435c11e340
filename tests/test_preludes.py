"""A stub is extracted only when linking reaches it."""

import pytest

from kengraph.code.languages import base_languages
from kengraph.frameworks import preludes_for
from kengraph.indexing import extracting, linking
from kengraph.store.files import Files

FAMILIES = {language.family: language for language in base_languages()}
FERRY = "export class Ferry { book() {} }\n"
USE = 'import { container } from "tsyringe";\nimport { Ferry } from "./ferry";\ncontainer.resolve(Ferry).book();\n'


@pytest.fixture
def stored(monkeypatch):
    paths, put = [], Files.put_prelude
    monkeypatch.setattr(Files, "put_prelude", lambda self, path, facts: (paths.append(path), put(self, path, facts)))
    return paths


@pytest.mark.parametrize("family", FAMILIES)
def test_every_stub_can_be_extracted(family):
    worker = extracting._Worker(({}, None, []))
    for path, stubs in preludes_for(FAMILIES[family]).items():
        reply = worker._reply(path, b"".join(stub.read_bytes() for stub in stubs))
        assert reply.extracted, (path, reply)


def test_a_project_with_no_framework_extracts_no_stub_of_one(folder, stored):
    folder.write("a.py", "def f(): return [1].pop()\n")
    folder.write("a.ts", "[1].map((x) => x);\n")
    folder.write("A.cs", 'using System;\nclass A { int F() => new A().F() + "a".Trim().Length; }\n').index()
    own = {language.stub_path(stub) for language in base_languages() for stub in language.stub_files()}
    assert {"/python/builtins", "/typescript/globalThis", "/csharp/System"} <= set(stored) <= own


@pytest.mark.parametrize("min_files_for_workers", [1, 200])
def test_an_update_extracts_the_stub_of_a_new_import(real_folder, stored, monkeypatch, min_files_for_workers):
    real_folder.write("ferry.ts", FERRY).index()
    assert "/typescript/tsyringe" not in stored
    monkeypatch.setattr(linking, "_MIN_FILES_FOR_WORKERS", min_files_for_workers)
    real_folder.write("use.ts", USE).index(jobs=2)
    assert [edge.source for edge in real_folder.project.callers("Ferry.book").edges] == ["use.ts"]
    assert stored.count("/typescript/tsyringe") == 1


def test_another_project_takes_the_stubs_from_the_cache(folder, new_folder, monkeypatch):
    code = "class Ferry:\n    def book(self): ...\n[Ferry()].pop().book()\n"
    folder.write("a.py", code).index()
    extracted, reply = [], extracting._Worker._reply
    monkeypatch.setattr(extracting._Worker, "_reply", lambda *given: extracted.append(given[1]) or reply(*given))
    assert len(new_folder().write("a.py", code).callers("Ferry.book").edges) == 1
    assert extracted == ["a.py"]
