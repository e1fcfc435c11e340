"""Index each project once, and keep its queries and their feature tables, so that fitting takes seconds."""

import json
import pickle
import subprocess
from functools import wraps
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

from benchmarks.corpora import CACHE, GIT_URL
from benchmarks.ranking import commits
from kengraph import Project
from kengraph.model.graph import SIGNALS
from kengraph.search import fusion, priors, ranking, reranking
from kengraph.search.bm25 import Bm25
from kengraph.search.catalog import Role
from kengraph.search.features import features, word_keys
from kengraph.search.searching import Request, Search
from kengraph.store.search_tables import SearchTables

FOLDER = CACHE / "ranking"
HERE = Path(__file__).parent
PROJECTS = list(map(json.loads, (HERE / "projects.jsonl").read_text(encoding="utf-8").splitlines()))
MAX_QUERIES = 600  # of each project
PRIOR_DEPTH = 200
ASKED_AGAIN = 8  # one query in eight is also asked with no model, and one as if with another model


class Table(NamedTuple):
    """One query's candidates."""

    query: dict
    names: tuple  # of the columns
    rows: np.ndarray
    is_label: np.ndarray
    slots: list | None = None  # each row's index in the fused list


def folder_of(project):
    return FOLDER / f"{project['name'].replace('/', '_')}-{project['indexed'][:12]}"


def kept(step):
    """Run a step on a project's index, unless an earlier run left its result."""

    @wraps(step)
    def run(project, *arguments):
        file = Path(f"{folder_of(project)}.{step.__name__}.pickle")
        if not file.exists():
            file.write_bytes(pickle.dumps(searching(project, lambda *parts: step(project, *parts, *arguments))))
            print(f"{project['name']}: {step.__name__}", flush=True)
        return pickle.loads(file.read_bytes())

    return run


def forget():
    for file in FOLDER.glob("*.pickle"):
        file.unlink()


def searching(project, read):
    """Call `read` with the graph, the search tables and the ranker of a project at its indexed commit."""
    root = folder_of(project)
    if not root.exists():
        owner, name = project["name"].split("/")
        subprocess.run(["git", "clone", "-qn", GIT_URL.format(owner=owner, name=name), root], check=True)
        subprocess.run(["git", "checkout", "-q", project["indexed"]], cwd=root, check=True)
    with Project.create(root) as opened:
        opened.index(jobs=1)

        def inside(search):
            if "vector" not in search.lists.rankings:
                raise SystemExit("There is no embedding model, so the tables would be wrong.")
            return read(search.graph, SearchTables(opened._session.database), search.ranker)

        return opened._find("load the vectors", inside, SIGNALS)


@kept
def queries(project, graph, _, ranker):
    if "first" not in project:  # it has only questions
        return []
    found = list(commits.mined(folder_of(project), project, graph, ranker.catalog))
    chosen = np.random.default_rng(0).permutation(len(found))[:MAX_QUERIES]
    return [found[index] for index in chosen]


def questions(project):
    """Questions in plain words, which few subjects resemble. They are model-written and model-labelled."""
    file = HERE / "questions" / f"{project['name'].replace('/', '_')}.jsonl"
    return list(map(json.loads, file.read_text(encoding="utf-8").splitlines()))


@kept
def prior_tables(_, graph, tables, ranker, asked, projection):
    """The best matches with no priors at all, each with its score and the cases of its roles."""
    ranker, found = with_weights(ranker, projection=projection, priors={}), []
    everything, places = np.ones(len(ranker.catalog.keys), bool), positions_by_id(graph, ranker)
    for query in asked:
        lists = ranker.lists(graph, tables, query["query"], ("fts", "vector"), everything)
        blend = ranking.blended(lists.scores, everything)
        best, cases = fusion.ordered(blend, PRIOR_DEPTH), priors.cases(query["query"])
        rows = np.column_stack([np.log(blend[best]), *(ranker.catalog.has(role)[best] for role in cases)])
        is_label = np.isin(best, [places[id_] for id_ in query["labels"]])
        found.append(Table(query, ("score", *cases.values()), rows.astype(np.float32), is_label))
    return found


@kept
def word_hits(_, graph, tables, ranker, asked):
    """Each word of each query, and whether one of the labels has it."""
    bm25, places, found = Bm25(ranker.catalog), positions_by_id(graph, ranker), []
    for query in asked:
        matches, labels = bm25.matches(tables, query["query"]), [places[id_] for id_ in query["labels"]]
        found += zip(word_keys(matches), (bool(word.scores[labels].any()) for word in matches.words), strict=True)
    return found


@kept
def feature_tables(_, graph, tables, ranker, asked, learned):
    usual, without, other = (with_weights(ranker, **learned) for _ in range(3))
    model, vectors = ranker.embedding
    without.embedding, other.embedding = None, (SimpleNamespace(embed_query=model.embed_query), vectors)
    places, found = positions_by_id(graph, ranker), []
    for used, chosen in ((usual, asked), (without, asked[::ASKED_AGAIN]), (other, asked[1::ASKED_AGAIN])):
        for number, query in enumerate(chosen):
            text = (number % 2 and commits.without_names(query["query"])) or query["query"]
            labels = [places[id_] for id_ in query["labels"]]
            found.append(feature_table(graph, tables, used, query | {"query": text}, labels))
    return list(filter(None, found))


def feature_table(graph, tables, ranker, query, labels):
    search = Search(graph, tables, ranker, Request(query["query"], SIGNALS, 60))
    fused = list(search.fused(reranking.DEPTH))
    slots = reranking.movable(ranker, graph, search.lists, fused, search.is_fresh)
    if not slots:
        return None
    columns = features(ranker, graph, query["query"], search.lists, np.array(fused)[slots])
    rows = np.column_stack(list(columns.values())).astype(np.float32)
    about = query | {"group": group_of(query, ranker.catalog.roles[labels[0]])}
    return Table(about, tuple(columns), rows, np.isin(fused, labels)[slots], slots)


def group_of(query, roles):
    if "is_later" not in query:
        return "Questions on notes" if roles & Role.PROSE.value else "Questions on code"
    if roles & (Role.PROSE | Role.TEXT).value:
        return "Notes" if roles & Role.PROSE.value else "Text files"
    return "Code, later commits" if query["is_later"] else "Code, earlier commits"


def with_weights(ranker, **learned):
    other = ranking.Ranker(ranker.catalog, ranker.weights._replace(**learned))
    other.embedding = ranker.embedding
    return other


def positions_by_id(graph, ranker):
    graph.all_nodes()
    return {graph.node(key).id: position for position, key in enumerate(ranker.catalog.keys.tolist())}
