"""After a rename or a removal, `check` lists where the old name still stands."""

import json

import pytest


def change(folder, files, path, old, new):
    folder.fill(files).create_snapshot()
    folder.write(path, (folder.root / path).read_text().replace(old, new))
    return folder.project.check()


def places(findings):
    return [f"{finding.path}:{finding.line}" for finding in findings]


@pytest.fixture
def renamed_field(folder):
    files = """
        --- models.py
        class Item:
            owner_id: int
        --- views.py
        import os
        def may_read(item, me):
            # owner_id says who may
            return item.owner_id == me
        def local(owner_id): return owner_id
        def read(item): return getattr(item, "owner_id")
        --- item.html
        <p>{{ item.owner_id }}</p>
        --- mail.txt
        Dear {{ item.owner_id }},
        --- report.sql
        SELECT owner_id FROM item;
        --- migrations/0001_initial.py
        FIELDS = ["owner_id"]
        --- CHANGES
        Added owner_id.
    """
    change(folder, files, "models.py", "owner_id", "keeper_id")
    return folder


def test_code_comes_before_text_and_history_is_left_out(renamed_field):
    report = renamed_field.project.check()
    assert places(report.possible) == ["views.py:4", "item.html:1", "mail.txt:1", "report.sql:1", "views.py:6"]
    assert not report.findings
    cut = renamed_field.project.check(limit=2)
    assert (len(cut.possible), cut.possible_total, cut.truncated) == (2, 5, True)


def test_only_strict_fails_on_possible_findings(renamed_field):
    assert not renamed_field.project.check().failed
    assert renamed_field.project.check(strict=True).failed
    printed = renamed_field.kg("check").stdout
    assert "models.py::Item.owner_id, which seems to be `keeper_id` now:" in printed
    assert "  views.py:4  return item.owner_id == me\n" in printed
    strict = renamed_field.kg("check", "--strict")
    assert (strict.returncode, strict.stdout.splitlines()[-1]) == (1, "The check fails because of --strict.")
    assert "::warning file=views.py,line=4,title=old-name::" in renamed_field.kg("check", "--format", "github").stdout


def test_a_finished_rename_of_a_common_name_is_one_line(folder):
    files = """
        --- a.py
        class Door:
            def close(self): ...
        def shut(door: Door, stream):
            door.close()
            stream.close()
    """
    folder.fill(files).create_snapshot()
    folder.write("a.py", (folder.root / "a.py").read_text().replace("close", "latch", 2))
    count, summary = folder.kg("check").stdout.splitlines()
    assert count == "Not listed: 1 possible use of `Door.close` (--limit 0 shows all)."
    assert summary.startswith("No findings")
    assert "a.py:5" in folder.kg("check", "--limit", "0").stdout
    assert [place["line"] for place in json.loads(folder.kg("check", "--format", "json").stdout)["possible"]] == [5]


def test_a_common_name_is_likely_after_the_name_of_its_type(folder):
    files = (
        "--- a.py\nclass Door:\n    def close(self): ...\n--- b.py\ndef f(door, x):\n    x.close()\n    door.close()\n"
    )
    report = change(folder, files, "a.py", "close", "latch")
    assert [(finding.line, finding.is_likely) for finding in report.possible] == [(3, True), (2, False)]


def test_a_call_that_falls_to_a_namesake_is_listed(folder):
    files = """
        --- a.py
        class Base:
            def save(self): ...
        class Item(Base):
            def save(self): return 1
        def open(path): return path
        def use(item: Item):
            item.save()
            open("a")
    """
    folder.fill(files).create_snapshot()
    text = (folder.root / "a.py").read_text()
    folder.write("a.py", text.replace("save(self): return", "store(self): return").replace("def open", "def load"))
    report = folder.project.check()
    assert sorted(places([*report.findings, *report.possible])) == ["a.py:7", "a.py:8"]


def test_a_renamed_field_that_an_assignment_keeps_defined_is_listed(folder):
    files = """
        --- a.py
        class Item:
            owner_id = 0
            def give(self): self.owner_id = 1
        def use(item: Item): return item.owner_id
        def guess(thing): return thing.owner_id
    """
    report = change(folder, files, "a.py", "owner_id = 0", "keeper_id = 0")
    assert places(report.possible) == ["a.py:3", "a.py:4", "a.py:5"]


def test_a_removed_override_leaves_its_calls_to_the_base(folder):
    files = """
        --- a.py
        class Base:
            def save_all(self): ...
        class Item(Base):
            def save_all(self): return 1
            size = 1
        def use(item: Item, other):
            item.save_all()
            other.save_all()
    """
    report = change(folder, files, "a.py", "    def save_all(self): return 1\n", "")
    assert not report.findings + report.possible


def test_what_was_something_else_at_the_base_is_left_out(folder):
    files = """
        --- a.py
        class Item:
            def send_all(self): return 1
        class Queue:
            def send_all(self): ...
        def make() -> Queue: ...
        --- b.py
        from a import make
        make().send_all()
    """
    folder.fill(files).create_snapshot()
    folder.write("a.py", (folder.root / "a.py").read_text().replace("send_all", "post_all", 1).replace(" -> Queue", ""))
    assert not folder.project.check().possible


def test_a_string_with_the_old_module_of_a_moved_function_is_listed(folder):
    folder.fill("""
        --- mail.py
        def send_digest(): return 1
        def other(): ...
        --- jobs.yaml
        old: mail.send_digest
        new: digest.send_digest
    """).create_snapshot()
    folder.write("mail.py", "def other(): ...\n")
    folder.write("digest.py", "def send_digest(): return 1\n")
    assert places(folder.project.check().possible) == ["jobs.yaml:1"]


def test_text_that_names_a_setting_does_not_mean_the_variable_that_held_it(folder):
    files = '--- settings.py\nimport os\nMAIL_HOST = os.getenv("MAIL_HOST")\n--- run.sh\nexport MAIL_HOST=a\n'
    assert not change(folder, files, "settings.py", "MAIL_HOST =", "HOST =").possible


def test_the_old_name_of_a_default_export_is_only_counted(folder):
    files = '--- a.ts\nexport default function useTax() {}\n--- b.ts\nimport useTax from "./a"\nuseTax()\n'
    report = change(folder, files, "a.ts", "useTax", "useVat")
    assert [(finding.line, finding.is_likely) for finding in report.possible] == [(1, False), (2, False)]
