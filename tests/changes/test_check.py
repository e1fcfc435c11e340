"""`check` finds what a change leaves behind, and nothing else."""

import json
from pathlib import Path

import pytest
from support import sections

CASES = sections("===", (Path(__file__).parent / "findings.txt").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", CASES)
def test_findings(folder, name):
    """A case has files, then after `--- then` those that change (`(deleted)` for none), then `--- findings`."""
    before, _, after = CASES[name].partition("--- then\n")
    folder.fill(before).create_snapshot()
    changed = sections("---", after)
    wanted = changed.pop("findings").split("\n")
    for path, text in changed.items():
        (folder.root / path).unlink() if text.strip() == "(deleted)" else folder.write(path, text)
    found = folder.project.check().findings
    assert [f"{f.path}:{f.line} {f.code} {f.target}" for f in found] == list(filter(None, wanted))


@pytest.fixture
def renamed(folder):
    """In git, below its top level: a function is renamed on a branch, and three callers, a doc and a record stay."""
    folder.fill("""
        --- app/prices.py
        def add_tax(net):
            return net * 1.2
        --- app/shop.py
        import prices

        def buy(): return prices.add_tax(1)
        def sell(): return prices.add_tax(2)
        def refund(): return prices.add_tax(3)
        --- app/README.md
        # Prices
        Use `add_tax`.
    """)
    folder.kg("index", "app")
    folder.kg("-C", "app", "add", "decision", "Tax is 20%", "--about", "add_tax")
    folder.git("init", "-b", "main")
    folder.commit()
    folder.git("checkout", "-b", "work")
    folder.write("app/prices.py", "def add_vat(net):\n    return net * 1.25\n")
    folder.commit()
    return folder


def test_the_command_names_each_caller_doc_and_record_left_behind(renamed):
    done = renamed.kg("-C", "app", "check", "--format", "json")
    findings = json.loads(done.stdout)["findings"]
    records = (renamed.root / "app/.kg/graph.json").read_text().split("\n")
    assert done.returncode == 1
    assert {(f["code"], f["path"], f["line"]) for f in findings} == {
        *(("broken-reference", "shop.py", line) for line in (3, 4, 5)),
        ("stale-doc", "README.md", 2),
        ("stale-record", ".kg/graph.json", next(n for n, line in enumerate(records, 1) if "add_tax" in line)),
    }
    assert {finding["target"] for finding in findings} == {"prices.py::add_tax"}
    assert "5 findings, against the merge base with main" in renamed.kg("-C", "app", "check").stdout
    assert renamed.kg("-C", "app", "check", "--at", "main").returncode == 0


def test_annotations_for_github_start_at_the_top_of_the_repository(renamed):
    lines = renamed.kg("-C", "app", "check", "--format", "github").stdout.split("\n")
    assert lines[0].startswith("::error file=app/shop.py,line=3,title=broken-reference::`add_tax` referred to")
    assert "Tax is 20%25" in "".join(lines)


def test_with_nothing_to_compare_with_links_are_still_checked(folder):
    report = folder.write("a.md", "[x](gone.md)").check()
    assert (report.base, [finding.target for finding in report.findings]) == (None, ["gone.md"])


def test_a_link_to_what_git_ignores_or_the_settings_exclude_is_not_broken(folder):
    folder.fill("""
        --- .gitignore
        /coverage/
        --- .kg/config.toml
        exclude = ["private/"]
        --- private/b.md
        --- a.md
        [built](coverage/index.html) [kept out](private/b.md) [gone](private/c.md)
    """)
    folder.git("init", "-b", "main")
    folder.commit()
    assert [finding.target for finding in folder.project.check(all=True).findings] == ["private/c.md"]


def test_code_that_is_only_excluded_since_is_not_gone(folder):
    folder.write("generated/api.py", "def call_home(): ...")
    folder.write("app.py", "from generated.api import call_home\ncall_home()").create_snapshot()
    folder.project.set_config("exclude", ["generated/"])
    assert folder.project.check().findings == ()


def test_two_missing_headings_on_one_line_are_two_findings(folder):
    folder.write("guide.md", "# Guide\n")
    folder.write("README.md", "[a](guide.md#one), [b](guide.md#two), [a again](guide.md#one)\n")
    messages = [finding.message for finding in folder.project.check().findings]
    assert [message.split()[0] for message in messages] == ["`guide.md#one`", "`guide.md#two`"]
