"""How a web framework routes requests. Its rules find what may be a route; this says whether it is one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

ANY_METHOD = "ANY"
_NO_NAME = r"(?!)"


def with_one_slash(prefix: str, path: str) -> str:
    return f"{prefix.rstrip('/')}/{path.lstrip('/')}" if prefix and path else prefix or path


@dataclass(frozen=True, eq=False)
class Routing:
    """The patterns match full names, which are the same whether the framework is external or is the project."""

    routers: str = _NO_NAME  # the types of its routers, and the functions that make one
    declarers: str = _NO_NAME  # the functions and annotations that declare a route with no router
    prefixers: str = _NO_NAME  # the functions that put a router under a prefix, and return that
    prefix_keyword: str | None = None  # the keyword argument that gives a new router its own prefix
    chaining: frozenset[str] = frozenset()  # the methods that return their router
    branching: str | None = None  # the method that returns a router for the one path that it is given
    default_method: str = ANY_METHOD
    joined: Callable[[str, str], str] = with_one_slash
    split: Callable[[str], tuple[str | None, str]] = lambda pattern: (None, pattern)  # into a method and a path

    view_maker: str | None = None  # the class method that turns a class-based view into a handler
    plain_views: str = _NO_NAME  # the framework's base views, which handle no request
    handler_method: str | None = None  # the method that handles requests, if a handler is an object
    handler_types: str = _NO_NAME  # the return types of functions that make a handler
