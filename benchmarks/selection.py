"""Score `kg impact`'s tests against real coverage of Flask's suite: `python -m benchmarks.selection`.

For each function of the library that some test runs, the truth is the tests during which a line of its body ran.
The suite runs in an environment of its own, which is made once in the user's cache.
"""

import ast
import json
import os
import statistics
import subprocess
import sys
from collections import defaultdict

from benchmarks.corpora import CACHE, FLASK, copy_of
from kengraph import Project

REQUIREMENTS = [
    *("pytest==8.4.2", "coverage==7.10.7", "asgiref==3.9.1", "python-dotenv==1.1.1", "greenlet==3.2.4", "flask==3.1.2"),
    *("blinker==1.9.0", "click==8.2.1", "itsdangerous==2.2.0", "jinja2==3.1.6", "markupsafe==3.0.2", "werkzeug==3.1.3"),
]
# Fixtures run outside the test's own function, so the context is switched around the whole of each test.
PLUGIN = """
import json, coverage, pytest
measured = coverage.Coverage(data_file=None, source=["src/flask"], config_file=False)

@pytest.hookimpl(wrapper=True)
def pytest_runtestloop():
    measured.start()
    try:
        return (yield)
    finally:
        measured.stop()
        data = measured.get_data()
        with open("lines.json", "w") as file:
            json.dump({path: data.contexts_by_lineno(path) for path in data.measured_files()}, file)

@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    measured.switch_context(item.nodeid.partition("[")[0])
    return (yield)
"""


def interpreter():
    environment = CACHE / "flask-suite"
    python = environment / "bin/python"
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    subprocess.run([python, "-m", "pip", "install", "-q", *REQUIREMENTS], check=True, capture_output=True)
    return python


def covering_tests(root):
    """By a function's path and line."""
    (root / "by_test.py").write_text(PLUGIN)
    command = [interpreter(), "-m", "pytest", "-q", "-p", "by_test", "tests"]
    done = subprocess.run(command, cwd=root, env={**os.environ, "PYTHONPATH": "src"}, capture_output=True, text=True)
    print(done.stdout.strip().rpartition("\n")[2])
    (root / "by_test.py").unlink()
    truth = defaultdict(set)
    for file, tests_by_line in json.loads((root / "lines.json").read_text()).items():
        path = os.path.relpath(file, root)
        for function in ast.walk(ast.parse((root / path).read_text())):
            if isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef):
                for line in range(function.body[0].lineno, function.end_lineno + 1):
                    if line > function.lineno:
                        truth[f"{path}:{function.lineno}"].update(filter(None, tests_by_line.get(str(line), ())))
    return {place: tests for place, tests in truth.items() if tests}


def main():
    with copy_of(FLASK) as root:
        truth = covering_tests(root)
        suite, rows = set().union(*truth.values()), defaultdict(list)
        with Project.create(root) as project:
            for place, wanted in sorted(truth.items()):
                result = project.impact(place, limit=0)
                ranked = [
                    (t.id.replace(".", "::").replace("::py::", ".py::"), result.routes[t.id]) for t in result.tests
                ]
                ranked = [(test, route) for test, route in ranked if test in suite]
                selections = {
                    "All that `kg impact` lists": {test for test, _ in ranked},
                    "Only those reached by resolved edges": {test for test, route in ranked if route.is_certain},
                    "Only the first 10": {test for test, _ in ranked[:10]},
                    "Coverage itself": wanted,
                }
                for name, selected in selections.items():
                    rows[name].append((len(selected & wanted), len(wanted), len(selected)))
                if "-v" in sys.argv and wanted - selections["All that `kg impact` lists"]:
                    print(result.changed[0].id, len(wanted), len(ranked), sorted(wanted - {t for t, _ in ranked})[:2])
    print(f"{len(truth)} functions, {len(suite)} tests\n")
    print("| Selection | Recall | With a test that runs it | Share of the suite |\n| --- | --: | --: | --: |")
    for name, scores in rows.items():
        recall = statistics.mean(hits / wanted for hits, wanted, _ in scores)
        with_hit = statistics.mean(hits > 0 for hits, _, _ in scores)
        share = statistics.mean(selected / len(suite) for _, _, selected in scores)
        print(f"| {name} | {recall:.1%} | {with_hit:.1%} | {share:.1%} |")


if __name__ == "__main__":
    main()
