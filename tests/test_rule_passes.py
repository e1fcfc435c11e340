"""Patterns are left out, compiled late and joined to save time. None of that may change a match."""

from itertools import count

import pytest
import tree_sitter_python
from tree_sitter import Language, Parser, Query
from trusted_rules import TrustedRules

from kengraph.tsg import Program, passes, queries

GRAMMAR = Language(tree_sitter_python.language())
RULES = r"""
    (call function: (_) @f (#eq? @f "os.getenv")) { attr ((node)) getenv = (start-row @f) }
    (call function: (_) @f (#any-of? @f "open" "größe")) { attr ((node)) opens = (start-row @f) }
    (call function: (_) @f (#any-of? @f "close" "open")) { attr ((node)) closes = (start-row @f) }
    ([(call function: (_) @_f) (list)] @e (#eq? @_f "never")) { attr ((node)) optional = (start-row @e) }
    (call ; (#eq? @f "commented")
      function: (_) @f (#not-eq? @f "absent")) { attr ((node)) any = (start-row @f) }
    (binary_operator operator: _ @o (#any-of? @o "+" "plus")) { attr ((node)) adds = (start-row @o) }
    ((string_content) @s (#eq? @s "a\"b")) { attr ((node)) escaped = (start-row @s) }
"""
SOURCES = ["f()", "open()\nclose()", "größe()", "[1 + 2]", "os.getenv()\nreopen()", "'a\"b'", "close()"]


def facts(program, source):
    return [dict(node) for node in program.run(Parser(GRAMMAR).parse(source.encode()).root_node, {}).nodes]


@pytest.fixture
def compiled(monkeypatch):
    """The number of patterns in each query that is compiled, under a clock that ticks once a reading."""
    sizes, ticks = [], count()

    def recorded(*arguments):
        sizes.append((query := Query(*arguments)).pattern_count)
        return query

    monkeypatch.setattr(queries, "Query", recorded)
    monkeypatch.setattr(passes, "process_time", lambda: next(ticks))
    return sizes


def test_the_matches_are_those_of_one_plain_query_before_and_after_joining(compiled):
    plain, trusted = Program(GRAMMAR, {"r.tsg": RULES}), TrustedRules(GRAMMAR, {"r.tsg": RULES})
    compiled.clear()
    for source in SOURCES * 3:
        assert facts(trusted, source) == facts(plain, source) != []
    assert compiled[-1] == 6  # all seven, of which two share a pattern


def test_a_pattern_is_compiled_only_when_a_file_has_its_words(compiled):
    trusted = TrustedRules(GRAMMAR, {"r.tsg": RULES})
    compiled.clear()
    for source in ("f()", "reopen()", "os.getenv()"):
        facts(trusted, source)
    assert compiled == [4, 1]
