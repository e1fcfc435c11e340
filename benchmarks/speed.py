"""Time whole `kg` processes on Django, in a git repository: `python -m benchmarks.speed`."""

import argparse
import resource
import statistics
import subprocess
import time

import tree_sitter
import tree_sitter_python

from benchmarks.corpora import DJANGO, copy_of
from benchmarks.timing import SETTLE_SECONDS, kg, machine, prepare


def bare_parse(root):
    """A yardstick for the machine, whose speed can vary from hour to hour."""
    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_python.language()))
    sources = [file.read_bytes() for file in root.rglob("*.py")]
    started = time.perf_counter()
    for source in sources:
        parser.parse(source)
    return time.perf_counter() - started


def after_edit(root, path, old, new):
    file = root / path
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new + old, 1))
    return kg(root, "index")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    runs = range(parser.parse_args().runs)
    prepare()
    with copy_of(DJANGO) as root:
        for command in (["init", "-q"], ["add", "."]):
            subprocess.run(["git", *command], cwd=root, check=True, capture_output=True)
        time.sleep(SETTLE_SECONDS)
        query, in_body = "django/db/models/query.py", "        clone = self._chain()\n"
        times = {
            "Only parsing its Python files, in one process": [bare_parse(root) for _ in runs],
            "Cold index": [kg(root, "index", "--rebuild") for _ in runs],
            "Update with nothing changed": [kg(root, "index") for _ in runs],
            "`kg callers`, with its update": [kg(root, "callers", "QuerySet.filter") for _ in runs],
            "Update after editing a function's body": [
                after_edit(root, query, in_body, "        len(self)\n") for _ in runs
            ],
            "Update after adding a function to a much-imported module": [
                after_edit(root, "django/utils/functional.py", "class cached_property", f"def added{run}(): ...\n")
                for run in runs
            ],
        }
        size = (root / ".kg/local/index.db").stat().st_size
    print(machine(), end="\n\n")
    print("| Django 5.2.7 | Median | Range |\n| --- | --: | --: |")
    for name, seconds in times.items():
        print(f"| {name} | {statistics.median(seconds):.2f} s | {min(seconds):.2f} to {max(seconds):.2f} |")
    print(f"| Index on disk | {size / 1e6:.0f} MB | |")
    peak_kilobytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(f"| Peak memory of the largest process | {peak_kilobytes / 1e3:.0f} MB | |")


main()
