"""The MCP tools. A client sends their schemas with every request, so keep the descriptions short."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import Context
from pydantic import Field

from kengraph.api.project import Project
from kengraph.mcp.answering import Answerer, Question
from kengraph.model.errors import SharedError, UsageError
from kengraph.model.graph import RELATIONSHIP_KINDS
from kengraph.model.options import DEFAULT_BUDGET, DEFAULT_LIMIT, DEFAULT_PARTS, DEFAULT_SQL_ROWS, DEFAULT_SQL_SECONDS
from kengraph.model.record_results import NodeList
from kengraph.model.records import ENTITY_TYPES
from kengraph.render.review import plain
from kengraph.render.text import calls, changes, entities, history, records, search
from kengraph.render.text import notes as notes_text
from kengraph.render.text.details import details
from kengraph.render.text.overview import overview
from kengraph.render.text.sql import rows
from kengraph.render.text.unused import unused

_DEFAULT_HITS, _DEFAULT_SOURCE_LINES = 15, 120
Ctx = Context[Any, Any]
At = Annotated[str, Field(description="Past git revision or snapshot")]
Limit = Annotated[int | None, Field(description="Items; 0 for all")]
Name = Annotated[str, Field(description="Name, Class.method, path, path:line, path:10-50 or POST /url")]
Seconds = Annotated[int, Field(ge=1, le=120)]


class ReadingTools:
    def __init__(self, answerer: Answerer, shared: str | None = None) -> None:
        self._answer = answerer.answer
        self._shared = shared

    def _widely(self, ask: Callable[[Project, int, str | None], Iterable[str]]) -> Question:
        """Ask the shared server too. An agent cannot turn that off, so if it is down it still gets the local answer."""
        failures: list[str] = []

        def question(project: Project, limit: int) -> Iterable[str]:
            if not failures:
                try:
                    return list(ask(project, limit, self._shared))
                except SharedError as error:
                    failures.append(f"Warning: other repositories are left out of this answer. {error}")
            return [*failures, *ask(project, limit, None)]

        return question

    async def overview(self, ctx: Ctx, path: str = "", limit: Limit = None, at: At = "") -> str:
        """What the project, or the folder `path`, is: frameworks, parts and their dependencies, entry points, data
        models, main docs and decisions."""
        return await self._answer(ctx, lambda p, n: overview(p.overview(path, limit=n)), at, limit, DEFAULT_PARTS)

    async def search(
        self, ctx: Ctx, query: str, kind: str = "", path: str = "", limit: Limit = None, at: At = ""
    ) -> str:
        """Find code, docs and decisions by name, by describing them, or by "exact text" in double quotes.
        Narrow by kind (function, class, heading, decision…) or path glob."""
        kinds, paths = kind.replace(",", " ").split(), [path] if path else []
        return await self._answer(
            ctx,
            lambda p, n: search.results(p.search(query, kinds=kinds, paths=paths, limit=n)),
            at,
            limit,
            _DEFAULT_HITS,
        )

    async def context(
        self, ctx: Ctx, task: str, budget: Annotated[int, Field(description="Tokens")] = DEFAULT_BUDGET, at: At = ""
    ) -> str:
        """Start a task here: the source of the most relevant definitions, their neighbours, docs and decisions."""
        return await self._answer(ctx, lambda p, _: search.context(p.context(task, budget=budget)), at)

    async def show(self, ctx: Ctx, name: Name, limit: Limit = None, at: At = "") -> str:
        """A definition, file, note or record: its source (`limit` lines), members, bases, callers, docs and records.
        An endpoint: its middleware, its handler's source and its requests."""
        return await self._answer(ctx, lambda p, n: details(p.show(name, limit=n), n), at, limit, _DEFAULT_SOURCE_LINES)

    async def callers(
        self,
        ctx: Ctx,
        name: Name,
        direction: Literal["callers", "callees"] = "callers",
        to: str = "",
        depth: int = 1,
        limit: Limit = None,
        at: At = "",
    ) -> str:
        """Resolved calls and uses of a definition, then possible ones: its name in unresolved code, strings, templates
        and config. direction=callees: what it calls. With `to`: the shortest call path from `name` to that."""
        if to:
            return await self._answer(ctx, lambda p, _: calls.route(p.path(name, to), name, to), at)
        if direction == "callees":
            return await self._answer(ctx, lambda p, n: calls.callees(p.callees(name, depth=depth, limit=n)), at, limit)
        ask = self._widely(lambda p, n, shared: calls.callers(p.callers(name, depth=depth, limit=n, shared=shared)))
        return await self._answer(ctx, ask, at, limit)

    async def impact(
        self,
        ctx: Ctx,
        name: str = "",
        since: str = "",
        check: bool = False,
        all: bool = False,
        strict: bool = False,
        review: bool = False,
        limit: Limit = None,
        at: At = "",
    ) -> str:
        """Dependents, tests to run, endpoints, docs and records affected by a definition (`name`), or by all changes
        `since` a revision (default: this branch's; HEAD: uncommitted). check=true, after editing: list the references,
        calls, links, docs and records that they broke, and where old names remain (`strict`: fail on those); with
        `all`, those broken before too. review=true, before a pull request: one report of all that, with changed
        signatures and endpoints, changed code that no test reaches and code left unused."""

        def ask(project: Project, most: int, shared: str | None) -> Iterator[str]:
            if review:
                if name:
                    raise UsageError("A review is of all changes `since` a revision. Leave out `name`.")
                return plain.review(project.review(since=since or None, limit=most, shared=shared), most)
            if check:
                report = project.check(since=since or None, all=all, limit=most, strict=strict, shared=shared)
                return changes.check(report, limit == 0)
            return changes.impact(project.impact(name or None, since=since or None, limit=most, shared=shared), most)

        return await self._answer(ctx, self._widely(ask), at, limit)

    async def diff(self, ctx: Ctx, base: str = "HEAD", limit: Limit = None, at: At = "") -> str:
        """Definitions added, removed, changed or moved, signatures and edges, from `base` to now (or to `at`)."""
        return await self._answer(ctx, lambda p, n: changes.diff(p.diff(base, limit=n), n), at, limit)

    async def notes(
        self,
        ctx: Ctx,
        name: str = "",
        backlinks: bool = False,
        depth: int = 1,
        notebook: str = "",
        mentions: bool = False,
        limit: Limit = None,
        at: At = "",
    ) -> str:
        """The link graph of notes and docs: all, a top-level folder's (`notebook`), or around a note or #tag.
        backlinks=true: the lines that link to or mention `name`, which may be code."""

        def ask(project: Project, most: int) -> Iterator[str]:
            if backlinks:
                return notes_text.backlinks(project.backlinks(name, limit=most))
            config = replace(project.notes.default_config(), show_mentions=mentions)
            graph = project.note_graph(name or None, depth=depth, notebook=notebook or None, config=config)
            return notes_text.note_graph(graph, most)

        return await self._answer(ctx, ask, at, limit)

    async def entities(
        self,
        ctx: Ctx,
        query: str = "",
        type: str = "",
        recorded: bool = False,
        depth: int = 1,
        limit: Limit = None,
        at: At = "",
    ) -> str:
        """List entities of a `type` (api_endpoint, config_key, service, package, decision, incident, pattern…),
        narrowed to names with `query`. `query` alone: any node so named, with its relationships. With neither:
        counts by type."""

        def ask(project: Project, most: int, shared: str | None) -> Iterator[str]:
            if query and type:
                return entities.node_list(
                    _containing(project.list(type, recorded=recorded, limit=0, shared=shared), query, most)
                )
            if query:
                return entities.query_result(project.query(query, depth=depth, recorded=recorded), query, most)
            if type or recorded:
                return entities.node_list(project.list(type or None, recorded=recorded, limit=most, shared=shared))
            return entities.stats(project.stats())

        return await self._answer(ctx, self._widely(ask), at, limit)

    async def unused(self, ctx: Ctx, path: str = "", public: bool = False, limit: Limit = None, at: At = "") -> str:
        """Dead code, in all files or under `path`: what no entry point reaches, and what only tests use. public=true:
        check a library's public API too."""
        return await self._answer(ctx, lambda p, n: unused(p.unused(path, public=public, limit=n)), at, limit)

    async def sql(
        self,
        ctx: Ctx,
        statement: str,
        shared: bool = False,
        timeout: Seconds = DEFAULT_SQL_SECONDS,
        limit: Limit = None,
        at: At = "",
    ) -> str:
        """One read-only SQLite SELECT over nodes(id, kind, name, fqn, path, line, end_line, attrs, in_tests),
        edges(source, target, kind, path, line, confidence), calls(source, target, via, path, line) and
        unresolved(source, name, path, line). source and target are node ids, such as a/b.py::Class.method. Over `limit`
        rows is an error. shared=true: PostgreSQL, over all published repositories."""

        def ask(project: Project, _: int) -> Iterator[str]:
            if shared and self._shared is None:
                raise UsageError("This server was started without a shared server. Leave out `shared`.")
            most = DEFAULT_SQL_ROWS if limit is None else limit
            return rows(project.sql(statement, limit=most, timeout=timeout, shared=self._shared if shared else None))

        # A lower limit would refuse a long answer, not shorten it.
        return await self._answer(ctx, ask, at, limit, default_limit=0)


def _containing(listed: NodeList, part: str, limit: int) -> NodeList:
    nodes = [node for node in listed.nodes if part.lower() in node.name.lower()]
    shown = tuple(nodes[: limit or None])
    return replace(listed, nodes=shown, total=len(nodes), truncated=len(shown) < len(nodes))


class WritingTools:
    def __init__(self, answerer: Answerer) -> None:
        self._answer = partial(answerer.answer, writes=True)

    async def record(
        self,
        ctx: Ctx,
        name: str,
        action: Literal["add", "edit", "link", "unlink", "relink", "confirm", "remove"] = "add",
        type: Annotated[str, Field(description=" ".join(ENTITY_TYPES))] = "decision",
        text: str = "",
        about: tuple[str, ...] = (),
        relation: Annotated[str, Field(description=" ".join(RELATIONSHIP_KINDS))] = "relates_to",
        target: str = "",
        evidence: Annotated[str, Field(description="Text or path:line")] = "",
        no_relink: bool = False,
    ) -> str:
        """Keep knowledge with the project. add: an entity with `text`, `about` some definitions. edit: replace its
        `text`. link, unlink: `name` `relation` `target`. relink: move records from definition `name` to `target`.
        confirm: a stale record still holds. remove: delete a record."""

        def ask(project: Project, _: int) -> Iterator[str]:
            if action == "add":
                return records.added(project.add(type, name, text=text, about=about))
            if action in ("link", "unlink", "relink") and not target:
                raise UsageError(f"`{action}` needs a `target`: a record or a definition.")
            if action == "edit" and not text:
                raise UsageError("`edit` needs the record's new `text`.")
            result = {
                "edit": lambda: project.edit(name, text=text),
                "link": lambda: project.link(name, relation, target, evidence=evidence),
                "unlink": lambda: project.unlink(name, relation, target),
                "relink": lambda: project.relink(name, target),
                "confirm": lambda: project.confirm(name, no_relink=no_relink),
                "remove": lambda: project.remove(name),
            }[action]()
            return records.changes(result, DEFAULT_LIMIT, "Nothing changed.")

        return await self._answer(ctx, ask)

    async def context_snapshot(
        self, ctx: Ctx, action: Literal["create", "list"] = "create", label: str = "", ttl: str = ""
    ) -> str:
        """Snapshot the project, uncommitted edits included, to use its label or id later as `at`, `since` or `base`.
        ttl: 12h, 30d."""
        if action == "list":
            return await self._answer(ctx, lambda p, n: history.snapshots(p.snapshots(limit=n)), limit=None)
        return await self._answer(
            ctx, lambda p, _: history.snapshot(p.create_snapshot(label=label or None, ttl=ttl or None))
        )
