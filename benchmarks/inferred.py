"""Check `inferred` call edges against what really runs: `python -m benchmarks.inferred`.

A type checker cannot judge calls on untyped values, which is where a guess would hide. So this runs Flask's test suite
under a profiler, and looks at each inferred edge whose line was seen to call something of the target's name.
"""

import json
import os
import subprocess
import sys
from collections import Counter, defaultdict
from functools import cache

from benchmarks.corpora import FLASK, copy_of
from kengraph import Project

PLUGIN = """
import functools, inspect, json, os, sys, threading

ROOT, calls = os.getcwd() + os.sep, set()


@functools.cache
def positions(code):
    return list(code.co_positions())


def note(frame, event, argument):
    if event not in ("call", "c_call"):
        return
    caller, code = (frame.f_back, frame.f_code) if event == "call" else (frame, None)
    callee = (code.co_name, code.co_filename, code.co_firstlineno) if code else (argument.__name__, "", 0)
    while caller:
        if caller.f_code.co_filename.startswith(ROOT):
            first, last = positions(caller.f_code)[caller.f_lasti // 2][:2]
            calls.add((caller.f_code.co_filename, first or 0, last or 0, *callee))
        # A decorator's wrapper, a closure that takes *args, makes the call on behalf of its own caller.
        is_wrapper = caller.f_code.co_freevars and caller.f_code.co_flags & inspect.CO_VARARGS
        caller = caller.f_back if is_wrapper else None


def pytest_configure():
    threading.setprofile(note)
    sys.setprofile(note)


def pytest_unconfigure():
    sys.setprofile(None)
    with open(os.environ["TRACE"], "w") as file:
        relative = [[part.removeprefix(ROOT) if isinstance(part, str) else part for part in call] for call in calls]
        json.dump(relative, file)
"""


def trace(root):
    """What each line was seen to call: by (path, line, name), the (path, line) of each function."""
    tools, output = root.parent / "tools", root.parent / "trace.json"
    subprocess.run([sys.executable, "-m", "venv", tools], check=True)
    packages = ["-e", f"{root}[async,dotenv]", "pytest<9", "greenlet", "click<8.3", "werkzeug==3.1.3"]
    subprocess.run([tools / "bin/pip", "install", "--quiet", *packages], check=True, capture_output=True)
    (tools / "call_tracer.py").write_text(PLUGIN)
    environment = {**os.environ, "PYTHONPATH": str(tools), "TRACE": str(output)}
    done = subprocess.run(
        [tools / "bin/pytest", "-q", "-p", "call_tracer"], cwd=root, env=environment, capture_output=True, text=True
    )
    print("Flask's suite:", done.stdout.strip().splitlines()[-1])
    seen = defaultdict(set)
    for path, first, last, name, callee_path, start in json.loads(output.read_text()):
        for line in range(first, last + 1):
            seen[path, line, name].add((callee_path, line_of_name(root / callee_path, start, name)))
    return seen


@cache
def line_of_name(file, start, name):
    """A function's code starts at its first decorator, and its node at its name."""
    lines = file.read_text(errors="replace").split("\n") if file.is_file() else []
    return next((number for number, text in enumerate(lines, 1) if number >= start and f"def {name}(" in text), start)


def main():
    with copy_of(FLASK) as root:
        with Project.create(root) as project:
            graph = project.export()
        seen = trace(root)
    nodes, overriders = {node.id: node for node in graph.nodes}, defaultdict(list)
    for edge in graph.edges:
        if edge.kind == "overrides":
            overriders[edge.target].append(edge.source)

    def ran(node_id, places):
        return (nodes[node_id].path, nodes[node_id].line) in places

    def override_ran(node_id, places):
        return any(ran(other, places) or override_ran(other, places) for other in overriders[node_id])

    verdicts = Counter()
    for edge in graph.edges:
        target = nodes[edge.target]
        if edge.kind == "calls" and edge.confidence == "inferred" and target.path:
            places = seen.get((edge.path, edge.line, target.name))
            if not places:
                verdict = "not judged: nothing of that name ran from that line"
            elif ran(target.id, places):
                verdict = "held: the target ran"
            elif override_ran(target.id, places):
                verdict = "held: an override of the target ran"
            else:
                verdict = "did not hold"
                print(f"{edge.path}:{edge.line} -> {target.id}, but {sorted(places)} ran", file=sys.stderr)
            verdicts[verdict] += 1
    print(f"{verdicts.total()} inferred calls within the project")
    for verdict, count in verdicts.most_common():
        print(f"{count:5} {verdict}")


main()
