"""How SvelteKit routes a request, and how its pages lead to each other."""

from __future__ import annotations

import re
from collections.abc import Iterator

from kengraph.code.facts import TOP_LEVEL
from kengraph.code.languages.typescript.web.exports import exported_by
from kengraph.code.languages.typescript.web.options import is_object
from kengraph.code.languages.typescript.web.route_paths import brackets
from kengraph.code.languages.typescript.web.usage import required_in
from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.entities.clients import Client, to_argument, to_first_argument
from kengraph.code.resolve.entities.handlers import Handlers
from kengraph.code.resolve.entities.routing import Handler, Route, Routing, StatedRoute
from kengraph.code.resolve.resolver import Resolver
from kengraph.model import paths
from kengraph.model.endpoints import ANY_METHOD, Manner

_GROUP = re.compile(r"\(.*\)")
_METHODS = {"page": "GET", "load": "GET", "actions": "POST", "fallback": ANY_METHOD}


def _routes(handlers: Handlers, stated: StatedRoute) -> Iterator[Route]:
    resolver, file, export = handlers.resolver, stated.path.text, stated.methods.text
    root = next((folder for folder in paths.ancestors(file) if _is_router(resolver, folder)), None)
    if root is None:
        return
    segments = [each for each in paths.parent(file)[len(root) :].split("/") if not _GROUP.fullmatch(each)]
    given = stated.handler.operands if is_object(stated.handler) else [stated.handler]  # each action of a page
    found = [Handler((file, TOP_LEVEL))] if export == "page" else [h for g in given for h in handlers.of(g, _ROUTING)]
    around = exported_by(resolver, paths.parent(root), "handle", "hooks.server", "hooks.server/index")
    for folder in paths.folders_between(root, file) if export in ("page", "load") else ():
        around += exported_by(resolver, folder, "load", "+layout", "+layout.server")
        if resolver.workspace.unit(layout := f"{folder}/+layout.svelte"):
            around.append(Handler((layout, TOP_LEVEL)))
    yield Route(_METHODS.get(export, export), "/".join(segments), tuple(found), (), tuple(around))


def _is_router(resolver: Resolver, folder: str) -> bool:
    if not f"/{folder}".endswith("/src/routes"):
        return False
    return any("@sveltejs/kit" in required_in(resolver, package) for package in paths.ancestors(folder))


_ROUTING = Routing(declarers="sveltekit", expanded=_routes, syntax=brackets)
CONVENTIONS = Conventions(
    routing=_ROUTING,
    clients=(
        Client(r"@sveltejs/kit\.redirect", to_argument(1), Manner.REDIRECT),
        Client(r"\$app/navigation\.goto", to_first_argument, Manner.LINK),
    ),
)
