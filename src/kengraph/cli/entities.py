"""The commands about entities: recording them, and asking about them."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from kengraph.api._session import DEFAULT_LIMIT
from kengraph.api._text import entities as text
from kengraph.api._text import project as project_text
from kengraph.cli.options import NAME_HELP, Ask, command, formats, limited, located, print_result, reading
from kengraph.cli.output import warn_of
from kengraph.model.graph import RELATIONSHIP_KINDS
from kengraph.model.record_results import RecordChanges
from kengraph.model.records import DEFAULT_DEPTH, DEFAULT_MAX_NODES, ENTITY_TYPES, PLACE

if TYPE_CHECKING:
    from kengraph.api._project import Project
    from kengraph.api._record_store import RecordStore

T = TypeVar("T")
_TYPES = f"TYPE is one of: {', '.join(ENTITY_TYPES)}."
_ENDS = (
    f"REL is one of: {', '.join(RELATIONSHIP_KINDS)}. FROM and TO are each a record's name, or else "
    + NAME_HELP.removeprefix("NAME is ")
)
_store = click.option(
    "--store",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Use DIR/graph.json alone, and no project.",
)
_recorded = click.option("--recorded", is_flag=True, help="Leave out what was extracted.")
_triple = (
    click.argument("source", metavar="FROM"),
    click.argument("kind", metavar="REL"),
    click.argument("target", metavar="TO"),
)


def _put(store: Path | None, question: Callable[[Project | RecordStore], T], ask: Ask | None = None) -> T:
    if store is None:
        return (ask or Ask())(question)
    if ask is not None and ask.at is not None:
        raise click.UsageError("A store has only its present state. Leave out --store to ask about the project.")
    from kengraph.api._record_store import RecordStore

    return question(RecordStore(store, warn_of))


def _located(name: str, store: Path | None) -> str:
    return name if store else located(name)


def _print_changes(result: RecordChanges, form: str, otherwise: str, limit: int = 0) -> None:
    print_result(result, form, lambda changes: text.changes(changes, limit, otherwise))


@command(
    click.option("--type", metavar="TYPE", help="Only those of this type, or of any other kind of node."),
    click.option("--project", metavar="P", help="Only the records of this project."),
    *(_recorded, _store, limited, formats, reading),
    name="list",
    epilog=_TYPES,
)
def list_(
    type: str | None, project: str | None, recorded: bool, store: Path | None, limit: int, form: str, ask: Ask
) -> None:
    """Entities, recorded and extracted."""
    result = _put(store, lambda p: p.list(type, project=project, recorded=recorded, limit=limit), ask)
    print_result(result, form, text.node_list)


@command(
    click.argument("part", metavar="TEXT"),
    click.option("--depth", type=click.IntRange(0), default=DEFAULT_DEPTH, metavar="N", help="Go N edges out."),
    click.option("--max-nodes", type=click.IntRange(0), default=DEFAULT_MAX_NODES, metavar="N", help="0 for all."),
    click.option(
        "--limit", type=click.IntRange(0), metavar="N", help="At most N items; 0 for all.  [default: 40 lines a table]"
    ),
    *(_recorded, _store, formats, reading),
)
def query(
    part: str, depth: int, max_nodes: int, limit: int | None, recorded: bool, store: Path | None, form: str, ask: Ask
) -> None:
    """The entities whose names hold TEXT, and the graph around them."""
    most = min(limit, max_nodes or limit) if limit and form == "json" else max_nodes
    result = _put(store, lambda p: p.query(part, depth=depth, max_nodes=most, recorded=recorded), ask)
    print_result(result, form, lambda found: text.query_result(found, part, DEFAULT_LIMIT if limit is None else limit))


@command(_recorded, _store, formats, reading)
def stats(recorded: bool, store: Path | None, form: str, ask: Ask) -> None:
    """Counts of nodes and edges by kind."""
    print_result(_put(store, lambda p: p.stats(recorded=recorded), ask), form, project_text.stats)


@command(
    click.argument("type"),
    click.argument("name"),
    click.option("--project", default="", metavar="P", help="Tells it from others of its name."),
    click.option("--namespace", default="", metavar="N", help="Likewise, within a project."),
    click.option("--text", "words", default="", metavar="T", help="What there is to know about it."),
    click.option("--about", multiple=True, metavar="NAME", help="Link it to this node or record. May be repeated."),
    *(_store, formats),
    epilog=_TYPES,
)
def add(
    type: str, name: str, project: str, namespace: str, words: str, about: list[str], store: Path | None, form: str
) -> None:
    """Record a decision, an incident or another entity."""
    targets = [_located(target, store) for target in about]
    result = _put(store, lambda p: p.add(type, name, project=project, namespace=namespace, text=words, about=targets))
    print_result(result, form, text.added)


@command(
    *_triple,
    click.option("--evidence", default="", metavar="E", help="Why you know: any text, or path:line."),
    *(_store, formats),
    epilog=_ENDS,
)
def link(source: str, kind: str, target: str, evidence: str, store: Path | None, form: str) -> None:
    """Record a relationship."""
    source, target = _located(source, store), _located(target, store)
    evidence = _located(evidence, store) if PLACE.fullmatch(evidence) else evidence
    result = _put(store, lambda p: p.link(source, kind, target, evidence=evidence))
    _print_changes(result, form, "That is recorded already.")


@command(*_triple, _store, formats, epilog=_ENDS)
def unlink(source: str, kind: str, target: str, store: Path | None, form: str) -> None:
    """Remove a recorded relationship."""
    result = _put(store, lambda p: p.unlink(_located(source, store), kind, _located(target, store)))
    _print_changes(result, form, "Nothing changed.")


@command(click.argument("name"), _store, limited, formats)
def remove(name: str, store: Path | None, limit: int, form: str) -> None:
    """Remove a record, with its relationships."""
    _print_changes(_put(store, lambda p: p.remove(name)), form, "Nothing changed.", limit)


@command(click.argument("name"), _store, limited, formats, epilog="NAME is a record, or a node that records are about.")
def confirm(name: str, store: Path | None, limit: int, form: str) -> None:
    """Accept the present state of what a stale record is about."""
    result = _put(store, lambda p: p.confirm(_located(name, store)))
    _print_changes(result, form, "Nothing about it is stale or has moved.", limit)


@command(click.argument("file", type=click.Path(path_type=Path)), _store, limited, formats, name="import")
def import_(file: Path, store: Path | None, limit: int, form: str) -> None:
    """Take in another graph.json, or an MCP memory server's file."""
    _print_changes(_put(store, lambda p: p.import_(file)), form, "It holds nothing new.", limit)


@command(_store, limited, formats)
def merge(store: Path | None, limit: int, form: str) -> None:
    """Resolve a merge conflict in graph.json, by uniting the records of both sides."""
    _print_changes(_put(store, lambda p: p.merge()), form, "The file has no conflict now, and no new records.", limit)
