"""Turn a file below `app` or `pages` into its route."""

from __future__ import annotations

import re
from collections.abc import Iterator

from kengraph.code.languages.typescript import CONFIG_SUFFIXES
from kengraph.code.languages.typescript.web.exports import exported_by
from kengraph.code.languages.typescript.web.options import is_object, option, option_texts
from kengraph.code.languages.typescript.web.route_paths import covers
from kengraph.code.languages.typescript.web.usage import required_in
from kengraph.code.resolve.entities.handlers import Handlers
from kengraph.code.resolve.entities.routing import Handler, Route, Routing, StatedRoute
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.resolver import Resolver
from kengraph.model import paths
from kengraph.model.endpoints import ANY_METHOD

_GROUP_OR_SLOT = re.compile(r"\([^()]*\)|@.*")
_PRIVATE_OR_INTERCEPTING = re.compile(r"_|\(\.+\)")
_NO_PAGE = re.compile(r"_(app|document|error|middleware)|.*\.d")
_ALL_BUT = re.compile(r"/\(\(\?!(.*)\)\.[*+]\)")  # `/((?!api|static).*)`


def routes_of(handlers: Handlers, stated: StatedRoute, routing: Routing) -> Iterator[Route]:
    resolver, file, export = handlers.resolver, stated.path.text, stated.methods.text
    root = next((folder for folder in paths.ancestors(file) if _is_router(resolver, folder)), None)
    if root is None or paths.is_test(file[len(root) :]):
        return
    *folders, name = paths.without_suffix(file)[len(root) + 1 :].split("/")
    if paths.base_name(root) == "pages":
        if _NO_PAGE.fullmatch(name):
            return
        segments, is_page = folders if name == "index" else [*folders, name], folders[:1] != ["api"]
        around = exported_by(resolver, root, "default", "_app") if is_page else []
    else:
        if name not in ("page", "route") or any(map(_PRIVATE_OR_INTERCEPTING.match, folders)):
            return
        segments, is_page = [each for each in folders if not _GROUP_OR_SLOT.fullmatch(each)], name == "page"
        above = paths.folders_between(root, file) if is_page else []
        around = [found for each in above for found in exported_by(resolver, each, "default", "layout", "template")]
    path = "/" + "/".join(segments)
    around += [h for each in _middleware(handlers.tracer, root, path) for h in handlers.middleware(each, routing)]
    method = "GET" if is_page else ANY_METHOD if export == "default" else export
    found = handlers.of(stated.handler, routing) or [Handler(None, inferred=True)]
    yield Route(method, path, tuple(found), (), tuple(around))


def _is_router(resolver: Resolver, folder: str) -> bool:
    if paths.base_name(folder) not in ("app", "pages"):
        return False
    above = paths.parent(folder)
    package = paths.parent(above) if paths.base_name(above) == "src" else above
    configs = (paths.join(package, f"next.config.{suffix}") for suffix in CONFIG_SUFFIXES)
    return "next" in required_in(resolver, package) or any(map(resolver.workspace.has_file, configs))


def _middleware(tracer: Tracer, root: str, path: str) -> Iterator[Spot]:
    for entry in tracer.published("next middleware"):
        if paths.parent(entry.unit.path) == paths.parent(root):
            configs = [each.operands[0] for each in tracer.published("next matcher") if each.unit is entry.unit]
            matchers = [matcher for config in configs for matcher in option(tracer, config, "matcher")]
            patterns = (option_texts(tracer, m, "source") if is_object(m) else tracer.texts(m) for m in matchers)
            if not matchers or any(_matches(pattern, path) for each in patterns for pattern in each):
                yield entry.operands[0]


def _matches(pattern: str, path: str) -> bool:
    """No regular expression of the project is run. Of a list of exceptions, the plain prefixes are read."""
    if excepted := _ALL_BUT.fullmatch(pattern):
        return not any(path[1:].startswith(start) for start in excepted[1].split("|") if start)
    return covers(pattern, path)
