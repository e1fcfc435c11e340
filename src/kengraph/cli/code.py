"""The commands about definitions and calls."""

from __future__ import annotations

import click

from kengraph.api._text import code as text
from kengraph.cli.options import NAME_HELP, Ask, command, formats, limited, located, print_result, reading

_depth = click.option("--depth", type=click.IntRange(1), default=1, metavar="N", help="Follow calls N levels deep.")


@command(click.argument("name"), limited, formats, reading, epilog=NAME_HELP)
def show(name: str, limit: int, form: str, ask: Ask) -> None:
    """A definition: its source, members, bases, callers and callees."""
    result = ask(lambda project: project.show(located(name), limit=limit))
    print_result(result, form, lambda details: text.details(details, limit))


@command(click.argument("name"), _depth, limited, formats, reading, epilog=NAME_HELP)
def callers(name: str, depth: int, limit: int, form: str, ask: Ask) -> None:
    """Who calls NAME, and who else uses it."""
    print_result(ask(lambda p: p.callers(located(name), depth=depth, limit=limit)), form, text.callers)


@command(click.argument("name"), _depth, limited, formats, reading, epilog=NAME_HELP)
def callees(name: str, depth: int, limit: int, form: str, ask: Ask) -> None:
    """What NAME calls."""
    print_result(ask(lambda p: p.callees(located(name), depth=depth, limit=limit)), form, text.callees)


@command(click.argument("start"), click.argument("goal"), formats, reading, epilog=NAME_HELP.replace("NAME", "Each"))
def path(start: str, goal: str, form: str, ask: Ask) -> None:
    """The shortest chain of calls from START to GOAL; failing that, of any edges."""
    result = ask(lambda project: project.path(located(start), located(goal)))
    print_result(result, form, lambda route: text.route(route, start, goal))
