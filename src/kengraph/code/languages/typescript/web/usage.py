"""Tell from its manifests whether a file's package uses a library, where no import or type shows it."""

from __future__ import annotations

from collections.abc import Callable

from kengraph.code.resolve.evaluation import Argument
from kengraph.code.resolve.framework_queries import own_functions
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.resolver import Resolver
from kengraph.code.resolve.values import External, Role, Value, one
from kengraph.model import paths
from kengraph.packages.reading import json_table, table_at


@memoised(frozenset())
def required_in(resolver: Resolver, folder: str) -> frozenset[str]:
    manifest = json_table(resolver.workspace.text(paths.join(folder, "package.json")))
    return frozenset(name for table in ("dependencies", "devDependencies") for name in table_at(manifest, table))


def presumed_method(name: str, *libraries: str) -> Callable[[Resolver, str, list[Argument]], Value | None]:
    """A special term, given a file's path and a method of unknown type, which is `name` where a library is used."""

    def special(resolver: Resolver, path: str, operands: list[Argument]) -> Value | None:
        is_used = any(required_in(resolver, folder).intersection(libraries) for folder in paths.ancestors(path))
        is_own = bool(own_functions(operands[0].value()))
        return one(External(name, Role.GUESS)) if is_used and not is_own else None

    return special
