"""Score call edges against what compilers resolve on real projects: `python -m benchmarks.accuracy`.

The unit is a (calling file, definition) pair. A function's overload signatures, or a class and its constructor, are one
definition. An edge is judged only where the compiler resolved a call of that name on that line.
"""

import argparse
import gzip
import json
import sys
from collections import defaultdict
from pathlib import Path

from benchmarks.corpora import copy_of
from kengraph import Project

TRUTH = Path(__file__).parent / "truth"
PRECISION, RECALL = 0.98, 0.95
CONSTRUCTORS = {"__init__", "__new__", "constructor"}


def score(sites, graph):
    """The right pairs, and a line of description for each wrong one and each missed one."""
    nodes, by_line = {node.id: node for node in graph.nodes}, defaultdict(list)
    for site in sites:
        site["definition"] = frozenset((target["file"], target["line"]) for target in site["targets"])
        by_line[site["file"], site["line"]].append(site)

    right, wrong = set(), {}
    for edge in graph.edges:
        callee = nodes[edge.target]
        if edge.kind != "calls" or callee.path is None:
            continue
        here, place = by_line[edge.path, edge.line], (callee.path, callee.line)
        hits = {(site["file"], site["definition"]) for site in here if place in site["definition"]}
        right |= hits
        spellings = callee.fqn.split(".")[-2:] if callee.name in CONSTRUCTORS else [callee.name]
        if not hits and any(site["name"] in spellings for site in here):
            wrong[edge.path, place] = f"wrong   {edge.path}:{edge.line} -> {callee.id}"

    missed = {
        (site["file"], site["definition"]): "missed  {file}:{line} {name} -> ".format(**site)
        + "{file}:{line}".format(**site["targets"][0])
        for site in sites
        if site["targets"] and (site["file"], site["definition"]) not in right
    }
    return right, sorted(wrong.values()), list(missed.values())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="languages or projects (default: all)")
    parser.add_argument("-v", action="store_true", help="list the wrong and the missed calls")
    arguments = parser.parse_args()
    truths = []
    for file in TRUTH.glob("*.jsonl.gz"):
        with gzip.open(file, "rt", encoding="utf-8") as lines:
            header, *sites = map(json.loads, lines)
        if not arguments.only or {header["corpus"], header["language"]} & set(arguments.only):
            truths.append((header, sites))

    is_short = not truths
    print("| Language | Project | Pairs | Precision | Recall | Judge |\n| --- | --- | --: | --: | --: | --- |")
    for header, sites in sorted(truths, key=lambda truth: (truth[0]["language"], truth[0]["corpus"])):
        with copy_of(header["source"]) as root, Project.create(root) as project:
            right, wrong, missed = score(sites, project.export())
        pairs = len(right) + len(missed)
        precision, recall = len(right) / max(1, len(right) + len(wrong)), len(right) / pairs
        judge = header["oracle"].partition(" (")[0]
        print(f"| {header['language']} | {header['corpus']} | {pairs:,} | {precision:.1%} | {recall:.1%} | {judge} |")
        if arguments.v:
            print(*wrong, *missed, sep="\n", file=sys.stderr)
        is_short |= precision < PRECISION or recall < RECALL
    return int(is_short)


sys.exit(main())
