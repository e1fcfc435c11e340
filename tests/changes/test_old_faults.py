"""`check` fails on what a change broke, and only counts what its base already had."""

import json

import pytest

PAGE = "# Guide\n\nSee [the plan](plan.md) first.\n\n## Steps\n\nDo this, and then do that.\n"
CASES = {
    "its line shifts": ({"a.md": "Preface.\n\n" + PAGE}, [], ["a.md:5"]),
    "its line is edited": ({"a.md": PAGE.replace("first", "now")}, [], ["a.md:3"]),
    "its note is renamed": ({"a.md": None, "b.md": PAGE}, [], ["b.md:3"]),
    "its note moves": ({"a.md": None, "docs/a.md": PAGE}, [], ["docs/a.md:3"]),
    "its note moves and it is respelled": (
        {"a.md": None, "docs/a.md": PAGE.replace("(plan", "(../plan")},
        [],
        ["docs/a.md:3"],
    ),
    "its note is renamed and rewritten": ({"a.md": None, "b.md": "# New\n[Plan](plan.md)\n"}, [], ["b.md:2"]),
    "its passage moves to another note": (
        {"a.md": "# Guide\n", "c.md": "# C\nSee [the plan](plan.md) first.\n"},
        [],
        ["c.md:2"],
    ),
    "a second one is written above it": ({"a.md": "[Plan](plan.md)\n\n" + PAGE}, ["a.md:1"], ["a.md:5"]),
    "its note is copied": ({"0.md": PAGE}, ["0.md:3"], ["a.md:3"]),
    "it is mended, and written anew elsewhere": ({"a.md": "# Guide\n", "c.md": "[Plan](plan.md)\n"}, ["c.md:1"], []),
    "a move breaks a good link": ({"c.md": None, "docs/c.md": "# C\n[Guide](a.md)\n"}, ["docs/c.md:2"], ["a.md:3"]),
}


@pytest.mark.parametrize("name", CASES)
def test_a_link_that_was_broken_stays_old(folder, name):
    changes, new, old = CASES[name]
    folder.write("a.md", PAGE)
    folder.write("c.md", "# C\n[Guide](a.md)\n" if "good link" in name else "# C\n").create_snapshot()
    for path, text in changes.items():
        (folder.root / path).unlink() if text is None else folder.write(path, text)
    report, whole = folder.project.check(), folder.project.check(all=True)
    assert [f"{f.path}:{f.line}" for f in report.findings] == new
    assert [f"{f.path}:{f.line}" for f in whole.findings if f.is_old] == old
    assert (report.total, report.already_broken, whole.total) == (len(new), len(old), len(new + old))
    assert folder.project.impact().broken == report.findings


def test_a_missing_heading_stays_old_when_its_note_is_renamed(folder):
    folder.write("guide.md", PAGE.replace("(plan.md)", ""))
    folder.write("a.md", "[Old](guide.md#never) [Good](guide.md#steps)\n").create_snapshot()
    (folder.root / "guide.md").rename(folder.root / "manual.md")
    report = folder.write("a.md", "[Old](manual.md#never) [Good](manual.md#step)\n").check()
    assert ([f.message.split("`")[1] for f in report.findings], report.already_broken) == (["manual.md#step"], 1)


def test_the_command_counts_old_faults_in_a_line_and_lists_them_if_asked(folder):
    folder.write("a.md", PAGE)
    folder.git("init", "-b", "main")
    folder.commit()
    plain, whole = (folder.kg("check", "--since", "HEAD", *options) for options in ([], ["--all"]))
    assert (plain.returncode, whole.returncode) == (0, 1)
    assert plain.stdout.split("\n")[1] == "The base already had 1 other finding (--all lists them)."
    assert whole.stdout.startswith("a.md:3  broken-link  `plan.md` leads to no file.  [already at the base]\n1 finding")


def test_a_stale_record_is_old_until_it_is_confirmed(folder):
    folder.write("a.py", "def tax(): return 1\n")
    folder.kg("add", "decision", "Tax is flat", "--about", "tax")
    folder.write("a.py", "def tax(): return 2\n").create_snapshot()
    report = folder.write("a.py", "\n\ndef tax(): return 3\n").check()
    assert (report.findings, report.already_broken) == ((), 1)
    folder.kg("confirm", "Tax is flat")
    folder.write("a.py", "def tax(): return 4\n")
    report = json.loads(folder.kg("check", "--format", "json").stdout)
    assert ([finding["code"] for finding in report["findings"]], report["already_broken"]) == (["stale-record"], 0)
