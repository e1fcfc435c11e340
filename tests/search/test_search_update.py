import shutil

import pytest
from hypothesis import strategies as st
from property_support import below, pick, scenarios, several

from kengraph import Project
from kengraph.search.models.static import StaticModel

WORDS = ["cart", "price", "walrus", "token", "cache", "parse", "river", "stone", "email", "queue"]
QUERIES = ["cart price", "walrus by the river", "parse the email token", "who calls run0", "run1", "stone cache queue"]
PATHS = [*(f"m{n}.py" for n in range(5)), "a.md", "b.md"]
PHRASES = several(st.sampled_from(WORDS), 1, 4)


@st.composite
def contents(draw, path):
    numbers = draw(st.permutations(range(5)))[: draw(below(5))]
    if path.endswith(".md"):
        return "".join(f"## Part {n}\n\n{' '.join(draw(PHRASES))} `m{n}.run{draw(below(3))}`\n\n" for n in numbers)
    calls = (f"m{draw(below(5))}.run{draw(below(3))}({', '.join(draw(PHRASES))})" for _ in numbers)
    return "import m0, m1, m2, m3, m4\n" + "".join(f"def run{n}(): {next(calls)}\n" for n in numbers)


def test_results_after_updates_equal_those_after_a_rebuild(new_folder, model):
    @scenarios(2)
    def _(draw):
        folder = new_folder()
        for path in draw(st.permutations(PATHS)):
            folder.write(path, draw(contents(path))).index()
        for step in range(8):
            for path in draw(st.permutations(PATHS))[:2]:
                folder.write(path, draw(contents(path)))
            if draw(st.booleans()):
                (folder.root / pick(draw, PATHS)).unlink(missing_ok=True)
            folder.project.add("decision", f"Choice {step}", text=" ".join(draw(PHRASES)))
            if step % 3 == 2:
                folder.project.remove(f"Choice {step - 1}")
            updated = [folder.project.search(query, limit=0) for query in QUERIES], folder.project.context(QUERIES[0])
            assert any(found.results for found in updated[0])
            if step % 2:
                copy = shutil.copytree(
                    folder.root, folder.root.with_name(str(step)), ignore=shutil.ignore_patterns("local")
                )
                with Project.open(copy) as rebuilt:
                    assert updated == (
                        [rebuilt.search(query, limit=0) for query in QUERIES],
                        rebuilt.context(QUERIES[0]),
                    )


def test_only_passages_whose_content_changed_are_embedded_again(folder, model, monkeypatch):
    embedded, embed = [], StaticModel.embed_passages
    monkeypatch.setattr(StaticModel, "embed_passages", lambda self, new: embedded.extend(new) or embed(self, new))
    folder.write("a.py", "def one(): return 1\ndef two(): return 2\n").index()
    assert embedded == []
    folder.project.search("one")
    assert [passage.name for passage in embedded] == ["a", "one", "two"]
    embedded.clear()
    folder.write("a.py", "def two(): return 2\ndef one(): return walrus\n").search("one")
    assert [passage.name for passage in embedded] == ["one"]


def test_vectors_are_built_in_steps_that_outlast_an_interruption(folder, model, monkeypatch):
    monkeypatch.setattr(StaticModel, "passages_per_step", 1)
    for name in "abc":
        folder.write(f"{name}.py", "def feed(): return walrus\n").index()
    reports = []

    def progress(stage, done, total):
        if stage == "Embedding":
            reports.append((done, total))
            if reports[-1] == (2, 3):
                raise KeyboardInterrupt

    with Project.open(folder.root, progress=progress) as project:
        with pytest.raises(KeyboardInterrupt):
            project.search("walrus")
        assert len(project.search("walrus", signals="vector", kinds="function").results) == 3
    assert reports[-1] == (2, 2)


def test_an_open_project_sees_what_another_has_indexed(folder, model):
    folder.write("a.py", "def feed(): return seal\n")
    with Project.open(folder.root, sync=False) as other:
        other.search("walrus")
        expected = folder.write("b.py", "def groom(): return walrus\n").search("walrus")
        assert other.search("walrus") == expected
    assert expected.results[0].node.name == "groom"
