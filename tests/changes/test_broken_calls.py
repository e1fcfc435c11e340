"""A call that no longer fits a changed signature is a finding, unless the language leaves a doubt."""

import re
from pathlib import Path

import pytest
from support import sections

CASES = sections("===", (Path(__file__).parent / "calls.txt").read_text(encoding="utf-8"))
EDIT = re.compile(r"«(.*?)\|(.*?)»")


@pytest.mark.parametrize("name", CASES)
def test_broken_calls(folder, name):
    files = sections("---", CASES[name])
    for path, text in files.items():
        folder.write(path, EDIT.sub(r"\1", text))
    folder.project.create_snapshot()
    for path, text in files.items():
        folder.write(path, EDIT.sub(r"\2", text))
    marked = {
        (path, number, "broken-call")
        for path, text in files.items()
        for number, line in enumerate(text.split("\n"), 1)
        if line.endswith("BROKEN")
    }
    assert {(f.path, f.line, f.code) for f in folder.project.check().findings} == marked


def test_the_message_says_what_does_not_fit(folder):
    folder.fill("--- a.py\ndef f(a, b): ...\nf(1, 2)\nf(1, b=2)\ndef g(): ...\ng()\n").create_snapshot()
    folder.write("a.py", "def f(a): ...\nf(1, 2)\nf(1, b=2)\ndef g(region): ...\ng()\n")
    assert [finding.message for finding in folder.project.check().findings] == [
        "a.py::f now takes at most 1 positional argument, not 2.",
        "a.py::f now takes no argument named `b`.",
        "a.py::g now needs `region`.",
    ]
