"""One reader for each format. Each turns a note's text into a `Parsed`, and opens no other file."""

from __future__ import annotations

from kengraph.model.graph import IN_NOTE
from kengraph.notes.dialects import Dialect
from kengraph.notes.parsed import MAX_NAME, MAX_TARGET, Form, Parsed
from kengraph.notes.suffixes import KEPT_AS_MARKDOWN


def read(path: str, text: str, form: str, dialect: Dialect) -> tuple[str, Parsed]:
    """Return the note's text as people see it, and what was found in it."""
    parsed = _parsed(path, text, form, dialect)
    parsed.headings = [
        h if len(h.title) + len(h.slug) <= MAX_NAME else h._replace(title=h.title[:MAX_NAME], slug=h.slug[:MAX_NAME])
        for h in parsed.headings
    ]
    parsed.blocks = [block for block in parsed.blocks if len(block.id) <= MAX_NAME and IN_NOTE not in block.id]
    parsed.links = [
        link
        for link in parsed.links
        if len(link.target) <= MAX_NAME or (len(link.target) <= MAX_TARGET and link.form not in (Form.CODE, Form.SPAN))
    ]
    return parsed.text if form in KEPT_AS_MARKDOWN else text, parsed


def _parsed(path: str, text: str, form: str, dialect: Dialect) -> Parsed:
    if form == "restructuredtext":
        from kengraph.notes.readers.rst import read_rst

        return read_rst(text)
    if form == "siyuan":
        from kengraph.notes.readers.siyuan import read_siyuan

        return read_siyuan(text)
    if form == "canvas":
        from kengraph.notes.readers.canvas import read_canvas

        return read_canvas(text, dialect)
    if form == "org":
        from kengraph.notes.readers.org import read_org

        return read_org(text, dialect)

    from kengraph.notes.readers.markdown import read_markdown

    is_mdx = path.lower().endswith(".mdx")
    return read_markdown(text, dialect._replace(has_jsx=True, has_indented_code=False) if is_mdx else dialect)
