"""Each public name is a promise, so none comes, goes or changes by accident."""

import copy
import dataclasses
import difflib
import doctest
import inspect
import re
from importlib import import_module
from pathlib import Path

import pytest
from public_api import LISTING, MODULES, exported, listing, members

from kengraph import KenGraphError, Project, UsageError
from kengraph.api import entities
from kengraph.api.code import SemanticExtractor
from kengraph.api.entities import Entity, EntityGraph
from kengraph.api.notes import EventBus, FileOpenedEvent, GraphConfig, GraphService, ReferenceScanner
from kengraph.model import errors

DOCS = Path(__file__).parent.parent / "docs"
STANDARD_TYPES = "Any Callable Collection ContextManager E Exception Future Iterable Mapping None Path PathLike Self "
STANDARD_TYPES += "Sequence StrEnum"
# A good value for each argument that has no default, by its name, or by its method's and its own.
GOOD = {
    "statement": "SELECT 1",
    **dict.fromkeys(["name", "start", "goal", "source", "target", "text", "old", "new"], "f"),
    **dict.fromkeys(["base", "revision", "delete_snapshot.name"], "kept"),
    **dict.fromkeys(["center_id", "notebook_id", "document_id", "source_id", "markdown_content", "content"], "a.md"),
    **dict.fromkeys(["entity_id", "from_id", "to_id"], "web"),
    **dict.fromkeys(["kind", "rel_type"], "calls"),
    **dict.fromkeys(["entities", "relationships"], ()),
    "type": "service",
    "runner": "pytest",
    "shared": "no URL",
    "format": "dot",
    "key": "exclude",
    "value": "x",
    "lang": "python",
    "setup.target": "claude",
    "file": "none.json",
    "path": ".",
    "entity": Entity("service", "db"),
    "event_type": FileOpenedEvent,
    "handler": print,
    "event": FileOpenedEvent(),
}
ODD_TEXTS = ["a\0b.py:1", "a\ud800.py:1", "/\udcff", "", " ", "x" * 5000]


def test_the_api_is_as_listed():
    difference = list(difflib.unified_diff(LISTING.read_text("utf-8").split("\n"), listing().split("\n"), n=1))
    assert not difference, "\n".join(
        [
            "The public API differs from docs/python-api.txt. A released line must not go or change.",
            "If you mean to add to it, run `python tests/public_api.py`.",
            *map(str.rstrip, difference[2:]),
        ]
    )


def test_every_type_that_a_signature_names_is_public():
    annotations = re.findall(r"(?:: |-> |class \w+\()([^=:#\n]+)", listing())
    named = {word for annotation in annotations for word in re.findall(r"\b[A-Z]\w*", annotation)}
    assert named - {name for _, name, _ in exported()} - set(STANDARD_TYPES.split()) == set()


@pytest.mark.parametrize("module", MODULES)
def test_a_public_module_shows_no_other_name(module):
    module = import_module(module)
    assert {name for name in dir(module) if not name.startswith("_")} == set(module.__all__) - {"__version__"}


def test_results_are_frozen_and_errors_share_a_base():
    classes = {name: value for _, name, value in exported() if inspect.isclass(value)}
    changeable = {n for n, c in classes.items() if dataclasses.is_dataclass(c) and not c.__dataclass_params__.frozen}
    assert changeable == {"AdjacencyList", "GraphConfig"}  # which users fill in
    raised = [value for value in (*classes.values(), *vars(errors).values()) if inspect.isclass(value)]
    assert all(issubclass(error, KenGraphError) for error in raised if issubclass(error, Exception))


def test_the_manuals_examples_give_what_they_show(folder, monkeypatch):
    page = (DOCS / "python.md").read_text(encoding="utf-8")
    folder.write("shop.py", re.search(r"(?s)```python\n(# shop\.py.*?)```", page)[1])
    monkeypatch.chdir(folder.root)
    outcome = doctest.testfile(str(DOCS / "python.md"), module_relative=False, encoding="utf-8")
    assert (outcome.failed, outcome.attempted) == (0, page.count("\n>>> "))


def test_the_example_of_an_entity_graph_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"(?s)```python\n(.*?)```", (DOCS / "records.md").read_text(encoding="utf-8"))[1], {})
    assert re.search(r"web +depends_on +db +the runbook", capsys.readouterr().out)
    assert EntityGraph("team").stats().total_entities == 2


@pytest.fixture
def calls(folder, monkeypatch):
    """Every public function and method that does work, with good values for the arguments that it must have."""
    monkeypatch.chdir(folder.root)
    folder.write("a.md", "[[a]] `f`")
    folder.write("team/graph.json", '{"entities": [{"id": "web", "type": "service", "canonical_name": "web"}]}')
    project = folder.write("a.py", "def f(): f()")
    project.create_snapshot(label="kept")
    owners = project, project.notes, EventBus(), ReferenceScanner(), SemanticExtractor(), EntityGraph("team")
    functions = [getattr(owner, name) for owner in owners for name in members(type(owner)) if name[0] != "_"]
    functions += [getattr(entities, name) for name in entities.__all__ if name.islower()]
    found = []
    for function in sorted(filter(inspect.isroutine, functions), key=lambda f: "delete" in f.__name__):
        parameters = inspect.signature(function).parameters.values()
        needed = [p.name for p in parameters if p.default is p.empty]
        good = {name: GOOD.get(f"{function.__name__}.{name}", GOOD[name]) for name in needed}
        found += [(function, good, parameter) for parameter in parameters]
    return found


def test_an_argument_of_the_wrong_type_or_size_is_refused_by_name(calls):
    tried = 0
    for function, good, parameter in calls:
        wrong = [object(), b"f", 1.5, [7]] + [None] * ("None" not in parameter.annotation)
        wrong += [-1, 10**9 + 1, 10**5000, True, "1"] if parameter.annotation.startswith("int") else []
        wrong += ["no", 1] if parameter.annotation == "bool" else []
        for value in wrong if parameter.annotation not in ("Any", "object") else ():
            with pytest.raises(UsageError, match=f"`{parameter.name}`"):
                function(**good | {parameter.name: value})
            tried += 1
    assert tried > 700


def test_any_text_and_any_count_gives_an_answer_or_an_error_of_ours(calls):
    failures = []
    for function, good, parameter in calls:
        texts = ODD_TEXTS if re.match(r"(\w+ \| |Iterable\[)?str|Any", parameter.annotation) else []
        for value in [0, 10**9] if parameter.annotation.startswith("int") else texts:
            try:
                outcome = function(**good | {parameter.name: value})
                if hasattr(outcome, "result"):
                    outcome.result()
            except KenGraphError:
                pass
            except Exception as error:
                failures.append(f"{function.__name__}({parameter.name}={value!a:.20}): {error!a:.100}")
    assert failures == []


def test_a_closed_project_says_so(calls, folder):
    project = folder.project
    snapshot = project.snapshots().snapshots[0]
    project.close()
    project.close()
    for function, good, _ in calls:
        if getattr(function, "__self__", None) in (project, project.notes):
            with pytest.raises(UsageError, match="closed"):
                outcome = function(**good)
                outcome.result() if hasattr(outcome, "result") else outcome.__enter__()
    assert project.root == folder.root
    assert "a.py::f" in [node.id for node in snapshot.graph.nodes]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Project("."), r"Project\.open"),
        (lambda: Project.open("a\0b"), "NUL"),
        (lambda: GraphService(EventBus()), "`project` must be Project"),
        (lambda: GraphConfig(min_refs="2"), "`min_refs` must be int"),
        (lambda: GraphConfig(link_distance=float("nan")), "`link_distance` is out of range"),
        (lambda: EntityGraph(None), "`folder` must be"),
        (lambda: EntityGraph("team").add_entity(Entity("service", "a\0b")), "NUL"),
        (lambda: EntityGraph("team").add_entity(Entity("service", 7)), "`canonical_name` must be"),
    ],
)
def test_objects_are_not_made_of_wrong_parts(make, message):
    with pytest.raises(UsageError, match=message):
        make()


def test_a_list_may_be_any_iterable_or_one_string(folder):
    project = folder.write("a.py", "def f(): ...\nclass F: ...")
    for kinds in ("class", ["class"], (kind for kind in ["class"])):
        assert [hit.node.name for hit in project.search("f", kinds=kinds).results] == ["F"]


def test_the_entities_in_a_string_of_code_are_left_out():
    code = "import os, flask\napp = flask.Flask('a')\n@app.route('/')\ndef home(): return os.environ['HOME']"
    extractor = SemanticExtractor()
    assert [symbol.name for symbol in extractor.extract_symbols(code, "py")] == ["main", "os", "flask", "app", "home"]
    ends = {end for found in extractor.extract_relationships(code, "py") for end in (found.source, found.target)}
    assert "main.py::home" in ends
    assert not [end for end in ends if end.startswith(("config_key:", "api_endpoint:"))]


def test_query_related_is_a_pair_that_tells_whether_it_was_cut(tmp_path):
    graph = EntityGraph(tmp_path)
    web, db = (graph.add_entity(Entity("service", name)) for name in ("web", "db"))
    link = graph.add_relationship(web.id, db.id, "calls")
    whole, cut = graph.query_related(web.id), copy.deepcopy(graph.query_related(web.id, max_nodes=1))
    assert (whole, whole.truncated, cut, cut.truncated) == (([web, db], [link]), False, ([web], []), True)
