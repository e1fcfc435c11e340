"""Time the hottest part of extraction as it is, and written in C: `python -m benchmarks.compiled`. It needs `cc`."""

import ctypes
import gc
import subprocess
import time
from importlib.metadata import version
from pathlib import Path

import tree_sitter
import tree_sitter_python

from benchmarks.corpora import DJANGO, copy_of
from benchmarks.timing import machine
from kengraph.code.extract import syntax, terms
from kengraph.code.extract.fact_kinds import KINDS, PLAIN_KINDS
from kengraph.tsg import Haystack, TrustedProgram

HERE = Path(__file__).parent
TREE_SITTER = {"from": "sdist", "name": "tree-sitter", "version": version("tree-sitter")}


class Totals(ctypes.Structure):
    _fields_ = (("terms", ctypes.c_long), ("facts", ctypes.c_long), ("seconds", ctypes.c_double))


def compiled(patterns):
    with copy_of(TREE_SITTER) as root:
        core = root / "tree_sitter/core/lib"
        sources = [f"-I{core}/include", f"-I{core}/src", core / "src/lib.c", HERE / "hottest.c"]
        subprocess.run(
            ["cc", "-O3", "-shared", "-fPIC", "-Wl,-Bsymbolic", "-o", root / "hottest.so", *sources], check=True
        )
        library = ctypes.CDLL(root / "hottest.so")
    pointer_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    language = pointer_in(("PyCapsule_GetPointer", ctypes.pythonapi))(
        tree_sitter_python.language(), b"tree_sitter.Language"
    )
    assert library.prepare(ctypes.c_void_p(language), patterns.encode())
    return library


def main():
    grammar = tree_sitter.Language(tree_sitter_python.language())
    parser, program = (
        tree_sitter.Parser(grammar),
        TrustedProgram(grammar, syntax.FUNCTIONS | terms.FUNCTIONS, PLAIN_KINDS, KINDS),
    )
    rules = program.load({"hottest.tsg": (HERE / "hottest.tsg").read_text()})
    library, in_python, in_c = compiled("\n".join(stanza.query for stanza in rules.patterns)), Totals(), Totals()
    with copy_of(DJANGO) as root:
        sources = [file.read_bytes() for file in sorted(root.rglob("*.py"))]
    gc.disable()  # as in a worker
    for source in sources:
        tree, started = parser.parse(source), time.process_time()
        graph = program.run([rules], tree.root_node, Haystack(b""), {})  # these patterns need no words
        in_python.terms += len(graph.scoped["expr"])
        in_python.facts += sum(map(len, graph.plain.values()))
        del graph
        in_python.seconds += time.process_time() - started
        library.extract(source, len(source), ctypes.byref(in_c))
    assert (in_python.terms, in_python.facts) == (in_c.terms, in_c.facts)
    print(machine(), f"\n\n{in_c.terms:,} terms and {in_c.facts:,} facts from {len(sources):,} files of Django")
    print(f"Python {in_python.seconds:.2f} s, C {in_c.seconds:.2f} s: {in_python.seconds / in_c.seconds:.1f} times")


if __name__ == "__main__":
    main()
