"""The commands that take free text."""

from __future__ import annotations

import click

from kengraph.api._search_questions import DEFAULT_BUDGET, DEFAULT_HITS, MIN_BUDGET
from kengraph.api._text import search as text
from kengraph.cli.options import Ask, command, formats, print_result, reading
from kengraph.model.graph import SIGNALS

_words = click.argument("words", metavar="TEXT", nargs=-1, required=True)


@command(
    _words,
    click.option("--kind", "kinds", multiple=True, metavar="K", help="Only nodes of this kind. May be repeated."),
    click.option("--path", "paths", multiple=True, metavar="GLOB", help="Only these files, as in .gitignore."),
    click.option("--signals", default=",".join(SIGNALS), metavar="LIST", help="The ranked lists to fuse."),
    click.option("--limit", type=click.IntRange(0), default=DEFAULT_HITS, metavar="N", help="At most N; 0 for all."),
    formats,
    reading,
    epilog='TEXT is a name, a description, or a question such as "who calls X". Put -- before one that starts with -.',
)
def search(
    words: tuple[str, ...],
    kinds: tuple[str, ...],
    paths: tuple[str, ...],
    signals: str,
    limit: int,
    form: str,
    ask: Ask,
) -> None:
    """Find code, docs and records by name, by words or by meaning."""
    query, used = " ".join(words), signals.replace(",", " ").split()
    print_result(
        ask(lambda p: p.search(query, kinds=kinds, paths=paths, signals=used, limit=limit)), form, text.results
    )


@command(
    _words,
    click.option(
        "--budget", type=click.IntRange(MIN_BUDGET), default=DEFAULT_BUDGET, metavar="TOKENS", help="At most."
    ),
    formats,
    reading,
)
def context(words: tuple[str, ...], budget: int, form: str, ask: Ask) -> None:
    """The code, docs and records that a task needs, within a budget."""
    print_result(ask(lambda project: project.context(" ".join(words), budget=budget)), form, text.context)
