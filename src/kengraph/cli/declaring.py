"""How a command is declared. All of them have examples, `--help` and `--debug`."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from typing import Any

import click

from kengraph.cli.output import print_lines

DEBUG = "kengraph.debug"  # a key of `Context.meta`, which a group shares with its commands


def printing_flag(*names: str, text: Callable[[click.Context], str], help: str) -> click.Option:
    """Make an option, such as `--help`, that prints text instead of running the command."""

    def show(context: click.Context, _: click.Parameter, is_given: bool) -> None:
        if is_given and not context.resilient_parsing:
            print_lines(text(context).split("\n"))
            context.exit()

    return click.Option(names, is_flag=True, is_eager=True, expose_value=False, callback=show, help=help)


def _set_debug(context: click.Context, _: click.Parameter, is_given: bool) -> None:
    if is_given:
        context.meta[DEBUG] = True


_COMMON_OPTIONS = (
    click.Option(
        ["--debug"], is_flag=True, expose_value=False, callback=_set_debug, help="Show the traceback of an error."
    ),
    printing_flag("-h", "--help", text=click.Context.get_help, help="Show this help."),
)


class Command(click.Command):
    """`examples` are lines for a shell, each with or without a `# comment`. The tests run them."""

    def __init__(self, *arguments: Any, examples: str = "", **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.add_help_option = False
        self.params += _COMMON_OPTIONS
        self.examples = inspect.cleandoc(examples).splitlines()
        self.help = inspect.cleandoc(self.help or "")
        self.short_help = self.help.partition("\n\n")[0]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            error.ctx = error.ctx or ctx
            if "unexpected extra argument" in error.message:
                raise click.UsageError(f"{error.message}. Put quotes around a name that has spaces.", ctx) from None
            raise

    def invoke(self, ctx: click.Context) -> Any:
        texts = {param.name for param in self.params if not isinstance(param.type, click.Path)}
        ctx.params = {name: as_text(value) if name in texts else value for name, value in ctx.params.items()}
        return super().invoke(ctx)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if self.examples:
            with formatter.section("Examples"):
                formatter.write("".join(f"  {line}\n" for line in self.examples))
        super().format_epilog(ctx, formatter)


class Group(Command, click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if not ctx.resilient_parsing and self.get_command(ctx, args[0]) is None:
            from difflib import get_close_matches

            near = get_close_matches(args[0], self.list_commands(ctx), n=2)
            advice = f" Did you mean {' or '.join(f'`{name}`' for name in near)}?" if near else ""
            raise click.UsageError(f"There is no command `{args[0]}`.{advice}", ctx)
        return super().resolve_command(ctx, args)


def command(
    *parameters: Callable[[Any], Any], examples: str, terms: Sequence[str] = (), name: str | None = None
) -> Callable[[Callable[..., None]], Command]:
    """Declare a command.

    The docstring's first line is its summary. `terms` follow the docstring and explain arguments.
    """

    def build(function: Callable[..., None]) -> Command:
        help_ = "\n\n".join(filter(None, [inspect.getdoc(function), " ".join(terms)]))
        for parameter in reversed(parameters):
            function = parameter(function)
        return click.command(name, cls=Command, help=help_, examples=examples)(function)

    return build


def as_text(value: Any) -> Any:
    """Decode arguments as UTF-8.

    In the C locale Python leaves non-ASCII bytes undecoded, and they nearly always are.
    """
    if isinstance(value, tuple):
        return tuple(map(as_text, value))
    return value.encode(errors="surrogateescape").decode(errors="surrogateescape") if isinstance(value, str) else value
