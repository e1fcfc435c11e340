"""Guess what renders a note that is in no marked vault: GitHub, or some site or application.

Only GitHub's rules are known in full. So any sign of another renderer counts, since missing one causes false findings.
"""

from __future__ import annotations

import re
from enum import Enum, auto

from kengraph.model import paths
from kengraph.notes.facts import NoteReferences
from kengraph.notes.library import Library
from kengraph.notes.parsed import Form
from kengraph.notes.suffixes import suffix_of
from kengraph.notes.vaults import Vault


class Renderer(Enum):
    DIALECT = auto()  # the tool of its vault, or Sphinx
    GITHUB = auto()
    SITE = auto()  # one whose addresses we cannot work out
    ISSUE_FORM = auto()  # its text is copied into an issue or a pull request, so its links start there


# Files and folders that mark a site whose pages are beside them and below them.
_BESIDE_PAGES = (
    *("_config.yml", "_config.yaml", ".vitepress", ".vuepress", "_quarto.yml", "docfx.json", "retype.yml"),
    *(".nojekyll", "_sidebar.md", "_Footer.md", "_coverpage.md", ".gitbook.yaml", ".gitbook", "book.json"),
    *("mint.json", "docs.json", "_toc.yml", "myst.yml", "zensical.toml", "_meta.json", "sidebars.js", "sidebars.json"),
    *(".eleventy.js", "eleventy.config.js", "eleventy.config.mjs", "eleventy.config.cjs"),
)
# These mark a site whose pages are only in subfolders, so a README beside one is rendered by GitHub.
_ABOVE_PAGES = ("book.toml", "hugo.toml", "hugo.yaml", "hugo.json", "pelicanconf.py", "gatsby-config.js", "make.jl")
_FOLDER_OF_PAGES = re.compile(
    r"(?i)(?:^|/)(?:templates?|views|content|_?pages|_?posts|_docs|_includes|src|public|static|resources|wiki)/"
    r"|\.docc/"
)
_READ_ON_GITHUB = re.compile(r"(?i)(?:readme|contributing|changelog)\b")
_ISSUE_FORM = re.compile(r"(?i)(?:^|/)(?:issue|pull_request|merge_request)_templates?[./]")


def renderer_of(path: str, references: NoteReferences, library: Library) -> Renderer:
    if library.vaults.around(path) != Vault() or library.vaults.format_of(path) != "markdown":
        return Renderer.DIALECT
    if _ISSUE_FORM.search(path):
        return Renderer.ISSUE_FORM
    if references.has_site_syntax or suffix_of(path) == ".mdx" or _is_in_site(path, library):
        return Renderer.SITE
    # Git often ignores a vault's marker, and then the wikilinks are the only sign of the vault.
    return Renderer.DIALECT if any(link.form == Form.NAME for link in references.links) else Renderer.GITHUB


def _is_in_site(path: str, library: Library) -> bool:
    if _FOLDER_OF_PAGES.search(path) and not _READ_ON_GITHUB.match(paths.base_name(path)):
        return True
    folders = list(paths.ancestors(path))
    return any(library.has_any(folder, _BESIDE_PAGES) for folder in folders) or any(
        library.has_any(folder, _ABOVE_PAGES) for folder in folders[1:]
    )
