"""The command that switches on completion in a shell."""

from __future__ import annotations

from pathlib import Path

import click

from kengraph.cli.declaring import command
from kengraph.cli.output import write


@command(
    click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]), metavar="SHELL"),
    terms=["SHELL is bash, zsh or fish."],
    examples="""
        eval "$(kg completion bash)"  # in ~/.bashrc
        eval "$(kg completion zsh)"   # in ~/.zshrc, after compinit
        kg completion fish | source   # in ~/.config/fish/config.fish
    """,
)
def completion(shell: str) -> None:
    """Print a shell's tab completion script.

    It completes commands, options, settings, names, paths, records and snapshots. It never updates the index.
    """
    write([(Path(__file__).parent / "scripts" / f"kg.{shell}").read_text(encoding="utf-8")])
