"""The commands that change the records."""

from __future__ import annotations

from pathlib import Path

import click

from kengraph.cli import completers
from kengraph.cli.asking import absolute_name
from kengraph.cli.declaring import command
from kengraph.cli.options import NAME_FORMS, formats, limited_as_text, node_name
from kengraph.cli.output import print_result
from kengraph.cli.stores import ask_either, in_store
from kengraph.model.graph import RELATIONSHIP_KINDS
from kengraph.model.record_results import RecordChanges
from kengraph.model.records import ENTITY_TYPES, PLACE
from kengraph.render.text import records as text

_RELATIONSHIP_TERMS = (
    f"REL is one of: {', '.join(RELATIONSHIP_KINDS)}.",
    f"FROM and TO are each a record's name, or else {NAME_FORMS}",
)
_relationship = (
    node_name("source", metavar="FROM"),
    click.argument("kind", metavar="REL", shell_complete=completers.among(RELATIONSHIP_KINDS)),
    node_name("target", metavar="TO"),
)


def _absolute_name(name: str, store: Path | None) -> str:
    return name if store else absolute_name(name)


def _print_changes(result: RecordChanges, form: str, otherwise: str, limit: int = 0) -> None:
    print_result(result, form, lambda changes: text.changes(changes, limit, otherwise))


@command(
    click.argument("type", shell_complete=completers.among(ENTITY_TYPES)),
    click.argument("name"),
    click.option("--text", "words", default="", show_default=False, metavar="TEXT", help="The record's text."),
    click.option(
        "--about",
        multiple=True,
        metavar="NAME",
        shell_complete=completers.names,
        help="Link it to this code, note or record. May be repeated.",
    ),
    click.option(
        "--project", default="", show_default=False, metavar="PROJECT", help="Distinguishes records with the same name."
    ),
    click.option(
        "--namespace", default="", show_default=False, metavar="NAMESPACE", help="Distinguishes them within a project."
    ),
    *(in_store, formats),
    terms=[f"TYPE is one of: {', '.join(ENTITY_TYPES)}."],
    examples="""
        kg add decision "Round once" --about Cart.total --text "Rounding each line loses cents."
        kg add incident "Lost orders" --about DiskStore.save --about checkout
        kg add service search --store ../team  # a record that spans projects
    """,
)
def add(
    type: str, name: str, project: str, namespace: str, words: str, about: list[str], store: Path | None, form: str
) -> None:
    """Record a decision, an incident or another entity.

    Records go into .kg/graph.json, which you should commit. A record goes stale when what it is about changes.
    """
    ends = [_absolute_name(end, store) for end in about]
    added = ask_either(store, lambda p: p.add(type, name, project=project, namespace=namespace, text=words, about=ends))
    print_result(added, form, text.added)


@command(
    click.argument("name", shell_complete=completers.records),
    click.option("--text", "words", required=True, metavar="TEXT", help="The new text, in place of the old."),
    *(in_store, formats),
    terms=["NAME is a record's name or id."],
    examples='kg edit "Flat tax" --text "One rate for all goods, at home and abroad."',
)
def edit(name: str, words: str, store: Path | None, form: str) -> None:
    """Change a record's text.

    Its relationships stay. A stale record stays stale until it is confirmed.
    """
    _print_changes(ask_either(store, lambda p: p.edit(name, text=words)), form, "It has that text already.")


@command(
    *_relationship,
    click.option(
        "--evidence", default="", show_default=False, metavar="TEXT", help="How you know: any text, or path:line."
    ),
    *(in_store, formats),
    terms=_RELATIONSHIP_TERMS,
    examples="""
        kg link "Flat tax" relates_to Cart.total
        kg link checkout depends_on DiskStore --evidence shop/web.py:11
    """,
)
def link(source: str, kind: str, target: str, evidence: str, store: Path | None, form: str) -> None:
    """Record a relationship."""
    source, target = _absolute_name(source, store), _absolute_name(target, store)
    evidence = _absolute_name(evidence, store) if PLACE.fullmatch(evidence) else evidence
    result = ask_either(store, lambda p: p.link(source, kind, target, evidence=evidence))
    _print_changes(result, form, "That is recorded already.")


@command(
    *(*_relationship, in_store, formats), terms=_RELATIONSHIP_TERMS, examples='kg unlink "Flat tax" relates_to add_tax'
)
def unlink(source: str, kind: str, target: str, store: Path | None, form: str) -> None:
    """Remove a recorded relationship."""
    result = ask_either(store, lambda p: p.unlink(_absolute_name(source, store), kind, _absolute_name(target, store)))
    _print_changes(result, form, "Nothing changed.")


@command(
    *(node_name("old"), node_name("new")),
    click.option("--record", metavar="NAME", shell_complete=completers.records, help="Move only this record."),
    *(in_store, limited_as_text, formats),
    terms=["OLD is the node that records are about, even if it is gone.", f"NEW is {NAME_FORMS}"],
    examples="""
        kg relink add_tax Cart.total  # every record about add_tax
        kg relink Cart.total add_tax --record "Flat tax"
    """,
)
def relink(old: str, new: str, record: str | None, store: Path | None, limit: int, form: str) -> None:
    """Point records at their renamed or moved target.

    Use it when a stale record names candidates. It also confirms the new target as it is now.
    """
    result = ask_either(
        store, lambda p: p.relink(_absolute_name(old, store), _absolute_name(new, store), record=record)
    )
    _print_changes(result, form, "Nothing changed.", limit)


@command(
    *(click.argument("name", shell_complete=completers.records), in_store, limited_as_text, formats),
    terms=["NAME is a record's name or id, or a relationship's id."],
    examples='kg remove "Flat tax"',
)
def remove(name: str, store: Path | None, limit: int, form: str) -> None:
    """Remove a record, with its relationships."""
    _print_changes(ask_either(store, lambda p: p.remove(name)), form, "Nothing changed.", limit)


@command(
    node_name("name"),
    click.option("--no-relink", is_flag=True, help="Accept that a lost target is none of the candidates named."),
    *(in_store, limited_as_text, formats),
    terms=["NAME is a record, or a node that records are about."],
    examples="""
        kg confirm "Flat tax"
        kg confirm add_tax  # every record about it
    """,
)
def confirm(name: str, no_relink: bool, store: Path | None, limit: int, form: str) -> None:
    """Say that a stale record still holds."""
    result = ask_either(store, lambda p: p.confirm(_absolute_name(name, store), no_relink=no_relink))
    _print_changes(result, form, "Nothing about it is stale or has moved.", limit)


@command(
    *(click.argument("file", type=click.Path(path_type=Path)), in_store, limited_as_text, formats),
    name="import",
    terms=["FILE is another graph.json, or the JSON Lines of the MCP reference memory server."],
    examples="kg import ../team/graph.json",
)
def import_(file: Path, store: Path | None, limit: int, form: str) -> None:
    """Import the records of another file."""
    _print_changes(ask_either(store, lambda p: p.import_(file)), form, "The file contains nothing new.", limit)


@command(in_store, limited_as_text, formats, examples="kg merge && git add .kg/graph.json")
def merge(store: Path | None, limit: int, form: str) -> None:
    """Resolve a merge conflict in the records.

    It combines the records of both sides.
    """
    result = ask_either(store, lambda p: p.merge())
    _print_changes(result, form, "The file has no conflict now, and no new records.", limit)
