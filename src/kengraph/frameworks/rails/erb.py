"""ERB templates, as the Ruby code in their tags."""

from __future__ import annotations

import re
from dataclasses import replace

from kengraph.code.canvas import Canvas
from kengraph.code.languages.ruby import RUBY
from kengraph.code.lexicon import QUOTED, Lexicon

# `<%%` is a literal `<%`. A tag that is never closed ends where the next one starts.
_TAG = r"(?s)<%(?!%)(?:(?P<comment>#.*?%>)|(?:==?|-)?(?P<code>.*?)(?:-?%>|(?=<%)|\Z))"
_STRING_OR_LAST_COMMENT = rf"{QUOTED}|(?P<comment>#(?![{{$@]).*\Z)"


def code_in_tags(template: str) -> str:
    canvas = Canvas(template)
    for tag in re.finditer(_TAG, template):
        if code := tag["code"]:
            canvas.put(tag.start("code"), _without_last_comment(code), after=";")
    return str(canvas)


def _without_last_comment(code: str) -> str:
    """A comment ends with its tag, and must not hide the next tag on that line."""
    return re.sub(_STRING_OR_LAST_COMMENT, lambda found: "" if found["comment"] else found[0], code)


def _is_view(path: str, _: bytes) -> bool:
    """Other ERB files generate code or configuration, with names that only their caller knows."""
    return "/views/" in f"/{path}"


ERB = replace(
    RUBY,
    name="erb",
    suffixes=(".erb",),
    claims=_is_view,
    embedded_code=code_in_tags,
    lexicon=Lexicon(
        comments=r"(?<=[\s%])#(?!\{).*?(?=%>|\n)",
        strings=rf"(?:\A|%>)(?s:.*?)(?=<%|\Z)|{QUOTED}",  # markup comes first, so that its apostrophes open no string
        interpolation=RUBY.lexicon.interpolation,
    ),
)
