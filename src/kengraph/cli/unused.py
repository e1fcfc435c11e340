"""The command about unused code."""

from __future__ import annotations

import click

from kengraph.cli.asking import Ask, absolute_path
from kengraph.cli.declaring import command
from kengraph.cli.options import formats, limit_of, reading
from kengraph.cli.output import print_result
from kengraph.render.text import unused as text


@command(
    click.argument("path", required=False, type=click.Path()),
    click.option("--public", is_flag=True, help="Also list a library's public API, if the project does not use it."),
    *(limit_of("clusters in a list"), formats, reading),
    terms=["PATH is a file or a folder to list. Uses count wherever they are."],
    examples="""
        kg unused
        kg unused shop
        kg unused --public --format json --limit 0
    """,
)
def unused(path: str | None, public: bool, limit: int, form: str, ask: Ask) -> None:
    """List the code that no entry point reaches.

    Code that only other dead code uses is grouped with it, and code that only tests use is listed apart. Anything that
    a framework may call, or that has a possible use, is left out.
    """
    place = path and absolute_path(path)
    print_result(ask(lambda project: project.unused(place, public=public, limit=limit)), form, text.unused)
