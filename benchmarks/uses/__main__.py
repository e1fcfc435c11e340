"""Score `callers` and `check` against a text search, on real applications.

listed:   lines that spell a name, and that `callers` has in any of its lists
resolved: those of them that are code, and that it has as an edge, a reference or an import
renamed:  lines that are code, and that `check` has in either list once the definitions alone are renamed
certain:  those of them that it has as findings
"""

import argparse
import gzip
import json
import os
import re
import sys
from statistics import mean

from benchmarks.corpora import copy_of
from benchmarks.uses import CORPORA, DATA
from kengraph import Project

MEASURES = ("listed", "resolved", "renamed", "certain")
GOALS = {"listed": 0.995, "renamed": 0.99}


def places(*lists):
    return {(item.path, item.line) for items in lists for item in items}


def rename_definition(root, name):
    file, word = root / name["path"], re.escape(name["name"].encode())
    lines = file.read_bytes().split(b"\n")
    lines[name["line"] - 1] = re.sub(rb"\b%s\b" % word, rb"\g<0>Renamed", lines[name["line"] - 1], count=1)
    file.write_bytes(b"\n".join(lines))


def score(root, names, verbose):
    hits = {measure: [] for measure in MEASURES}

    def judge(measure, name, found):
        for path, line, kind in name["sites"]:
            if kind == "code" or measure == "listed":
                hits[measure].append((path, line) in found)
                if verbose and measure in GOALS and (path, line) not in found:
                    print(f"not {measure}  {name['name']}  {path}:{line}")

    (root / ".kg").mkdir()
    with Project.open(root) as project:
        project.create_snapshot()
        ids = {(node.path, node.line, node.name.lstrip("$@")): node.id for node in project.export().nodes}
    with Project.open(root, sync=False) as project:
        for name in names:
            calls = project.callers(ids.get((name["path"], name["line"], name["name"]), name["name"]), limit=0)
            resolved = places(calls.edges, calls.references, calls.imports)
            judge("resolved", name, resolved)
            judge("listed", name, resolved | places(calls.unresolved, calls.text_matches))
    for name in names:
        rename_definition(root, name)
    with Project.open(root) as project:
        report = project.check()
    for name in names:
        judge("certain", name, places(report.findings))
        judge("renamed", name, places(report.findings, report.possible))
    return hits


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("only", nargs="*", help=f"any of {', '.join(CORPORA)} (default: all)")
    parser.add_argument("-v", action="store_true", help="list the lines that were missed")
    arguments = parser.parse_args()
    rows = []
    for corpus in arguments.only or CORPORA:
        with gzip.open(DATA / f"{corpus}.jsonl.gz") as lines, copy_of(CORPORA[corpus]) as root:
            os.environ["KG_CACHE_DIR"] = str(root.parent / "cache")
            names = list(map(json.loads, lines))
            hits = score(root, names, arguments.v)
        rows.append({measure: mean(found) for measure, found in hits.items()})
        shares = (f"{measure} {share:6.1%}" for measure, share in rows[-1].items())
        print(f"{corpus:20}{len(names):3} names {len(hits['listed']):4} lines", *shares, sep="  ", flush=True)
    means = {measure: mean(row[measure] for row in rows) for measure in MEASURES}
    print(f"{'mean':40}", *(f"{measure} {share:6.1%}" for measure, share in means.items()), sep="  ")
    return int(any(means[measure] < goal for measure, goal in GOALS.items()))


if __name__ == "__main__":
    sys.exit(main())
