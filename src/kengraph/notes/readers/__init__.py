"""One reader for each format. Each turns a note's text into a `Parsed`, and opens no other file."""

from __future__ import annotations

from kengraph.notes.dialects import Dialect
from kengraph.notes.parsed import Parsed


def read(path: str, text: str, form: str, dialect: Dialect) -> tuple[str, Parsed]:
    """The note's text as people see it, and what is in it."""
    if form == "restructuredtext":
        from kengraph.notes.readers.rst import read_rst

        return text, read_rst(text)
    if form == "siyuan":
        from kengraph.notes.readers.siyuan import read_siyuan

        parsed = read_siyuan(text)
        return parsed.text, parsed

    from kengraph.notes.readers.markdown import read_markdown

    is_mdx = path.lower().endswith(".mdx")
    return text, read_markdown(text, dialect._replace(has_jsx=True, has_indented_code=False) if is_mdx else dialect)
