"""A syntax error costs at most the statement or the definition that holds it."""

from functools import cache
from pathlib import Path

import pytest
from support import sections

from kengraph.code.extract.extractor import Extractor
from kengraph.frameworks import frameworks_for
from kengraph.frameworks.file_types import language_of

# Each has a line `HERE` in the middle one of three methods, and a function after their class.
SOURCES = sections(
    "---",
    """\
--- shop.py
class Cart:
    def first(self):
        return "a"

    @staticmethod
    def edited(x):
        HERE
        last()

    def third(self):
        return self.first() + "b"

def last():
    return Cart().third()
--- shop.ts
export class Cart {
  first() {
    return "a";
  }
  edited(x: number) {
    HERE
    last();
  }
  /** Not "first". */
  third() {
    return this.first() + `b
c`;
  }
}
export function last() {
  return new Cart().third();
}
--- shop.go
package shop

type Cart struct{}

func (c Cart) first() string {
	return "a"
}
func (c Cart) edited(x int) {
	HERE
	last()
}
func (c Cart) third() string {
	return c.first() + "b"
}
func last() string {
	return Cart{}.third()
}
--- Cart.java
class Cart {
    String first() {
        return "a";
    }
    void edited(int x) {
        HERE
        Shop.last();
    }
    @Deprecated
    String third() {
        return first() + "b";
    }
}
class Shop {
    static String last() {
        return new Cart().third();
    }
}
--- lib.rs
struct Cart;
impl Cart {
    fn first(&self) -> &str {
        "a"
    }
    fn edited(x: u8) {
        HERE
        last();
    }
    fn third(&self) {
        println!("{}", self.first());
    }
}
fn last() {
    Cart.third();
}
--- shop.c
static char *first(void) {
  return "a";
}
void edited(int x) {
  HERE
  first();
}
static char *
third(void)
{
  return first() ? "b" : "c";
}
char *last(void) {
  return third();
}
--- shop.cpp
namespace shop {

class Cart {
 public:
  const char* first() {
    return "a";
  }
  void edited(int x) {
    HERE
    first();
  }
  const char* third() {
    return first() ? "b" : "c";
  }
};

void last() {
  Cart().third();
}

}  // namespace shop
--- Cart.cs
namespace Shop
{
    class Cart
    {
        string First()
        {
            return "a";
        }
        void edited(int x)
        {
            HERE
            First();
        }
        public string Third()
        {
            return First() + "b";
        }
    }
    class Till
    {
        string Last() => new Cart().Third();
    }
}
--- Cart.kt
package shop

class Cart {
    fun first(): String {
        return "a"
    }
    fun edited(x: Int) {
        HERE
        last()
    }
    fun third(): String {
        return first() + "b"
    }
}

fun last(): String {
    return Cart().third()
}
--- shop.rb
class Cart
  def first
    "a"
  end
  def edited(x)
    HERE
    last()
  end
  def third
    first + "b"
  end
end

def last
  Cart.new.third
end
--- shop.php
<?php
class Cart {
    function first() {
        return "a";
    }
    function edited($x) {
        HERE
        last();
    }
    function third() {
        return $this->first() . "b";
    }
}
function last() {
    return (new Cart())->third();
}
""",
)
CONFLICT = (
    "first(1);\n<<<<<<< ours\n{0}first(2,\n||||||| base\n{0}first(3,\n=======\n{0}first(4,\n>>>>>>> theirs\n{0}  5);"
)
STATEMENTS = {
    "open bracket": "first(1, [",
    "open block": "if (x) {",
    "stray brace": "first(); }",
    "open string": 'first("abc',
    "dangling dot": "first(x.",
    "unknown syntax": "unless x is ?? => := x",
    "conflict": CONFLICT,
}


@cache
def extractor(language):
    return Extractor(language, frameworks_for(language), {})


def extract(path, text):
    return extractor(language_of(path)).extract(path, text)


def with_statement(path, statement):
    """The source with that statement, and the same with blank lines in its place."""
    before, _, after = SOURCES[path].partition("HERE")
    statement = statement.format(before.rpartition("\n")[2]) if statement == CONFLICT else statement
    return before + statement + after, before + "\n" * statement.count("\n") + after


def other_definitions(facts):
    """All but `edited`. What holds it must keep its lines, and the others their fingerprints too."""
    (holder,) = [node.line for node in facts.nodes if node.name == "edited"] or [None]
    others = [node for node in facts.nodes[1:] if node.name != "edited"]
    return {
        node.local_id: node[:8] if node.kind != "function" else node._replace(fingerprint_1=None) for node in others
    }, holder


@pytest.mark.parametrize("error", STATEMENTS)
@pytest.mark.parametrize("path", SOURCES)
def test_a_broken_statement_costs_no_definition(path, error):
    broken, whole = (extract(path, text) for text in with_statement(path, STATEMENTS[error]))
    assert broken.has_syntax_errors
    assert not whole.has_syntax_errors
    assert other_definitions(broken) == other_definitions(whole)


@pytest.mark.parametrize("path", SOURCES)
def test_a_broken_header_costs_no_other_definition(path):
    whole = SOURCES[path].replace("HERE", "")
    start = whole.index(")", whole.index("edited"))
    broken = extract(path, whole[:start] + whole[start + 1 :])
    assert broken.has_syntax_errors
    assert other_definitions(broken)[0] == other_definitions(extract(path, whole))[0]


@pytest.mark.parametrize("path", [path for path in SOURCES if path != "shop.py"])
def test_a_function_with_no_end_does_not_take_in_the_next(path):
    whole = SOURCES[path].replace("HERE", "")
    lines = whole.split("\n")
    header = next(row for row, line in enumerate(lines) if "edited" in line)
    lines[next(row for row in range(header, len(lines)) if lines[row].strip() in ("}", "end"))] = ""
    broken = extract(path, "\n".join(lines))
    assert broken.has_syntax_errors
    assert other_definitions(broken) == other_definitions(extract(path, whole))


def test_the_calls_around_a_broken_statement_are_kept(folder):
    def calls(version):
        for path in SOURCES:
            folder.write(path, with_statement(path, "if (x) {")[version].encode())
        assert folder.project.index().skipped == ()
        return {(e.path, e.line, e.source, e.target) for e in folder.project.export().edges if e.kind == "calls"}

    whole = calls(1)
    assert {path for path, *_ in whole} == set(SOURCES)
    assert calls(0) == whole
    assert set(folder.project.status().syntax_errors) == set(SOURCES)


def test_several_errors_are_each_repaired():
    bodies = ['g("a', "if (x) {", "g(1,", "g()"] * 4
    text = (
        "class A {\n" + "".join(f"    fun f{n}() {{\n        {body}\n    }}\n" for n, body in enumerate(bodies)) + "}\n"
    )
    assert [node.local_id for node in extract("A.kt", text).nodes[1:]] == ["A", *(f"A.f{n}()" for n in range(16))]


@pytest.mark.parametrize(("theirs", "keys"), [("b", ["a", "b", "c"]), ("a", ["a", "c"])])
def test_a_conflict_keeps_both_sides_unless_they_define_the_same(theirs, keys):
    text = f"<<<<<<< HEAD\ndef a():\n    pass\n=======\ndef {theirs}(x):\n    pass\n>>>>>>> other\ndef c():\n    pass\n"
    assert [node.local_id for node in extract("a.py", text).nodes[1:]] == keys


def test_an_edit_of_a_blanked_statement_changes_the_fingerprint():
    versions = (extract("Cart.kt", with_statement("Cart.kt", f'first("{word}')[0]) for word in ("abc", "abd"))
    assert len({node.fingerprint for facts in versions for node in facts.nodes if node.name == "edited"}) == 2


def test_an_error_that_the_parser_confines_keeps_its_statement():
    facts = extract("a.cpp", "int f() {\n  Row* row = CAST(Row*)(next());\n  return 1;\n}\n")
    assert facts.has_syntax_errors
    assert any(reference.line == 2 for reference in facts.references)


@pytest.mark.parametrize(
    "case", sections("===", (Path(__file__).parent / "cases/newer_syntax.txt").read_text()).items()
)
def test_respelled_syntax_is_no_error(case):
    files = sections("---", case[1])
    assert [path for path, text in files.items() if extract(path, text).has_syntax_errors] == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("A.java", "class A {\n    @Test\n    void a(int, {{ {\n        f();\n    }\n    void b() {\n    }\n}\n"),
        ("a.rs", "#[test]\nfn a(:, {{ {\n    f();\n}\nfn b() {\n}\n"),
    ],
)
def test_the_decorator_of_a_lost_function_does_not_pass_to_the_next(path, text):
    (following,) = [node for node in extract(path, text).nodes if node.name == "b"]
    assert following.first_line == following.line
    assert "is_test" not in following.attrs
