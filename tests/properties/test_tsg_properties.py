"""What holds for any rule file. `KG_TEST_SEEDS=500` makes these a long run."""

import ast
import os
import random
import re
from pathlib import Path

import pytest
import tree_sitter
import tree_sitter_python

from kengraph.tsg import Program, TrustedProgram, TsgError, stanza

pytestmark = pytest.mark.parametrize("seed", range(int(os.environ.get("KG_TEST_SEEDS", "2"))))

GRAMMAR = tree_sitter.Language(tree_sitter_python.language())
SAMPLE = Path(__file__).parent.parent / "formats/rules"
SAMPLE_RULES = "\n".join(file.read_text(encoding="utf-8") for file in sorted(SAMPLE.glob("*/*.tsg")))
TREE = tree_sitter.Parser(GRAMMAR).parse((SAMPLE / "version-1/project.txt").read_bytes())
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
GAPS = [" ", " ", "\t", "\n", "\n\n  ", ' ; a "comment" { é\n']


class Writer:
    """Writes rules of which it knows the result, out of names and strings that would mean something to Python."""

    def __init__(self, chance):
        self.chance = chance

    def spaced(self, *tokens):
        return "".join(token + self.chance.choice(GAPS) for token in tokens)

    def text(self):
        return "".join(self.chance.choices(TEXTS, k=self.chance.randrange(4)))

    def string(self, depth):
        value = self.text()
        if not depth or self.chance.random() < 0.3:
            return quoted(value), value
        (first, one), (second, other) = self.string(depth - 1), self.string(depth - 1)
        template = value.replace("{", "{{").replace("}", "}}")
        return self.chance.choice(
            [
                (self.spaced("(", "format", quoted(f"{{}}{template}{{}}"), first, second, ")"), one + value + other),
                (self.spaced("(", "join", "[", first, ",", second, "]", quoted(value), ")"), one + value + other),
                (
                    self.spaced("(", "replace", first, quoted(re.escape(value or "x")), quoted("\\1$$"), ")"),
                    one.replace(value or "x", "\\1$"),
                ),
            ]
        )

    def value(self, depth):
        if not depth or self.chance.random() < 0.5:
            return self.chance.choice([self.string(depth), ("007", 7), ("#null", None), ("#true", True)])
        (first, one), (second, other), name = self.value(depth - 1), self.value(depth - 1), self.chance.choice(NAMES)
        return self.chance.choice(
            [
                (self.spaced("[", first, ",", second, "]"), [one, other]),
                (self.spaced("[", "[", name, "]", "for", name, "in", "[", first, "]", "]"), [[one]]),
                (self.spaced("(", "concat", "[", first, "]", "{", second, ",", second, "}", ")"), [one, other]),
            ]
        )

    def stanza(self):
        (code, value), (text, subject) = self.value(3), self.string(1)
        name, capture = self.chance.choice(NAMES), "@" + self.chance.choice([n for n in NAMES if n.isascii()])
        state = f"let {capture}.{name} = {code} attr ((node)) {name} = {capture}.{name}"
        block = self.chance.choice(
            [
                ["for", name, "in", "[", "1", "]", "{", state, "}"],
                ["if", "none", code, ",", "#false", "{", "}", "elif", "some", text, "{", state, "}"],
                ["scan", f'(format "<{{}}" {text})', "{", quoted(re.escape(f"<{subject}")), "{", state, "}", "}"],
                ["var", name, "=", "1", "set", name, "=", text, state],
            ]
        )
        return self.spaced("(", "module", ")", capture, "{", *block, "}"), {name: value}


def quoted(text):
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'


def both_programs(rules):
    return Program(GRAMMAR, {"r.tsg": rules}), TrustedProgram(GRAMMAR, {"r.tsg": rules}, {}, frozenset())


def test_values_come_out_as_they_were_written_with_limits_or_without(seed):
    writer = Writer(random.Random(seed))
    for _ in range(40):
        rules, wanted = writer.stanza()
        for program in both_programs(rules):
            assert [dict(node) for node in program.run(TREE.root_node, {}).nodes] == [wanted], rules


def test_the_python_of_any_rule_names_only_what_the_compiler_made(seed, monkeypatch):
    """So a rule's text can be in it only as a constant."""
    sources, writer = [], Writer(random.Random(seed))
    monkeypatch.setattr(stanza.CompiledStanza, "__init__", lambda _, code, *rest: sources.append(code))
    Program(GRAMMAR, {"r.tsg": SAMPLE_RULES})
    for _ in range(40):
        both_programs(writer.stanza()[0])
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
def test_an_error_points_at_its_culprit_however_the_file_is_laid_out(seed, before, culprit, after):
    writer = Writer(random.Random(seed))
    for _ in range(5):
        start = writer.stanza()[0] + writer.spaced(*before)
        with pytest.raises(TsgError) as raised:
            Program(GRAMMAR, {"r.tsg": start + writer.spaced(culprit, *after) + "(call) {}"}).run(TREE.root_node, {})
        assert raised.value.at == ("r.tsg", start.count("\n") + 1, len(start.rpartition("\n")[2]) + 1)


def test_mangled_rules_work_or_fail_with_a_place_in_their_file(seed):
    chance, refused = random.Random(seed), 0
    tokens = re.findall(r"[\w@#?-]+|\s+|.", SAMPLE_RULES)
    for _ in range(60):
        start = chance.randrange(len(tokens))
        put = chance.choice(["", *'(){}[]"@$#.,;-\\é\0*+?!', *chance.sample(tokens, 20)])
        rules = "".join([*tokens[:start], put, *tokens[start + chance.randrange(3) :]])
        try:
            Program(GRAMMAR, {"r.tsg": rules}).run(TREE.root_node, {"FILE_PATH": "a.py", "VOCABULARY_VERSION": 1})
        except TsgError as error:
            refused += 1
            assert 1 <= error.at.column <= len(rules.split("\n")[error.at.line - 1]) + 1, rules
    assert 0 < refused < 60
