"""Tab, in real shells at a terminal."""

import os
import pty
import select
import shutil
import subprocess
import sysconfig

import pytest
from command_reference import contexts

from kengraph.cli.completing import complete

[SWITCHING_ON] = [context.command.examples for context in contexts() if context.command.name == "completion"]
# Each starts with none of the user's files, and gets a `kg` that prints its arguments once completion is done.
SHELLS = {
    "bash": (["--norc", "--noprofile"], ""),
    "zsh": (["--no-rcs"], "autoload -Uz compinit; compinit -u -D\n"),
    "fish": (["--no-config"], ""),
}
ODD_NOTE = "Zed's $(touch ran) `plan`"
TYPED = {
    "kg calle\te\t": "callees",
    "kg callers add_t\t": "add_tax",
    "kg show shop/ca\t": "shop/cart.py",
    "kg show shop/cart.py::Cart.t\t": "shop/cart.py::Cart.total",
    "kg show x --at v\t": "v1.0",
    "kg show x --format=j\t": "--format=json",
    "kg remove Fl\t": "Flat tax",
    "kg notes Ze\t": ODD_NOTE,
    "kg import tests/test_c\t": "tests/test_cart.py",
}


def offered(line, capsys):
    complete("fish", line)
    return [row.partition("\t")[0] for row in capsys.readouterr().out.splitlines()[1:]]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("kg snapshot ", ["create", "list", "delete", "prune"]),
        ("kg callers --d", ["--depth", "--debug"]),
        ("kg callers Cart.", ["Cart.prices", "Cart.total"]),
        ("kg -C tests show shop/s", ["shop/stores.py"]),
        ("kg backlinks '#b", ["#billing"]),
        ("kg notes --notebook ", ["docs"]),
        ("kg diff ", ["HEAD", "before", "main", "v1.0"]),
        ("kg snapshot delete ", ["before"]),
        ("kg list --type api", ["api_endpoint"]),
        ("kg search x --signals fts,v", ["fts,vector"]),
        ("kg search x --kind he", ["heading"]),
        ("kg impact --tests-for py", ["pytest"]),
        ("kg config max_f", ["max_file_size"]),
        ("kg link 'Flat tax' rel", ["relates_to"]),
    ],
)
def test_each_kind_of_argument_has_its_words(example, capsys, line, words):
    example.project.index()
    assert offered(line, capsys) == words


def test_tab_builds_no_index(real_folder, monkeypatch, capsys):
    real_folder.write("a.py", "def found(): ...")
    monkeypatch.chdir(real_folder.root)
    assert offered("kg callers fo", capsys) == []
    assert real_folder.project.index().extracted == 1


def read_until(terminal, mark):
    seen = b""
    while mark not in seen:
        assert select.select([terminal], [], [], 60)[0], seen
        seen += os.read(terminal, 65_536)
    return seen


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_puts_a_whole_word_on_the_line_and_runs_none_of_it(example, shell, tmp_path):
    if not shutil.which(shell):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{shell} is not installed")
    example.write(f"{ODD_NOTE}.md", "").index()
    # A stand-in that completes as kg does, and otherwise writes down its last argument.
    real, log = os.path.join(sysconfig.get_path("scripts"), "kg"), tmp_path / "log"
    (tmp_path / "kg").write_text(
        f'#!/bin/sh\n[ -n "$_KG_COMPLETE" -o "$1" = completion ] && exec {real} "$@"\n'
        f'for last; do :; done; printf "%s\\n" "$last" >> {log}; echo FINI""SHED\n'
    )
    (tmp_path / "kg").chmod(0o755)
    flags, preparation = SHELLS[shell]
    [switch] = [line.partition("#")[0] for line in SWITCHING_ON if shell in line.partition("#")[0]]
    ours, theirs = pty.openpty()
    environment = {**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}", "HOME": str(tmp_path), "TERM": "dumb"}
    command = ["setsid", "--ctty", shell, *flags, "-i"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment) as process:
        try:
            for typed in (f"{preparation}{switch}; kg ready", *TYPED):
                os.write(ours, f"{typed}\n".encode())
                read_until(ours, b"FINISHED")
        finally:
            process.kill()
    assert log.read_text().splitlines() == ["ready", *TYPED.values()]
    assert not (example.root / "ran").exists()
