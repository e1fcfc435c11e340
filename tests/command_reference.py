"""Write docs/reference.md from the commands' own help. Run this after a change to one."""

from pathlib import Path

import click

from kengraph.cli.commands import TOPICS, kg

REFERENCE = Path(__file__).parent.parent / "docs/reference.md"
INTRODUCTION = """\
# Command reference

This is what `kg COMMAND --help` prints, less `--help` and `--debug`, which every command has.
`python tests/command_reference.py` writes it. [Using kg](commands.md) explains names, results and settings.
"""


def contexts(command=kg, parent=None):
    """Of a command and of all below it."""
    context = click.Context(command, parent, command.name, terminal_width=110, **command.context_settings)
    yield context
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            yield from contexts(command.get_command(context, name), context)


def section(context):
    lines = context.get_help().split("\n")
    text = "\n".join(line for line in lines if not line.startswith(("  --debug ", "  -h, --help ")))
    text = text.replace("\nOptions:\n\n", "\n")
    return f"### {context.command_path}\n\n```text\n{text}\n```\n"


def reference():
    top, parts = next(contexts()), [INTRODUCTION]
    for topic, names in TOPICS.items():
        parts.append(f"## {topic}\n")
        parts += [section(context) for name in names for context in contexts(kg.get_command(top, name), top)]
    return "\n".join(parts)


if __name__ == "__main__":
    REFERENCE.write_text(reference(), encoding="utf-8")
