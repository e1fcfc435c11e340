"""Add a project to the accuracy benchmark, by asking a compiler for the definition behind each of its calls.

    python -m benchmarks.accuracy.record click-8.2.1 python '{"from": "sdist", "name": "click", "version": "8.2.1"}' \\
        python benchmarks/accuracy/oracles/py_oracle.py {} PYTHON

`{}` stands for a copy of the project. Each oracle's first lines say what it needs.
"""

import gzip
import json
import subprocess
import sys
from pathlib import Path

from benchmarks.corpora import copy_of


def main(corpus, language, source, *command):
    with copy_of(json.loads(source)) as root:
        output = subprocess.check_output([part.replace("{}", str(root)) for part in command], text=True)
    oracle, *sites = map(json.loads, output.splitlines())
    header = {"corpus": corpus, "language": language, "source": json.loads(source), "oracle": oracle["oracle"]}
    known = [site for site in sites if site["targets"] is not None]  # null: the compiler does not know either
    with gzip.GzipFile(Path(__file__).parent / "truth" / f"{corpus}.jsonl.gz", "wb", mtime=0) as file:
        file.write("".join(json.dumps(line) + "\n" for line in (header, *known)).encode())
    print(f"{len(known):,} of {len(sites):,} call sites have a known target")


if __name__ == "__main__":
    main(*sys.argv[1:])
