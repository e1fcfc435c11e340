"""The rule language by itself."""

import pytest
import tree_sitter
import tree_sitter_python
from trusted_rules import TrustedRules

from kengraph.tsg import Program, TsgError

GRAMMAR = tree_sitter.Language(tree_sitter_python.language())
SOURCE = "def f(a, b):\n    return g(a)\n"


def run(rules, source=SOURCE, **variables):
    tree = tree_sitter.Parser(GRAMMAR).parse(source.encode())
    return Program(GRAMMAR, {"r.tsg": rules}).run(tree.root_node, variables)


def attributes(rules, **variables):
    return [dict(node) for node in run(rules, **variables).nodes]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ('"a\\n\\"b\\\\"', 'a\n"b\\'),
        ("[1, #true, #null, [],]", [1, True, None, []]),
        ("(length {1, 2, 1, #true})", 3),
        ("(eq {1, 2} {2, 1})", True),
        ("[(plus x 1) for x in [1, 2]]", [2, 3]),
        ('(join {(is-null x) for x in [1, 2, #null]} "/")', "#false/#true"),
        ('(eq "a" #null)', False),
        ("(eq (node) (node))", False),
        ("(not (is-null 0))", True),
        ("[(and), (or), (and #true #false), (or #false #true)]", [True, False, False, True]),
        ("(plus)", 0),
        ('(format "{{{}}} {}" 1 ["a"])', "{1} [a]"),
        ('(replace "ab ab" "(a)(?<rest>b)\\\\z" "${rest}$1$$")', "ab ba$"),
        ("(concat [1] [] [2])", [1, 2]),
        ("(is-empty [])", True),
        ('(join ["a", 1])', "a1"),
        ("[(source-text @_name), (node-type @_name)]", ["f", "identifier"]),
        ("[(named-child-index @_last), (named-child-count @_list)]", [1, 2]),
        ("[(start-row @_list), (start-column @_list), (end-row @_list), (end-column @_list)]", [0, 5, 0, 11]),
    ],
)
def test_expressions_and_standard_functions(expression, expected):
    pattern = "(function_definition name: (_) @_name parameters: (_ (_) @_last .) @_list)"
    assert {"value": expected} in attributes(f"{pattern} {{ attr ((node)) value = {expression} }}")


def test_each_stanza_runs_on_all_its_matches_before_the_next():
    rules = """
        (call) @_call { attr ((node)) saw = "call" }
        (parameters (identifier) @name) { attr ((node)) saw = (source-text @name) }
        (module) { attr ((node)) saw = "module" }
    """
    assert [node["saw"] for node in attributes(rules)] == ["call", "a", "b", "module"]


def test_scoped_variables_carry_over_and_are_inherited_on_request():
    rules = """
        inherit .owner
        (function_definition name: (_) @name) @f {
          node @f.owner  attr (@f.owner) name = (source-text @name)  var @f.n = 0
        }
        (function_definition parameters: (_ (_) @_p)) @f { set @f.n = (plus @f.n 1) }
        (call) @call {
          node call  edge @call.owner -> call  edge @call.owner->call  attr (@call.owner -> call) kind = "calls"
        }
        (function_definition) @f { attr (@f.owner) count = @f.n }
    """
    graph = run(rules)
    assert dict(graph.nodes[0]) == {"name": "f", "count": 2}
    assert [(*ends, dict(edge)) for ends, edge in graph.edges.items()] == [(*graph.nodes, {"kind": "calls"})]


def test_quantifiers_conditions_loops_and_block_scope():
    rules = """
        (function_definition return_type: (_)? @type body: (block (_)+ @statements)) {
          var seen = []
          let word = "outer"
          for statement in @statements { let word = (node-type statement)  set seen = (concat seen [word]) }
          if some @type { set seen = [] } elif none @type, (eq word "outer") { attr ((node)) seen = seen } else { }
        }
    """
    assert attributes(rules) == [{"seen": ["return_statement"]}]


def test_scan_takes_the_earliest_match_and_then_the_first_arm():
    rules = r"""
        global path
        (module) { scan path {
          "([^/]+)/" { attr ((node)) folder = $1 }
          "__init__\\.py$" { attr ((node)) package }
          "([^/]+)(\\.pyi)?\\.py$" { attr ((node)) file = $1, stub = $2 }
        } }
    """
    assert attributes(rules, path="a/__init__.py") == [{"folder": "a"}, {"package": True}]
    assert attributes(rules, path="b.py") == [{"file": "b", "stub": ""}]


def test_shorthands_globals_and_print(capsys):
    rules = """
        global given  global missing?  global usual = "default"
        attribute text = n => spelled = (source-text n), kind = (node-type n)
        attribute both = n => text = n, also = usual
        (call function: (_) @f) { node n  attr (n) both = @f, absent = missing  print "got ", given, @f }
    """
    assert attributes(rules, given=1) == [{"spelled": "g", "kind": "identifier", "also": "default", "absent": None}]
    assert capsys.readouterr().err == "got 1[syntax node identifier (2, 12)]\n"


def test_print_spells_out_what_a_terminal_would_obey(capsys):
    run('(module) { print "\x1b[2J\x9b\\r\\t" }')
    assert capsys.readouterr().err == "\\x1b[2J\\x9b\\x0d\t\n"


@pytest.mark.parametrize("predicate", ["match", "not-match", "any-match", "any-not-match"])
def test_a_regular_expression_selects_the_same_with_limits_or_without(predicate):
    rules = {"r": f'(list (identifier)* @a (#{predicate}? @a "^x")) @b {{ attr ((node)) a = @a, b = (start-row @b) }}'}
    root = tree_sitter.Parser(GRAMMAR).parse(b"[x]\n[y]\n[x y]\n[]").root_node
    limited, trusted = Program(GRAMMAR, rules), TrustedRules(GRAMMAR, rules)
    rows = [node["b"] for node in limited.run(root, {}).nodes]
    assert rows == [node["b"] for node in trusted.run(root, {}).nodes]
    assert (0 in rows, 1 in rows) == ("not" not in predicate, "not" in predicate)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("\n(module\n  (no_such_node)) {}", "3:4: invalid node type"),
        ("(module) {}\n  (call nope: (_)) {}", "2:9: invalid field name"),
        ("(module) (call) {}", "1:1: a stanza takes one pattern"),
        ("(module)", "1:1: this query has no block"),
        ("(module) {\n  lett x = 1 }", "2:3: `lett` is not a statement"),
        ("(module) { let x = }", "1:20: expected a value, found `}`"),
        ('(module) { let x = "a }', "1:20: expected a string"),
        ("(module) { let x = #maybe }", "1:20: `#maybe` is not a literal"),
        ("(module) @unused {}", "1:1: the capture @unused is never used"),
        ("(module) @name { print @nam }", "1:24: the query has no capture @nam. Did you mean `name`?"),
        ("(module) { print x }", "1:18: there is no variable `x`"),
        ("(module) { let x = 1 let x = 2 }", "1:26: `x` is already defined"),
        ("(module) { let x = 1 set x = 2 }", "1:26: `x` cannot be set"),
        ("global g (module) { let g = 1 }", "1:25: `g` is already defined"),
        ("global g (module) {}", "1:8: the global `g` has no value"),
        ("(module) { print (sourcetext) }", "1:18: there is no function `sourcetext`. Did you mean `source-text`?"),
        ("(module) { print (not) }", "1:18: `not` does not take 0 arguments"),
        ("(module) { print $1 }", "1:18: there is no group $1"),
        ('(module) { scan "a" { "b*" {} } }', "1:23: `b*` can match no text"),
        ('(module) { scan "a" { "(" {} } }', "1:23: `(` is not a valid regular expression"),
        ("attribute a = x => a = x (module) { attr ((node)) a = 1 }", "the shorthand `a` expands to itself"),
        ("(module) { print " + "[" * 40, "nested over 16 deep"),
        ('(module) {\n  if #true {\n    print (plus "a") } }', "3:5: expected an integer, got a string"),
        ("(module) { if 1 {} }", "1:12: expected a boolean, got an integer"),
        ("(module) { for x in 1 {} }", "1:12: expected a list"),
        ('(module) { print (eq 1 "1") }', "1:12: expected an integer"),
        ("(module) { node n attr (n) a = 1, a = 2 }", "1:19: the attribute `a` already has another value"),
        ("(module) { node n attr (n -> n) a = 1 }", "1:19: there is no such edge"),
        ("(module) @m { let @m.x = 1 let @m.x = 1 }", "1:28: `.x` is already defined"),
        ("(module) @m { let @m.x = 1 set @m.x = 1 }", "1:28: `.x` cannot be set"),
        ('(module) { scan "a" { "(?a)(?u)a" {} } }', "1:23: `(?a)(?u)a` is not a valid regular expression"),
        ('((call) @_c (#contains? @_c "a")) {}', "1:14: `#contains?` is not a predicate"),
        ('((call) @_c (#match? @_c "(")) {}', "1:1: `(` is not a valid regular expression"),
        ("((call) @_c (#match? @_c)) {}", "1:1: `#match?` takes a capture and a string"),
        ("(module) {}\n((call) @_c (#eq? @_c)) {}", "2:1: invalid predicate"),
        ("(module (call) {}", "1:16: expected the query's closing bracket"),
    ],
)
def test_a_fault_is_reported_with_its_place(rules, message):
    with pytest.raises(TsgError) as raised:
        run(rules)
    assert str(raised.value).startswith("r.tsg:")
    assert message in str(raised.value)


def test_the_text_of_a_rule_never_becomes_code():
    hostile = "'); __import__('os').abort(); ('\\\"\\n"
    rules = (
        f'(module) @m {{ let graph = "{hostile}"  let @m.__class__ = graph  attr ((node)) __import__ = @m.__class__ }}'
    )
    assert attributes(rules) == [{"__import__": "'); __import__('os').abort(); ('\"\n"}]
    with pytest.raises(TsgError, match="no function `eval`"):
        run('(module) { print (eval "1") }')


def test_stanzas_that_differ_only_in_any_of_share_a_pattern_and_keep_their_own_matches(monkeypatch):
    rules = r"""
        (call function: (_) @name (#any-of? @name "f" "g")) { attr ((node)) first = (source-text @name) }
        (string) @text { attr ((node)) between = (source-text @text) }
        (call function: (_) @name
          (#any-of? @name "g" "\"é\".join")) { attr ((node)) second = (source-text @name) }
        (call function: (_) @name (#not-any-of? @name "f" "g")) { attr ((node)) others = (source-text @name) }
    """
    source, queries, compile_query = 'g(); f(); h(); "é".join()', [], tree_sitter.Query
    expected = attributes(rules, source=source)
    monkeypatch.setattr(
        "kengraph.tsg.queries.Query", lambda *given: queries.append(compile_query(*given)) or queries[-1]
    )
    root = tree_sitter.Parser(GRAMMAR).parse(source.encode()).root_node
    graph = TrustedRules(GRAMMAR, {"r.tsg": rules}).run(root, {})
    assert [dict(node) for node in graph.nodes] == expected
    assert [node["second"] for node in expected if "second" in node] == ["g", '"é".join']
    assert queries[-1].pattern_count == 3
