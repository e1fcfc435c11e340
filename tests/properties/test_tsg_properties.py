"""What holds for any rule file."""

import ast
import re
from pathlib import Path

import pytest
import tree_sitter
import tree_sitter_python
from hypothesis import given
from hypothesis import strategies as st
from property_support import below, examples, for_all, joined, pick
from trusted_rules import TrustedRules

from kengraph.tsg import Program, TsgError, compiler

GRAMMAR = tree_sitter.Language(tree_sitter_python.language())
SAMPLE = Path(__file__).parent.parent / "formats/rules"
SAMPLE_RULES = "\n".join(file.read_text(encoding="utf-8") for file in sorted(SAMPLE.glob("*/*.tsg")))
TREE = tree_sitter.Parser(GRAMMAR).parse((SAMPLE / "version-1/project.txt").read_bytes())
TOKENS = re.findall(r"[\w@#?-]+|\s+|.", SAMPLE_RULES)
REPLACEMENTS = st.sampled_from(["", *'(){}[]"@$#.,;-\\é\0*+?!']) | below(len(TOKENS)).map(TOKENS.__getitem__)
NAMES = [
    "graph",
    "m",
    "matches",
    "variables",
    "key",
    "v1",
    "v2",
    "__class__",
    "__import__",
    "lambda",
    "\uff45\uff56\uff41\uff4c",  # `eval` in full width, which Python reads as the same name
    "a-b",
]
TEXTS = [*"'\"\\\n\r\0{}$%;#@é😀\u2028", "'''", "{0.__class__}", "%(a)s", "\\g<0>", "'); abort(); ('", "\\N{DASH}"]
STRINGS = joined(TEXTS, 0, 3)
GAPS = [" ", " ", "\t", "\n", "\n\n  ", ' ; a "comment" { é\n']


class Writer:
    """Writes rules of which it knows the result, out of names and strings that would mean something to Python."""

    def __init__(self, draw):
        self.draw = draw

    def pick(self, options):
        return pick(self.draw, options)

    def spaced(self, *tokens):
        return "".join(token + self.pick(GAPS) for token in tokens)

    def string(self, depth):
        value = self.draw(STRINGS)
        if not depth or self.pick([True, False, False]):
            return quoted(value), value
        (first, one), (second, other) = self.string(depth - 1), self.string(depth - 1)
        template = value.replace("{", "{{").replace("}", "}}")
        pattern = quoted(re.escape(value or "x"))
        tokens, result = self.pick(
            [
                (["format", quoted(f"{{}}{template}{{}}"), first, second], one + value + other),
                (["join", "[", first, ",", second, "]", quoted(value)], one + value + other),
                (["replace", first, pattern, quoted("\\1$$")], one.replace(value or "x", "\\1$")),
            ]
        )
        return self.spaced("(", *tokens, ")"), result

    def value(self, depth):
        if not depth or self.pick([True, False]):
            return self.pick([("007", 7), ("#null", None), ("#true", True), None]) or self.string(depth)
        (first, one), (second, other), name = self.value(depth - 1), self.value(depth - 1), self.pick(NAMES)
        tokens, result = self.pick(
            [
                (["[", first, ",", second, "]"], [one, other]),
                (["[", "[", name, "]", "for", name, "in", "[", first, "]", "]"], [[one]]),
                (["(", "concat", "[", first, "]", "{", second, ",", second, "}", ")"], [one, other]),
            ]
        )
        return self.spaced(*tokens), result

    def stanza(self):
        (code, value), (text, subject) = self.value(3), self.string(1)
        name, capture = self.pick(NAMES), "@" + self.pick([n for n in NAMES if n.isascii()])
        state = f"let {capture}.{name} = {code} attr ((node)) {name} = {capture}.{name}"
        block = self.pick(
            [
                ["for", name, "in", "[", "1", "]", "{", state, "}"],
                ["if", "none", code, ",", "#false", "{", "}", "elif", "some", text, "{", state, "}"],
                ["scan", f'(format "<{{}}" {text})', "{", quoted(re.escape(f"<{subject}")), "{", state, "}", "}"],
                ["var", name, "=", "1", "set", name, "=", text, state],
            ]
        )
        return self.spaced("(", "module", ")", capture, "{", *block, "}"), {name: value}


@st.composite
def stanzas(draw):
    """A rule, and the attributes of the one node that it makes."""
    return Writer(draw).stanza()


@st.composite
def mangled_rules(draw):
    start = draw(below(len(TOKENS)))
    put = draw(REPLACEMENTS)
    return "".join([*TOKENS[:start], put, *TOKENS[start + draw(below(3)) :]])


def quoted(text):
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'


def both_programs(rules):
    return Program(GRAMMAR, {"r.tsg": rules}), TrustedRules(GRAMMAR, {"r.tsg": rules})


@examples(100)
@given(stanzas())
def test_values_come_out_as_they_were_written_with_limits_or_without(written):
    rules, wanted = written
    for program in both_programs(rules):
        assert [dict(node) for node in program.run(TREE.root_node, {}).nodes] == [wanted], rules


def test_the_python_of_any_rule_names_only_what_the_compiler_made(monkeypatch):
    """So a rule's text can be in it only as a constant."""
    sources = []
    monkeypatch.setattr(compiler, "partial", lambda _, code, *rest: sources.append(code))
    Program(GRAMMAR, {"r.tsg": SAMPLE_RULES})

    @for_all(100, written=stanzas())
    def _(written):
        both_programs(written[0])

    nodes = [node for source in sources for node in ast.walk(ast.parse(source))]
    assert {type(node).__name__ for node in nodes} <= {
        *("Module", "FunctionDef", "arguments", "arg", "Assign", "Expr", "For", "If", "Pass", "Load", "Store"),
        *("Attribute", "Call", "Constant", "Dict", "List", "ListComp", "comprehension", "Name", "Subscript", "Tuple"),
        *("And", "BoolOp", "Compare", "Eq", "IfExp", "In", "Is", "IsNot", "NamedExpr", "Or"),
    }
    assert {node.attr for node in nodes if isinstance(node, ast.Attribute)} <= {
        *("add_edge", "add_node", "append", "edge", "get", "id", "let", "nodes", "scoped", "set", "var")
    }
    names = {re.sub(r"^v\d+$", "v", node.id) for node in nodes if isinstance(node, ast.Name)}
    assert names == {"graph", "key", "m", "matches", "v", "variables"}


@pytest.mark.parametrize(
    ("before", "culprit", "after"),
    [
        (["(", "module", ")", "{", "print", "[", '"é"', ","], "missing", ["]", "}"]),
        (["(", "module", ")", "{", "if", "#true", "{"], "print", ["(", "not", "1", ")", "}", "}"]),
        (["(", "module", ")", "{", "let", "a", "="], "}", []),
        (["(", "module", "(", "#eq?", "@_é", '"é"', ")", ")"], ")", ["{", "}"]),
        (["(", "call", "(", "_", ")", "@_a", "(", "#match?", "@_a", '"é"', ")", "("], "missing", [")", ")", "{", "}"]),
    ],
    ids=["compiling", "running", "parsing", "bracket", "query"],
)
@examples(15)
@given(data=st.data())
def test_an_error_points_at_its_culprit_however_the_file_is_laid_out(before, culprit, after, data):
    writer = Writer(data.draw)
    start = data.draw(stanzas())[0] + writer.spaced(*before)
    with pytest.raises(TsgError) as raised:
        Program(GRAMMAR, {"r.tsg": start + writer.spaced(culprit, *after) + "(call) {}"}).run(TREE.root_node, {})
    assert raised.value.at == ("r.tsg", start.count("\n") + 1, len(start.rpartition("\n")[2]) + 1)


def test_mangled_rules_work_or_fail_with_a_place_in_their_file():
    outcomes = set()

    @for_all(120, rules=mangled_rules())
    def _(rules):
        try:
            Program(GRAMMAR, {"r.tsg": rules}).run(TREE.root_node, {"FILE_PATH": "a.py", "VOCABULARY_VERSION": 1})
            outcomes.add("ran")
        except TsgError as error:
            outcomes.add("refused")
            assert 1 <= error.at.column <= len(rules.split("\n")[error.at.line - 1]) + 1, rules

    assert outcomes == {"ran", "refused"}
