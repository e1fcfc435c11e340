"""What a fingerprint ignores, and what it does not."""

import pytest

PYTHON = """\
def total(items, tax):
    if tax:
        items = [item * 2 for item in items]
        log(", ".join(items))
    return total(items[1:], tax) and db.total()
"""
TYPESCRIPT = "export function total(items: number[]) {\n  if (items) { log('a b'); }\n  return items && other;\n}\n"
JAVA = "class Total {\n  Total() {}\n  static Total of(int a) { return new Total(); }\n}\n"
NOTE = "# Total\n\nAdd the items up,\nthen add the tax.\n\n# Other\n"


def fingerprint(folder, path, text):
    folder.write(path, text).index()
    first = """SELECT fingerprint FROM nodes JOIN files f ON f.key = file
               WHERE path = ? AND local_id != '' AND kind != 'import' ORDER BY line"""
    return folder.project._session.database.value(first, (path,))


@pytest.mark.parametrize(
    ("path", "text", "old", "new"),
    [
        ("a.py", PYTHON, "def ", "import os\n\n\n# Adds up.\ndef "),
        ("a.py", PYTHON, "if tax:", "if tax:  # it's due\n        # 'twice'"),
        ("a.py", PYTHON, "join(items))", "join(items))  # why\n        # and after\n"),
        ("a.py", PYTHON, "db.total()", "db.total()  # last\n    # really\n"),
        ("a.py", PYTHON, "    ", "\t"),
        ("a.py", PYTHON, "(items, tax)", "(\n    items,\n    tax,\n)"),
        ("a.py", PYTHON, '"', "'"),
        ("a.py", PYTHON, "if tax:", "if (\n        tax\n    ):"),
        ("a.py", PYTHON, " total(", " grand_total("),
        ("a.ts", TYPESCRIPT, ";", ""),
        ("a.ts", TYPESCRIPT, "{ log", "{\n /* 'x */ // y\n log"),
        ("a.ts", TYPESCRIPT, "return items && other", "return (\n items &&\n other\n)"),
        ("a.ts", TYPESCRIPT, "if (items)", "if (\n items\n)"),
        ("A.java", JAVA, "Total", "Sum"),
        ("a.md", NOTE, "up,\nthen", "up, then"),
        ("a.md", NOTE, "# Total", "Sum\n==="),
        ("a.md", NOTE, "# Other\n", "# Other\n\nMore.\n"),
    ],
)
def test_comments_formatting_and_its_own_name_make_no_difference(folder, path, text, old, new):
    assert old in text
    assert fingerprint(folder, path, text) == fingerprint(folder, path, text.replace(old, new)) is not None


@pytest.mark.parametrize(
    ("path", "text", "old", "new"),
    [
        ("a.py", PYTHON, "* 2", "* 3"),
        ("a.py", PYTHON, '", "', '","'),
        ("a.py", PYTHON, '", "', '", # "'),
        ("a.py", PYTHON, "        log", "    log"),
        ("a.py", PYTHON, "db.total()", "db.total"),
        ("a.py", PYTHON, "def ", "@cached\ndef "),
        ("a.ts", TYPESCRIPT, "'a b'", "'a b // c'"),
        ("A.java", JAVA, "int a", "long a"),
        ("a.md", NOTE, "the tax", "no tax"),
    ],
)
def test_any_other_change_does(folder, path, text, old, new):
    assert fingerprint(folder, path, text) != fingerprint(folder, path, text.replace(old, new))


def of_all(folder, path, text):
    folder.write(path, text).index()
    sql = "SELECT fingerprint FROM nodes JOIN files f ON f.key = file WHERE path = ? ORDER BY local_id"
    return list(folder.project._session.database.execute(sql, (path,)))


FRAMES = {
    "py": "def f(a, b, c):\n    {}\n    end()\n",
    "tsx": "function f(a, b, c) {{ {} }}",
    "rs": "fn f() {{ {} }}",
    "go": "package p\nfunc f() {{ {} }}",
    "c": "int f(int a) {{ {} }}",
}


@pytest.mark.parametrize(
    ("suffix", "one", "other"),
    [
        ("py", 'g("a, "\n      "b")', 'g("a, b")'),
        ("py", """g("{a} " f'{b}')""", 'g(f"{{a}} {b}")'),
        ("py", 'g(f"{a+b}", u"x", br"y")', 'g(f"{a + b}", "x", rb"y")'),
        ("py", r"g('it\'s so')", """g("it's so")"""),
        ("py", """g('a' 'b', "c" "d")""", 'g("ab", "cd")'),
        ("tsx", "g(a ? b : c ?? 1)", "g(a ? b : (c ?? 1))"),
        ("py", "g(0XAB, 1E5, .5, 1.)", "g(0xAB, 1e5, 0.5, 1.0)"),
        ("py", "if(a): return(b, c)", "if a:\n        return b, c"),
        ("py", "x = a + \\\n  b", "x = (\n  a\n  + b\n)"),
        ("py", "g(x=a if b else c)", "g(x=(a if b else c))"),
        ("py", "x: A | None = 1,", "x: (\n  A | None\n) = (1,)"),
        ("py", "class A():\n        ...", "class A: ..."),
        ("tsx", "a.map((x) => x)", "a.map(x => x)"),
        ("tsx", "type M =\n | 'a'\n | 'b'", "type M = 'a' | 'b'"),
        ("tsx", "g(a && b || c % 2 + 1)", "g((a && b) || (c % 2) + 1)"),
        ("tsx", "g({'a': 1.50}, new B)", "g({a: 1.5}, new B())"),
        ("tsx", "return a && <b>x <i /></b>", 'return a && (\n<b>x{" "}\n<i /></b>\n)'),
        ("tsx", "let x: A<B, C>", "let x: A<\n B,\n C,\n>"),
        ("rs", "match a { 1 => g(), _ => h() }", "match a { 1 => { g() } _ => { h() }, }"),
        ("rs", "a.map(|x| x + 1);", "a.map(|x| {\n x + 1\n});"),
        ("go", "if (a) { g() }", "if a { g() }"),
        ("c", 'return f(sizeof(a), "x y");', 'return f (sizeof (a), "x "\n "y");'),
    ],
)
def test_what_formatters_rewrite_makes_no_difference(folder, suffix, one, other):
    first, second = (of_all(folder, f"a.{suffix}", FRAMES[suffix].format(code)) for code in (one, other))
    assert first == second != []


@pytest.mark.parametrize(
    ("suffix", "one", "other"),
    [
        ("py", 'g("a", "b")', 'g("a" "b")'),
        ("py", 'g("a " "b")', 'g("ab")'),
        ("py", 'g("{a}" f"{b}")', 'g(f"{a}{b}")'),
        ("py", r'g(r"\n" "\n")', r'g(r"\n\n")'),
        ("py", 'g("{a + b}")', 'g("{a+b}")'),
        ("py", "x = (1,)", "x = (1)"),
        ("py", "g((a, b))", "g(a, b)"),
        ("py", "g((a,))", "g((a))"),
        ("py", "g(1.0)", "g(1)"),
        ("py", "g((a or b) and c)", "g(a or b and c)"),
        ("py", "g(a - (b - c))", "g(a - b - c)"),
        ("py", "g((a < b) == c)", "g(a < b == c)"),
        ("py", "g((-a) ** b)", "g(-a ** b)"),
        ("py", "x = (\n  a + b\n).real", "x = a + b.real"),
        ("py", "g((a if b else c) if a else b)", "g(a if b else c if a else b)"),
        ("tsx", "g(() => ({}))", "g(() => {})"),
        ("tsx", "g((a, b))", "g(a, b)"),
        ("tsx", "g((a?.b).c)", "g(a?.b.c)"),
        ("tsx", "g(new A().b)", "g(new A.b)"),
        ("tsx", "g((a || b) ?? c)", "g(a || (b ?? c))"),
        ("tsx", "g(10.0)", "g(1.0)"),
        ("tsx", "let x: (A | B)[]", "let x: A | B[]"),
        ("rs", "(self.g)();", "self.g();"),
        ("c", "return (a & 1) == 0;", "return a & 1 == 0;"),
    ],
)
def test_what_only_looks_like_formatting_does(folder, suffix, one, other):
    first, second = (of_all(folder, f"a.{suffix}", FRAMES[suffix].format(code)) for code in (one, other))
    assert not set(first[:1]) & set(second)


def test_a_blade_template_has_the_fingerprint_of_a_php_file(folder):
    """That is the one that records of format 1 hold."""
    for path in ("a.blade.php", "b.php"):
        folder.write(path, "<p>{{ $user->name() }}</p>\n<?php echo  1; ?>\n")
    folder.project.index()
    modules = "SELECT count(*), count(DISTINCT fingerprint) FROM nodes WHERE local_id = '' AND file"
    assert list(folder.project._session.database.execute(modules)) == [(2, 1)]
