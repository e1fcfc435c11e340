"""Score search by NDCG@10 with each choice of signals, then time it on Django: `python -m benchmarks.search`.

The queries under `queries/` are model-written and model-labelled. A hit is the labelled definition or heading itself.
"""

import argparse
import json
import math
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean, median, quantiles

from benchmarks.corpora import DJANGO, FLASK, copy_of
from benchmarks.timing import SETTLE_SECONDS, kg, machine, prepare, timed
from kengraph import Project

CORPORA = {
    "django-5.2.7": DJANGO,
    "flask-3.1.2": FLASK,
    "rich-14.1.0": {"from": "sdist", "name": "rich", "version": "14.1.0"},
    "click-8.2.1": {"from": "sdist", "name": "click", "version": "8.2.1"},
    "httpx-0.28.1": {"from": "sdist", "name": "httpx", "version": "0.28.1"},
    "jinja2-3.1.6": {"from": "sdist", "name": "jinja2", "version": "3.1.6"},
    "werkzeug-3.1.3": {"from": "sdist", "name": "werkzeug", "version": "3.1.3"},
    "rxjs-7.8.2": {"from": "npm", "name": "rxjs", "version": "7.8.2", "drop": ["dist"]},
    "cobra-1.6.1": {"from": "deb", "name": "golang-github-spf13-cobra-dev", "version": "1.6.1-1"},
    "jsoup-1.15.3": {"from": "deb-src", "name": "jsoup", "version": "1.15.3-1"},
    "ignore-0.4.18": {"from": "deb", "name": "librust-ignore-dev", "version": "0.4.18-2+b1"},
}
CHOICES = ("fts,vector,graph", "vector,graph", "fts,graph", "fts,vector", "fts", "vector")


def queries():
    for file in sorted((Path(__file__).parent / "queries").glob("*.jsonl")):
        for line in file.read_text(encoding="utf-8").splitlines():
            yield json.loads(line) | {"set": file.stem}


def ndcg(hits, relevant):
    unseen = [{(label["file"], line) for line in (label["line"], *label.get("alt_lines", []))} for label in relevant]
    gain = 0.0
    for rank, hit in enumerate(hits[:10]):
        if found := next((places for places in unseen if (hit.node.path, hit.node.line) in places), None):
            unseen.remove(found)
            gain += 1 / math.log2(rank + 2)
    return gain / sum(1 / math.log2(rank + 2) for rank in range(len(relevant)))


def quality(model, only):
    asked = [query for query in queries() if only in (None, query["set"])]
    scores = defaultdict(lambda: defaultdict(list))
    for corpus in dict.fromkeys(query["corpus"] for query in asked):
        with copy_of(CORPORA[corpus]) as root:
            with Project.create(root) as project:
                project.set_config("search.model", model)
                project.index()
            with Project.open(root, sync=False) as project:
                for query in (query for query in asked if query["corpus"] == corpus):
                    for choice in CHOICES:
                        found = project.search(query["query"], signals=choice.split(","), limit=10)
                        if ",".join(found.signals) != choice:
                            sys.exit("There is no embedding model, so the figures would be wrong.")
                        for group in (("Set", query["set"]), ("Kind", query["kind"]), ("Sum", "all")):
                            scores[group][choice].append(ndcg(found.results, query["relevant"]))
    print(f"| NDCG@10 | Queries | {' | '.join(CHOICES)} |\n| --- |{' --: |' * (len(CHOICES) + 1)}")
    for (_, name), by_choice in sorted(scores.items()):
        figures = " | ".join(f"{mean(by_choice[choice]):.3f}" for choice in CHOICES)
        print(f"| {name} | {len(by_choice[CHOICES[0]])} | {figures} |")


def speed(runs):
    texts = [query["query"] for query in queries() if query["corpus"] == "django-5.2.7"]
    prepare()
    with copy_of(DJANGO) as root:
        for command in (["init", "-q"], ["add", "."]):
            subprocess.run(["git", *command], cwd=root, check=True, capture_output=True)
        time.sleep(SETTLE_SECONDS)
        with Project.open(root) as project:
            if "vector" not in project.search("fetch the model").signals:
                sys.exit("There is no embedding model, so the figures would be wrong.")
        first = []
        for _ in range(runs):
            kg(root, "index", "--rebuild")
            first.append(kg(root, "search", texts[0]))
        with Project.open(root, sync=False) as project:
            project.search("load the vectors")
            warm = [timed(project.search, text) for text in texts]
        whole = [kg(root, "search", text) for text in texts]
    print(f"\n{machine()}\n")
    print("| Django 5.2.7 | Median | 9 in 10 within |\n| --- | --: | --: |")
    for name, seconds in (("A query in an open project, with no update", warm), ("A whole `kg search`", whole)):
        print(f"| {name} | {median(seconds) * 1000:.0f} ms | {quantiles(seconds, n=10)[-1] * 1000:.0f} ms |")
    print(f"| The first `kg search`, which builds the vectors | {median(first):.1f} s | |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["quality", "speed"], help="by default, both")
    parser.add_argument("--model", default="minilm", help="for quality: a value of the setting search.model")
    parser.add_argument("--set", help="for quality: one file of queries, such as `first`")
    parser.add_argument("--runs", type=int, default=3, help="of the first search")
    arguments = parser.parse_args()
    if arguments.part != "speed":
        quality(arguments.model, arguments.set)
    if arguments.part != "quality":
        speed(arguments.runs)


if __name__ == "__main__":
    main()
