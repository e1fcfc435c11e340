"""The commands that take free text."""

from __future__ import annotations

import click

from kengraph.cli import completers
from kengraph.cli.asking import Ask
from kengraph.cli.declaring import command
from kengraph.cli.options import formats, limit_of, number, reading
from kengraph.cli.output import print_result
from kengraph.model.graph import SIGNALS
from kengraph.model.options import DEFAULT_BUDGET, DEFAULT_HITS, MIN_BUDGET
from kengraph.render.text import search as text

_words = click.argument("words", metavar="TEXT", nargs=-1, required=True)


@command(
    _words,
    click.option(
        "--kind",
        "kinds",
        multiple=True,
        metavar="KIND",
        shell_complete=completers.search_kinds,
        help="Only nodes of this kind, such as function, class, file, heading or decision. May be repeated.",
    ),
    click.option(
        "--path",
        "paths",
        multiple=True,
        metavar="GLOB",
        shell_complete=completers.paths,
        help="Only the files that match, as in .gitignore. May be repeated.",
    ),
    click.option(
        "--signals",
        default=",".join(SIGNALS),
        metavar="LIST",
        shell_complete=completers.several_among(SIGNALS),
        help="Rank by words (fts), by meaning (vector), by links (graph), or by several.",
    ),
    *(limit_of("results", DEFAULT_HITS), formats, reading),
    terms=['TEXT is a name, a description, or a question such as "who calls X". Put -- before one that starts with -.'],
    examples="""
        kg search "add the sales tax"
        kg search rounding --kind heading
        kg search total --path 'shop/**'
        kg search "who calls add_tax"
    """,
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
    """Find code, docs and records by name, words or meaning."""
    query, used = " ".join(words), signals.replace(",", " ").split()
    result = ask(lambda project: project.search(query, kinds=kinds, paths=paths, signals=used, limit=limit))
    print_result(result, form, text.results)


@command(
    _words,
    number(
        "--budget", lowest=MIN_BUDGET, default=DEFAULT_BUDGET, metavar="TOKENS", help="Use at most this many tokens."
    ),
    *(formats, reading),
    terms=["TEXT describes the task."],
    examples="""
        kg context "change how the tax is rounded"
        kg context "save orders to a database" --budget 8000
    """,
)
def context(words: tuple[str, ...], budget: int, form: str, ask: Ask) -> None:
    """Gather the code, docs and records that a task needs."""
    print_result(ask(lambda project: project.context(" ".join(words), budget=budget)), form, text.context)
