"""Rules that would never end, or would fill the memory, are refused at the statement that is at fault."""

import os
import re
import signal
import subprocess
import sys

import pytest
import tree_sitter
import tree_sitter_python

from kengraph.tsg import Program, TsgError, watchdog

GRAMMAR = tree_sitter.Language(tree_sitter_python.language())
SOURCE = f"{'a' * 60} = [{'1, ' * 150}]\n"
TEN = str(list(range(10)))
needs_signals = pytest.mark.skipif(os.name != "posix", reason="only a signal stops a regular expression")


def refusal(rules):
    with pytest.raises(TsgError) as raised:
        program = Program(GRAMMAR, {"r.tsg": f"(integer) {{}}\n{rules}"})
        program.run(tree_sitter.Parser(GRAMMAR).parse(SOURCE.encode()).root_node, {})
    return str(raised.value)


def looping(times, body, before=""):
    return f"(module) {{ {before} {f'for i in {TEN} {{' * times} {body} {'}' * times} }}"


def shorthands(count, uses):
    chain = " ".join(f"attribute a{n} = x => {', '.join([f'a{n + 1} = x'] * uses)}" for n in range(count))
    return f"{chain} (module) {{ attr ((node)) a0 = 1 }}"


STEPS = r"the rules took over \d+,\d+ steps"
BOMBS = {
    "loops": (looping(14, ""), STEPS),
    "nodes": (looping(14, "node n"), STEPS),
    "comprehensions": (f"(module) {{ print {'[' * 12} 1 {f'for i in {TEN}]' * 12} }}", STEPS),
    "shared lists": (looping(1, f"set a = [{'a, ' * 10}]", "var a = 1"), STEPS),
    "deep lists": (looping(2, "set a = [a]", "var a = 1"), "lists are nested over 16 deep"),
    "doubled text": (looping(2, "set a = (join [a, a])", 'var a = "a"'), STEPS),
    "repeated text": (looping(3, "attr ((node)) text = a", f'let a = "{"a" * 50_000}"'), STEPS),
    "doubled number": (looping(2, "set a = (plus a a)", "var a = 1"), "a number grew"),
    "replacement": (f'(module) {{ let a = "{"$0" * 40_000}" print (replace a "" a) }}', "a value grew"),
    "groups": (f'(module) {{ let a = "{"$0" * 40_000}" print (replace a ".+" a) }}', "a value grew"),
    "separator": (f'(module) {{ print (join [{"1," * 9_000}] "{"a" * 90_000}") }}', "a value grew"),
    "wide shorthands": (shorthands(12, 10), STEPS),
    "deep shorthands": (shorthands(2_000, 1), "shorthands are nested over 16 deep"),
    "long elif": (f"(module) {{ if #true {{}} {'elif #true {}' * 9_000} }}", "this stanza has too many"),
    "long chains": (f"(module) @m {{ print {'[' * 14}@m{('.a' * 15 + ']') * 14} }}", "this stanza has too many"),
    "long name": (f"(module) {{ attr ((node)) {'a' * 201} }}", "this name has over 200 characters"),
    "deep query": ("(_" * 50_000 + "{}", "the query is nested over 32 deep"),
    "long query": (f"(module {'(_)' * 4_000}) {{}}", "the query has over 10,000 characters"),
    "open matches": ("(list (_) @_a (_) @_b (_) @_c (_) @_d) {}", "the pattern has over 2,000 partial matches"),
    "stanzas": ("(module) {} " * 500, "there are over 500 stanzas"),
}
BACKTRACKING = {
    "scan": '(identifier) @a { scan (source-text @a) { "(a+)+b" {} } }',
    "replace": '(identifier) @a { print (replace (source-text @a) "(a+)+b" "") }',
    "predicate": '((identifier) @_a (#match? @_a "(a+)+b")) {}',
    "dotted predicate": '((identifier) @_a (.any-not-match? @_a "(a+)+b")) {}',
    "compiling": '(module) { scan "" { "(?:(|){60}){2}(?=b)" {} } }',
}


@pytest.mark.parametrize("name", BOMBS)
def test_work_and_size_are_limited(name, monkeypatch):
    for limit in ("MIN_SECONDS", "MAX_SECONDS"):  # on a slow machine, time must not run out first
        monkeypatch.setattr(watchdog, limit, 120)
    rules, problem = BOMBS[name]
    assert re.match(rf"r\.tsg:2:\d+: {problem}", refusal(rules))


def test_the_size_of_the_files_is_limited():
    assert refusal(";" * 200_000).startswith("r.tsg:1:1: the rule files have over 200,000 characters")


@needs_signals
@pytest.mark.parametrize("name", BACKTRACKING)
def test_a_regular_expression_that_backtracks_is_stopped(name, monkeypatch):
    monkeypatch.setattr(watchdog, "MIN_SECONDS", 1)
    assert re.match(r"r\.tsg:2:\d+: the rules took over 1 seconds", refusal(BACKTRACKING[name]))
    assert signal.getitimer(signal.ITIMER_PROF) == (0, 0)
    assert signal.getsignal(signal.SIGPROF) == signal.SIG_DFL


FILL_THE_MEMORY = """
import os, resource, tree_sitter, tree_sitter_python
from kengraph.tsg import Program, watchdog

if os.fork():  # an exec inherits the test runner's peak of memory, and a fork starts anew
    os._exit(os.wait()[1] != 0)
resource.setrlimit(resource.RLIMIT_DATA, (500_000_000,) * 2)
watchdog.MAX_MEGABYTES, watchdog.MIN_SECONDS = 30, 60
grammar = tree_sitter.Language(tree_sitter_python.language())
rules = '(module) { print (replace "" "(?:%s){999999999}" "") }' % ("()" * 20)
Program(grammar, {"r.tsg": rules}).run(tree_sitter.Parser(grammar).parse(b"").root_node, {})
"""


@needs_signals
def test_a_regular_expression_that_fills_the_memory_is_stopped():
    done = subprocess.run([sys.executable, "-c", FILL_THE_MEMORY], capture_output=True, text=True, check=False)
    assert "r.tsg:1:12: the rules took over 30 MB of memory" in done.stderr


def test_each_file_has_a_budget_of_its_own():
    program = Program(GRAMMAR, {"r.tsg": looping(4, "node n")})
    root = tree_sitter.Parser(GRAMMAR).parse(b"").root_node
    assert [len(program.run(root, {}).nodes) for _ in range(4)] == [10_000] * 4
