"""Which files may matter to notes, judged by path alone. Every command loads this, so it imports nothing."""

from __future__ import annotations

MARKDOWN = (".md", ".mdx", ".markdown")
FORMATS = {**dict.fromkeys(MARKDOWN, "markdown"), ".rst": "restructuredtext", ".sy": "siyuan"}
PLAIN_TEXT = ".txt"  # reStructuredText, where a Sphinx project says so
_READ_MARKERS = ("/logseq/config.edn", "/.obsidian/daily-notes.json", "/mkdocs.yml", "/mkdocs.yaml")


def suffix_of(path: str) -> str:
    return path[path.rfind(".") :].lower()


def is_read_marker(path: str) -> bool:
    """Whether its text, and not only its presence, says how the notes around it are written."""
    return f"/{path}".endswith(_READ_MARKERS)


def is_wanted(path: str) -> bool:
    suffix = suffix_of(path)
    return suffix in FORMATS or suffix == PLAIN_TEXT or is_read_marker(path)
