"""Learn search's weights from labelled queries, or score them on other projects: `python -m benchmarks.ranking`."""

import argparse
import json
import math
import re
from collections import defaultdict
from itertools import chain
from statistics import mean

import numpy as np

from benchmarks.ranking import fitting, projection, tables
from kengraph.model.graph import SIGNALS
from kengraph.search import reranking, weights
from kengraph.search.searching import Request, Search

PRIOR_STEP = 3  # a few factors need only every third query


def train():
    projects = [project for project in tables.PROJECTS if project["use"] == "train"]
    asked = [(project, tables.questions(project) + tables.queries(project)) for project in projects]
    mapping = projection.fitted(list(map(projection.embedded_pairs, projects)))
    for_priors = [tables.prior_tables(project, queries[::PRIOR_STEP], mapping) for project, queries in asked]
    learned = {
        "priors": fitting.priors(list(chain(*for_priors))),
        "words": fitting.words([tables.word_hits(project, queries) for project, queries in asked]),
    }
    found = [tables.feature_tables(project, queries, learned | {"projection": mapping}) for project, queries in asked]
    save(learned, fitting.network(list(chain(*found))))
    np.save(weights.PROJECTION_FILE, mapping)
    print(f"Learned from {sum(len(queries) for _, queries in asked):,} queries on {len(projects)} projects.")


def save(learned, network):
    def rounded(values):
        return [round(float(value), 4) + 0.0 for value in values]

    rows = zip(network.features, network.direct, network.hidden, strict=True)
    stored = learned | {
        "features": {name: rounded([direct, *hidden]) for name, direct, hidden in rows},
        "biases": rounded(network.biases),
        "output": rounded(network.output),
    }
    text = re.sub(r"\[[^]]*]", lambda row: "".join(row[0].split()), json.dumps(stored, indent=1))
    weights.FILE.write_text(text + "\n", encoding="utf-8")


def test():
    scores = defaultdict(list)
    for project in (project for project in tables.PROJECTS if project["use"] == "test"):
        asked = tables.questions(project) + tables.queries(project)
        for group, pair in tables.searching(project, lambda *parts, asked=asked: list(scored(*parts, asked))):
            sort = "Questions" if group.startswith("Questions") else "Commits"
            for row in ((sort, 0, sort), (sort, 1, group), (sort, 2, project["name"])):
                scores[row].append(pair)
    print("| NDCG@10 | Queries | Fused | Reordered |\n| --- | --: | --: | --: |")
    for (*_, name), pairs in sorted(scores.items()):
        print(f"| {name} | {len(pairs):,} | {' | '.join(f'{mean(stage):.3f}' for stage in zip(*pairs, strict=True))} |")


def scored(graph, search_tables, ranker, asked):
    places = tables.positions_by_id(graph, ranker)
    for query in asked:
        search = Search(graph, search_tables, ranker, Request(query["query"], SIGNALS, 60))
        labels = [places[id_] for id_ in query["labels"]]
        orders = list(search.fused(reranking.DEPTH)), [position for position, _ in search.best(10)]
        yield tables.group_of(query, ranker.catalog.roles[labels[0]]), [ndcg(order, labels) for order in orders]


def ndcg(order, labels):
    gain = sum(1 / math.log2(rank + 2) for rank, position in enumerate(order[:10]) if position in labels)
    return gain / sum(1 / math.log2(rank + 2) for rank in range(len(labels)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["train", "test"])
    parser.add_argument("--reuse", action="store_true", help="keep the last run's tables, if only the fitting changed")
    arguments = parser.parse_args()
    if not arguments.reuse:
        tables.forget()
    train() if arguments.part == "train" else test()


if __name__ == "__main__":
    main()
