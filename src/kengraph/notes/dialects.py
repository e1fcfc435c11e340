"""The dialects of notes, each described by its features. No other code tests for a dialect by name."""

from __future__ import annotations

from typing import NamedTuple


class Dialect(NamedTuple):
    name: str

    # Syntax
    has_indented_code: bool = True
    has_admonitions: bool = False  # `!!! note`, with an indented body
    has_jsx: bool = False
    has_page_properties: bool = False  # `key:: value` lines at the top
    has_org_pages: bool = False
    label_comes_first: bool = False  # `[[label|target]]`
    embeds_ranges: bool = False  # `![[note#first,1:#last]]`
    has_autorefs: bool = False  # `[label][package.name]` links to code

    # Tags
    colours_are_tags: bool = False  # `#fff`
    numbers_are_tags: bool = False
    tags_hold_dots: bool = False
    has_bracketed_tags: bool = False  # `#[[two words]]`
    tags_are_closed: bool = False  # `#two words#`, even right after a letter

    # Resolution
    paths_start_at_roots: bool = False  # a bare path is also tried from the vault's content folders
    paths_may_be_names: bool = False  # and, failing that, as the name of a note in any folder
    is_site: bool = False  # a link may be the address of a page, and not the path of a file
    headings_name_notes: bool = False  # `[[Title]]` finds a note by its first heading
    file_names_are_titles: bool = False  # the editor shows the name above the text, so `## Part` opens a section
    file_names_are_encoded: bool = False  # `a___b%3F.md` is the page `a/b?`


PLAIN = Dialect("github", headings_name_notes=True)
OBSIDIAN = Dialect(
    "obsidian", colours_are_tags=True, paths_start_at_roots=True, paths_may_be_names=True, file_names_are_titles=True
)
LOGSEQ = Dialect(
    "logseq",
    has_indented_code=False,
    has_page_properties=True,
    has_org_pages=True,
    colours_are_tags=True,
    numbers_are_tags=True,
    has_bracketed_tags=True,
    paths_start_at_roots=True,
    file_names_are_encoded=True,
)
SIYUAN = Dialect("siyuan", colours_are_tags=True, numbers_are_tags=True, tags_are_closed=True)
FOAM = Dialect("foam", colours_are_tags=True, headings_name_notes=True)
DENDRON = Dialect(
    "dendron",
    label_comes_first=True,
    embeds_ranges=True,
    colours_are_tags=True,
    tags_hold_dots=True,
    paths_start_at_roots=True,
)
MKDOCS = Dialect("mkdocs", has_admonitions=True, has_autorefs=True, is_site=True)
DOCUSAURUS = Dialect("docusaurus", has_indented_code=False, has_jsx=True, paths_start_at_roots=True, is_site=True)
SPHINX = Dialect("sphinx", is_site=True)

DIALECTS = {d.name: d for d in (PLAIN, OBSIDIAN, LOGSEQ, SIYUAN, FOAM, DENDRON, MKDOCS, DOCUSAURUS, SPHINX)}
