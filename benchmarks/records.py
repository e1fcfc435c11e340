"""Time queries and writes on a project with many records: `python -m benchmarks.records`."""

import argparse
import json
import os
import platform
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from kengraph import Project
from kengraph.api.entities import EntityGraph, EntityType, RelType

TARGET_MS = 10  # for the median of a warm query
SETTLE_SECONDS = 2.1  # a file younger than this is hashed again by every update
FILES, FUNCTIONS = 100, 50
VERBS = ("Cache", "Retry", "Sign", "Shard", "Throttle", "Batch", "Encrypt", "Expire", "Mirror", "Queue")
NOUNS = ("sessions", "invoices", "uploads", "tokens", "orders", "emails", "reports", "webhooks", "exports", "logins")


def write_code(root):
    for file in range(FILES):
        functions = (f"def f{file}_{n}(x):\n    return x + {file * FUNCTIONS + n}\n" for n in range(FUNCTIONS))
        (root / f"m{file}.py").write_text("".join(functions))


def write_records(project, count, chance):
    """Each record is linked to one other, and every fifth to a function too. Returns their names."""
    names = [f"{chance.choice(VERBS)} {chance.choice(NOUNS)} {number:06}" for number in range(count)]
    project.add("decision", "Anchors", about=[f"m{f}.py::f{f}_{n}" for f in range(FILES) for n in range(FUNCTIONS)])
    anchors = [link["anchor"] for link in json.loads((project.root / ".kg/graph.json").read_text())["relationships"]]
    project.remove("Anchors")
    entities = [
        {"id": name, "type": chance.choice(list(EntityType)), "canonical_name": name, "text": f"Why we {name}. " * 4}
        for name in names
    ]
    links = [
        {"from_id": name, "to_id": chance.choice(names), "rel_type": chance.choice(list(RelType))} for name in names
    ]
    for name in names[::5]:
        anchor = chance.choice(anchors)
        links.append({"from_id": name, "to_id": anchor["id"], "rel_type": "relates_to", "anchor": anchor})
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "graph.json")).write_text(json.dumps({"entities": entities, "relationships": links}))
        project.import_(file)
    return names


def timed(action, inputs):
    milliseconds = []
    for value in inputs:
        started = time.perf_counter()
        action(value)
        milliseconds.append(1000 * (time.perf_counter() - started))
    return sorted(milliseconds)


def warm_queries(root, names):
    graph = EntityGraph(root / ".kg")

    def in_memory(name):
        assert graph.query_related(graph.query_by_name(name)[0].id)[1]

    with Project.open(root) as syncing, Project.open(root, sync=False) as project:
        queries = {
            "`EntityGraph`: `query_by_name`, then `query_related`": in_memory,
            "`Project.query`, with `sync=False`": project.query,
            "`Project.show` of a record, with `sync=False`": project.show,
            "`Project.query`, checking the files first": syncing.query,
        }
        for query in queries.values():
            query(names[0])
        return {title: timed(query, names) for title, query in queries.items()}


def other_work(project, runs):
    def edit(run):
        file = project.root / f"m{run}.py"
        file.write_text(file.read_text().replace("x + ", "x - ", 1))
        project.index()

    def add(run):
        project.add("incident", f"Outage {run}")
        project.index()

    return {
        "`Project.query` that matches a tenth of the records": timed(project.query, VERBS),
        "Update after editing a function": timed(edit, runs),
        "Adding a record, and the update after it": timed(add, runs),
        "Opening an `EntityGraph`": timed(lambda _: EntityGraph(project.root / ".kg"), runs),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=50_000)
    parser.add_argument("--runs", type=int, default=3, help="of each write")
    arguments, chance = parser.parse_args(), random.Random(1)
    with tempfile.TemporaryDirectory() as folder, Project.create(folder) as project:
        write_code(project.root)
        names = write_records(project, arguments.records, chance)
        time.sleep(SETTLE_SECONDS)
        stats = project.stats(recorded=True)
        size = (project.root / ".kg/graph.json").stat().st_size
        warm = warm_queries(project.root, chance.choices(names, k=200))
        others = other_work(project, range(arguments.runs))
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, {platform.machine()}\n")
    print(
        f"| {stats.total_entities:,} records, {stats.total_relationships:,} relationships, {size / 1e6:.0f} MB", end=""
    )
    print(" | Median | 95th percentile |\n| --- | --: | --: |")
    for title, times in (warm | others).items():
        print(f"| {title} | {statistics.median(times):,.1f} ms | {times[int(0.95 * len(times))]:,.1f} ms |")
    if slow := [title for title, times in warm.items() if statistics.median(times) >= TARGET_MS]:
        sys.exit(f"Over {TARGET_MS} ms: {'; '.join(slow)}")


main()
