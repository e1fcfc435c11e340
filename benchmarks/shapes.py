"""Look for costs that grow faster than their input: `python -m benchmarks.shapes [WORD]`.

Each generated project is measured at its full size and at a quarter of that. Linear work takes four times as long.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import commit_all, machine, prepare, timed
from kengraph import Project


def lines(template, count):
    return "".join(template.format(n=n, before=max(n - 1, 0)) for n in range(count))


def one_file(count):
    return {"big.py": lines("def f{n}():\n    return f{before}()\n", count)}, "f0"


def one_class(count):
    return {"Big.java": "class Big {\n" + lines("int f{n}() {{ return f{before}(); }}\n", count) + "}\n"}, "f0"


def namesakes(count):
    files = {f"p{n % 50}/m{n}.py": "def run(): ...\ndef main(x):\n    run()\n    x.run()\n" for n in range(count)}
    return files | {"README.md": lines("`run()` and `m{n}.run`\n", count)}, "m0.run"


def implementations(count):
    files = {f"p{n % 50}/t{n}.go": f"package p\ntype T{n} struct{{}}\nfunc (T{n}) Run() {{}}\n" for n in range(count)}
    return files | {
        "i.go": "package i\ntype Runner interface { Run() }\nfunc Use(r Runner) { r.Run() }\n"
    }, "Runner.Run"


def hub(count):
    callers = "from hub import log\n" + lines("def f{n}():\n    log()\n", 100)
    return {f"m{n}.py": callers for n in range(count // 100)} | {"hub.py": "def log(): ...\n"}, "hub.log"


def re_exports(count):
    files = {
        f"m{n}.ts": f"export * from './m{n - 1}';\nimport {{ f }} from './m{n - 1}';\nf();\n" for n in range(count)
    }
    return files | {"m0.ts": "export function f() {}\n"}, "m0.ts::f"


def heirs(count):
    heir = "class C{n}(C{before}):\n    def m{n}(self):\n        self.first()\n"
    return {"heirs.py": "class C0:\n    def first(self): ...\n" + lines(heir, count).partition("first()\n")[2]}, "first"


def long_expressions(count):
    chain = "'a'" + " +\n'b\\n\\n\\n'" * count
    text = chain.replace("'", '"')
    return {
        "a.py": f"def f():\n    return ({chain})\n",
        "a.ts": f"const a = {chain};\n",
        "a.go": f"package a\nconst a = {text}\n",
        "A.java": f"class A {{ String a = {text}; }}\n",
        "a.rs": f"fn a() -> String {{ {text} }}\n",
    }, "a.py::f"


SHAPES = {
    "Functions in one file": (one_file, 20_000),
    "Methods in one class": (one_class, 20_000),
    "Definitions of one name": (namesakes, 5_000),
    "Implementations of one interface": (implementations, 5_000),
    "Callers of one function": (hub, 50_000),
    "A chain of re-exports": (re_exports, 2_000),
    "A chain of heirs": (heirs, 2_000),
    "Operands in one expression": (long_expressions, 8_000),
}


def write(root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(exist_ok=True)
        (root / path).write_text(text)


def measure(shape, count):
    files, name = shape(count)
    with tempfile.TemporaryDirectory() as folder, Project.create(folder) as project:
        write(Path(folder), files)
        seconds = {"index": timed(project.index)}
        assert not project.index().skipped
        with Project.open(folder, sync=False) as indexed:
            return seconds | {ask.__name__: timed(ask, name) for ask in (indexed.callers, indexed.show, indexed.impact)}


def switch_branch(count):
    """In a project of twice as many files, each of which uses a neighbour."""

    def modules(version):
        body = lines("def f{n}(x):\n    return other.f{before}(x) + " + version + "\n", 20)
        return {f"m{n}.py": f"import m{max(n - 1, 0)} as other\n{body}" for n in range(2 * count)}

    with tempfile.TemporaryDirectory() as folder, Project.create(folder) as project:
        root = Path(folder)
        write(root, modules("1"))
        commit_all(root)
        subprocess.run(["git", "checkout", "-qb", "other"], cwd=root, check=True)
        write(root, dict(list(modules("'2'").items())[::2]))
        commit_all(root)
        project.index()
        subprocess.run(["git", "checkout", "-q", "-"], cwd=root, check=True)
        return {"update": timed(project.index)}


def row(title, count, run):
    if sys.argv[1:] and sys.argv[1] not in title:
        return
    small, large = run(count // 4), run(count)
    cells = ", ".join(f"{step} {large[step]:.2f} s ({large[step] / small[step]:.1f}x)" for step in large)
    print(f"| {title} | {count:,} | {cells} |", flush=True)


def main():
    prepare()
    print(machine(), end="\n\n")
    print("| Shape | Size | Time, and its growth from a quarter of the size |\n| --- | --: | --- |")
    for title, (shape, count) in SHAPES.items():
        row(title, count, lambda size, shape=shape: measure(shape, size))
    row("Files that a switch of branch touches", 2_000, switch_branch)


if __name__ == "__main__":
    main()
