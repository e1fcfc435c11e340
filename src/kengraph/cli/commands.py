"""The group of all commands."""

from __future__ import annotations

import os
from importlib import import_module

import click

from kengraph.cli.options import debug
from kengraph.model.version import VERSION

# Each command's module is loaded only when it is run, because starting up is most of a quick answer's time.
_COMMANDS = {
    "project": "index status config",
    "code": "show callers callees path",
    "notes": "notes backlinks",
    "history": "snapshot",
    "entities": "list query stats add link unlink remove confirm import merge",
    "changes": "diff impact check",
    "search": "search context",
    "export": "export",
    "serve": "serve",
    "serving": "mcp watch",
    "setup": "setup",
}
_MODULES = {name: module for module, names in _COMMANDS.items() for name in names.split()}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        modules = [_MODULES[cmd_name]] if cmd_name in _MODULES else _COMMANDS  # all, for click to suggest one
        for module in modules:
            for value in vars(import_module(f"kengraph.cli.{module}")).values():
                if isinstance(value, click.Command) and _MODULES.get(value.name or "") == module:
                    self.add_command(value)
        return super().get_command(ctx, cmd_name)


@click.group(
    cls=_LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True, "max_content_width": 100},
)
@click.option("-C", "folder", type=click.Path(exists=True, file_okay=False), help="Run as if started in this folder.")
@click.version_option(VERSION, message="kg %(version)s")
@debug
def kg(folder: str | None) -> None:
    """A knowledge graph of a project's code, notes and decisions. Every command first brings the index up to date."""
    if folder:
        os.chdir(folder)
