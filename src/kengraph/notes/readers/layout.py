"""Rewrite a dialect's layout, so that a CommonMark parser does not mistake its prose for code or HTML."""

from __future__ import annotations

import re

_ADMONITION = re.compile(r'(?m)^([ \t]*)(?:!!!|\?\?\?|:  |===(?=[!+]? "))([!+]?) ')
_LINE_START = re.compile(r"([ \t]*)([-*+] +)?(?:(?:\d{1,9}[.)] +)?(`{3,}(?!.*`)|~{3,}))?")


def with_admonitions_as_lists(text: str) -> str:
    """Rewrite admonitions and definitions as list items, which are indented alike. Every offset stays the same."""
    return _ADMONITION.sub(lambda found: f"{found[1]}-   {'_' * len(found[2])}", text)


def flattened(text: str, has_jsx: bool) -> tuple[str, dict[int, int]]:
    """Remove nesting by indentation and blank the fenced code. Also return the columns that each line lost."""
    lines, lost_columns = text.split("\n"), {}
    fence, fence_column = "", 0
    for index, line in enumerate(lines):
        start = _LINE_START.match(line)
        assert start is not None
        indent, bullet, opening = len(start[1]), start[2] or "", start[3]
        if fence and not (bullet and indent < fence_column):  # in an outline, the next bullet ends any fence
            is_closing = opening and not bullet and opening.startswith(fence) and not line[start.end() :].strip()
            lines[index], fence = "", "" if is_closing else fence
            continue
        fence, fence_column = opening or "", indent + len(bullet)
        indent -= 0 if bullet or has_jsx else min(2, indent)  # what continues an item stays in it
        line = bullet if opening else "  "[: len(start[1]) - indent] + line[len(start[1]) :]
        if has_jsx and line.startswith("<") and not line.startswith("<!--"):
            line, indent = f"_{line}", indent - 1  # otherwise everything up to the next blank line would be raw HTML
        lines[index] = "*" if line.rstrip() == "-" else line  # a lone dash would underline the line above
        if indent:
            lost_columns[index + 1] = indent
    return "\n".join(lines), lost_columns
