"""The commands that compare two states."""

from __future__ import annotations

import click

from kengraph.api._project import Project
from kengraph.api._text import changes as text
from kengraph.cli.options import NAME_HELP, Ask, command, formats, limited, located, print_result, reading
from kengraph.cli.output import say, warn

_FOUND_SOMETHING = 1
_REVISION_HELP = "a snapshot's id or label, or else a git revision."
_since = click.option(
    "--since", metavar="REV", help="Compare with this.  [default: the merge base with the default branch]"
)


@command(
    click.argument("base"),
    click.argument("target", required=False),
    limited,
    formats,
    reading,
    epilog=f"Each is {_REVISION_HELP}",
)
def diff(base: str, target: str | None, limit: int, form: str, ask: Ask) -> None:
    """What differs in the graph between BASE and TARGET, or the work tree."""
    print_result(ask(lambda project: project.diff(base, target, limit=limit)), form, lambda d: text.diff(d, limit))


@command(
    click.argument("name", required=False),
    _since,
    click.option(
        "--tests-for",
        "runner",
        metavar="RUNNER",
        help="Print only the tests, as arguments for pytest, unittest, go, cargo or maven; or as files.",
    ),
    limited,
    formats,
    reading,
    epilog=f"{NAME_HELP} REV is {_REVISION_HELP}",
)
def impact(name: str | None, since: str | None, runner: str | None, limit: int, form: str, ask: Ask) -> None:
    """The code, tests, docs and records that NAME bears on, or that a change does."""
    name = name and located(name)
    if runner is None:
        result = ask(lambda project: project.impact(name, since=since, limit=limit))
        print_result(result, form, lambda found: text.impact(found, limit))
        return
    is_limited = click.get_current_context().get_parameter_source("limit") is not click.core.ParameterSource.DEFAULT
    arguments = ask(lambda project: project.test_arguments(runner, name, since=since, limit=limit * is_limited))
    if not arguments:
        warn("kg: no test was found to reach it. That does not show that none does.")
    if arguments or form == "json":
        print_result(arguments, form, list)


@command(
    _since,
    click.option("--limit", type=click.IntRange(0), default=0, metavar="N", help="At most N findings; 0 for all."),
    click.option(
        "--format", "form", type=click.Choice(["text", "json", "github"]), default="text", help="Of the result."
    ),
    reading,
    epilog=f"REV is {_REVISION_HELP} Without git, the default is the last snapshot.",
)
def check(since: str | None, limit: int, form: str, ask: Ask) -> None:
    """Find broken references and links, and stale docs and records. Exits 1 if there are any."""
    result = ask(lambda project: project.check(since=since, limit=limit))
    if form == "github":
        say([*text.for_github(result, _prefix_in_repository()), text.check_summary(result)])
    else:
        print_result(result, form, text.check)
    click.get_current_context().exit(_FOUND_SOMETHING if result.total else 0)


def _prefix_in_repository() -> str:
    root = Project.open().root
    top = next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), root)
    return "".join(f"{part}/" for part in root.relative_to(top).parts)
