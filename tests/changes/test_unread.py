"""A file that is skipped or read in part causes no finding and no difference, and the answers it bears on name it."""

import pytest

from kengraph import UnknownNameError
from kengraph.render.text import calls, changes, details

PROJECT = """
    --- .kg/config.toml
    max_file_size = 2000
    --- base.py
    class Base:
        def save(self): return 1
    --- middle.py
    from base import Base
    class Middle(Base): ...
    --- cart.py
    from middle import Middle
    class Cart(Middle):
        def buy(self): return self.save()
    def alone(): return 2
    --- api/sdk.ts
    export class Orders { static create() {} }
    --- api/index.ts
    export * from "./sdk";
    --- page.ts
    import { Orders } from "./api";
    export function submit() { return Orders.create(); }
    --- guide.md
    # Guide
    ## Saving
    Call `Base.save`, as [the plan](plan.md) says.
    --- README.md
    [Saving](guide.md#saving)
"""
FILES = ("base.py", "middle.py", "cart.py", "api/sdk.ts", "api/index.ts", "page.ts", "guide.md")
SPOILERS = {
    "too large": lambda text: text + "\n" * 2000,
    "binary": lambda text: text + "\0",
    "syntax errors": lambda text: '""" `(((\n' + text,
}


def spoil(folder, path, how="too large"):
    return folder.write(path, SPOILERS[how]((folder.root / path).read_text()).encode())


def unread(result):
    return [file.path for file in result.unread]


def commit(folder):
    folder.git("init", "-b", "main")
    folder.commit()


@pytest.mark.parametrize("how", SPOILERS)
def test_on_either_side_it_changes_nothing_and_is_named(folder, how):
    project = folder.fill(PROJECT)
    commit(folder)
    folder.git("tag", "whole")
    for path in FILES[:-1] if how == "syntax errors" else FILES:
        spoil(folder, path, how)
        folder.commit()
        folder.git("checkout", "whole", "--", path)
        with project.at("HEAD") as spoiled:
            for state, base in ((spoiled, "whole"), (project, "HEAD")):
                diff, report, impact = state.diff(base), state.check(since=base), state.impact(since=base)
                assert not any((diff.added, diff.removed, diff.edges_added, diff.edges_removed)), (path, base)
                assert {node.id for node in diff.changed} <= ({path} if how == "syntax errors" else set())
                assert not any((report.findings, impact.broken, impact.removed)), (path, base)
                assert unread(diff) == unread(report) == unread(impact) == [path]
                for lines in (changes.diff(diff, 0), changes.check(report), changes.impact(impact, 0)):
                    assert f"could not read all of {path} (" in list(lines)[-1]


@pytest.mark.parametrize(
    ("path", "callee", "caller"),
    [
        ("cart.py", "Base.save", None),
        ("middle.py", "Base.save", "Cart.buy"),
        ("api/index.ts", "Orders.create", "submit"),
    ],
)
def test_an_answer_names_the_file_that_could_change_it_and_no_other(folder, path, callee, caller):
    folder.fill(PROJECT)
    folder.write("data.py", "ROWS = []\n" * 300)
    folder.write("save.go", "package a\nfunc save() { create() }\n" + "\n" * 2000)
    project = spoil(folder, path)
    assert unread(project.callers(callee)) == unread(project.show(callee)) == unread(project.impact(callee)) == [path]
    assert path in list(calls.callers(project.callers(callee)))[-1]
    assert path in list(details.details(project.show(callee), 0))[-1]
    if caller:
        assert unread(project.callees(caller)) == unread(project.path(caller, callee)) == [path]
        assert path in list(calls.callees(project.callees(caller)))[-1]
        assert path in list(calls.route(project.path(caller, callee), caller, callee))[-1]
        assert not any(map(unread, (project.callers("alone"), project.callees("alone"), project.show("alone"))))


def test_an_unknown_name_is_looked_for_in_unread_files(folder):
    folder.fill(PROJECT)
    project = spoil(folder, "cart.py")
    with pytest.raises(UnknownNameError, match=r"could not read in full:\s+cart\.py  \(too large"):
        project.callers("Cart.buy")
    with pytest.raises(UnknownNameError, match="in a file that was skipped"):
        project.show("cart.py::Cart")
    with pytest.raises(UnknownNameError) as raised:
        project.callers("sell")
    assert "cart.py" not in str(raised.value)


def test_files_that_were_always_unread_hide_no_real_removal(folder):
    folder.write("prices.py", "def add_tax(): return 1\ndef add_fee(): return 2\nx = = 1\n")
    folder.write("shop.py", "from prices import add_tax\ny = = 1\n")
    folder.write("uses.py", "from prices import add_tax\nadd_tax()\n\0")
    folder.write("other.py", "z = = 1\n")
    folder.write("data.py", "ROWS = []\n" * 300)
    folder.write(".kg/config.toml", "max_file_size = 2000\n")
    (folder.root / "link.py").symlink_to("other.py")
    commit(folder)
    project = folder.write("prices.py", "def add_fee(): return 2\ndef add_tip(): return 3\nx = = 1\n")
    diff, report = project.diff("HEAD"), project.check(since="HEAD")
    assert ([node.name for node in diff.removed], [node.name for node in diff.added]) == (["add_tax"], ["add_tip"])
    assert [(f.path, f.target) for f in report.findings] == [("shop.py", "prices.py::add_tax")]
    assert (unread(diff), unread(report)) == (["prices.py"], ["prices.py", "shop.py", "uses.py"])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        pytest.param(
            "--- go.mod\nmodule a\n--- a.go\npackage a\nfunc Total() {}\n--- b.go\npackage a\nfunc b() { Total() }\n",
            "--- a.go\npackage a\n--- big.go\npackage a\nfunc Total() {}\n\0",
            id="a definition moves into it",
        ),
        pytest.param(
            "--- B.java\nclass B { void save() {} }\n\0\n--- A.java\nclass A extends B {\n"
            "void save() {}\nvoid buy() { save(); }\n}\n",
            "--- A.java\nclass A extends B {\nvoid buy() { save(); }\n}\n",
            id="an override goes, and the base is in it",
        ),
        pytest.param(
            "--- a.ts\nexport function f() {}\n--- all.ts\nexport * from './a';\n\0\n"
            "--- b.ts\nimport { f } from './a';\nf();\n",
            "--- b.ts\nimport { f } from './all';\nf();\n",
            id="an import is led through it",
        ),
        pytest.param(
            "--- a.py\ndef f(): return 1\n--- b.py\nfrom a import f\nf()\n",
            "--- a.py\n--- c.py\ndef f(): return 1\n--- big.py\nfrom c import *\n\0\n"
            "--- b.py\nfrom big import f\nf()\n",
            id="a definition moves, and is imported through it",
        ),
    ],
)
def test_a_name_that_may_now_resolve_through_a_skipped_file_is_not_broken(folder, before, after):
    folder.fill(before).create_snapshot()
    report = folder.fill(after).check()
    assert (report.findings, len(report.unread)) == ((), 1)


def test_what_lies_outside_a_sparse_checkout_is_neither_gone_nor_broken(folder):
    folder.fill(PROJECT)
    project = folder.write("README.md", "[Orders](api/sdk.ts) [Lost](lost.md)\n")
    commit(folder)
    folder.git("sparse-checkout", "set", ".kg")
    diff, report = project.diff("HEAD"), project.check(since="HEAD", all=True)
    assert not any(diff.totals.values())
    assert [(finding.target, finding.is_old) for finding in report.findings] == [("lost.md", True), ("plan.md", True)]
    assert unread(diff) == unread(report) == unread(project.callees("submit")) == ["api"]


def test_many_unread_files_take_one_short_line(folder):
    for name in "abcde":
        folder.write(f"{name}.md", b"\0")
    last = list(changes.check(folder.project.check()))[-1]
    assert last == "This may be incomplete, as kg could not read all of a.md, b.md, c.md (binary) and 2 more."


def test_with_no_base_a_skipped_note_is_named_and_its_headings_are_not_missed(folder):
    folder.fill(PROJECT)
    spoil(folder, "cart.py")
    report = spoil(folder, "guide.md").check()
    assert (report.findings, unread(report)) == ((), ["guide.md"])
