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
