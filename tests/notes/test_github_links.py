"""Outside a vault a link is judged as GitHub follows it, unless some other renderer reads the note."""

import pytest

GUIDE = """\
# Guide ![build](https://example.com/badge.svg)
## Getting started
## C++ & Rust
## snake_case and `code()`
## Notes
## Notes
## Notes 1
## 🚀 Launch
## ⚠️ Care
## Größe m²
<h2>Notes</h2>

<h3 align="center">
Q &amp; A
</h3>

<A NAME = "Old_Name"></A> <p id="v1.2"></p>

<!-- <a name="hidden"></a> -->
"""
FILES = {"docs/guide.md": GUIDE, "docs/my file.md": "", "lib/README.MD": "# Setup", "lib/a.py": "x = 1\ny = 2\n"}
FILES |= {"static/img/logo.png": "", "README.md": "# Install"}


def unresolved(folder, path, addresses, head=""):
    """Each address that does not resolve, with whether `check` reports it."""
    for name, text in FILES.items():
        folder.write(name, text)
    project = folder.write(path, head + "".join(f"[x]({address})\n" for address in addresses))
    first_line = head.count("\n") + 1
    reported = {finding.line for finding in project.check().findings if finding.path == path}
    lines = [link.line for link in project.show(path, limit=0).links if link.status == "unresolved"]
    return {addresses[line - first_line]: line in reported for line in lines}


def test_paths(folder):
    good = ["guide.md", "./guide.md?plain=1", "/docs/guide.md", "my%20file.md", "<my file.md>", "../lib", "/lib/", "/"]
    good += ["../static", "../../../issues", "/../../wiki", "../lib/README.MD", "../static/img/logo.png?raw=true"]
    bad = ["Guide.md", "../Docs/guide.md", "../Lib", "guide", "guide.html", "/guide.md", "docs/guide.md", "../lib/A.py"]
    bad += ["../lib/README.md", r"..\\lib\\a.py", "/img/logo.png"]
    assert unresolved(folder, "docs/a.md", good + bad) == dict.fromkeys(bad, True)


def test_a_path_that_github_cannot_follow_still_shows_the_note_that_was_meant(folder):
    folder.write("docs/guide.md", "")
    (link,) = folder.write("a.md", "[x](Docs/Guide)").show("a.md").links
    assert (link.target, link.status) == ("docs/guide.md", "unresolved")


def test_anchors(folder):
    good = ["guide-", "getting-started", "Getting-Started", "c--rust", "snake_case-and-code", "notes-1", "notes-1-1"]
    good += ["notes-2", "-launch", "%EF%B8%8F-care", "gr%C3%B6%C3%9Fe-m", "q--a", "Old_Name", "v1.2", "top", "readme"]
    good += ["user-content-notes", "L3", "L2C1-L3C4", ""]
    bad = ["guide", "guide-build", "getting_started", "gettingstarted", "Getting%20started", "c-rust", "notes-3"]
    bad += ["snake-case-and-code", "launch", "größe-m²", "old-name", "v12", "hidden", "L99", "l10n"]
    good = [f"docs/guide.md#{anchor}" for anchor in good] + ["lib#setup", "./#install", "lib/a.py#L2"]
    bad = [f"docs/guide.md#{anchor}" for anchor in bad] + ["lib#set-up", "lib/a.py#L9", "#nowhere"]
    assert unresolved(folder, "a.md", good + bad) == dict.fromkeys(bad, True)


def test_sections_keep_their_ids_where_githubs_anchors_differ(folder):
    folder.write("guide.md", GUIDE)
    project = folder.write("a.md", "[x](guide.md#guide-) [x](guide.md#größe-m) [x](guide.md#notes-1-1)")
    targets = [link.target for link in project.show("a.md").links]
    assert targets == ["guide.md#guide-build", "guide.md#größe-m²", "guide.md#notes-1"]


@pytest.mark.parametrize(
    ("marker", "path", "head"),
    [
        ("docs/.vitepress/config.ts", "docs/a.md", ""),
        ("_config.yml", "docs/a.md", ""),
        ("book.toml", "docs/a.md", ""),
        ("hugo.toml", "docs/a.md", ""),
        ("docs/_sidebar.md", "docs/a.md", ""),
        ("", "docs/templates/a.md", ""),
        ("", "docs/a.mdx", ""),
        ("", "docs/a.md", "---\nlayout: page\n---\n"),
        ("", "docs/a.md", "# Title {#chosen}\n"),
    ],
)
def test_what_another_renderer_may_follow_is_no_finding(folder, marker, path, head):
    if marker:
        folder.write(marker, "")
    good = ["guide", "guide.html#c-rust", "/guide.md#getting_started", "/img/logo.png", "/lib/index.md"]
    unknown, bad = ["../accounts/profile/", "/feed.xml", "IMG_URL/logo.png"], ["gone.md", "gone.png", "guide.md#gone"]
    found = unresolved(folder, path, good + unknown + bad, head)
    assert found == dict.fromkeys(unknown, False) | dict.fromkeys(bad, True)


@pytest.mark.parametrize(("marker", "path"), [("book.toml", "a.md"), ("site/_config.yml", "src/README.md")])
def test_a_note_outside_a_sites_pages_is_githubs(folder, marker, path):
    folder.write(marker, "")
    assert unresolved(folder, path, ["/docs/guide"]) == {"/docs/guide": True}


def test_an_address_from_a_folder_around_the_note_shows_a_site(folder):
    folder.write("docs/examples/a.js", "")
    assert unresolved(folder, "docs/a.md", ["/guide", "/examples/", "/gone/"]) == {"/gone/": True}


def test_a_sites_marker_takes_effect_without_an_edit_of_the_note(folder):
    assert unresolved(folder, "docs/a.md", ["guide"])
    assert not folder.write("docs/.vitepress/config.ts", "").check().findings


def test_a_pull_request_template_links_from_the_pull_request(folder):
    address = "../blob/main/README.md"
    assert unresolved(folder, ".github/pull_request_template.md", [address]) == {address: False}


def test_a_page_that_includes_another_may_have_any_anchor(folder):
    folder.write("book/a.md", "{{#include ../part.txt}}")
    folder.write("book/b.md", "`{{#include ../part.txt}}`")
    assert unresolved(folder, "a.md", ["book/a.md#part", "book/b.md#part"]) == {"book/b.md#part": True}
