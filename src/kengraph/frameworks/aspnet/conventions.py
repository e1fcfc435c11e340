"""What the build of an ASP.NET Core project adds to its files."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.values import Namespace, Value
from kengraph.frameworks.aspnet.sdks import sdk_imports

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver
    from kengraph.code.resolve.workspace import Unit


def _implicit_imports(resolver: Resolver, unit: Unit) -> Value | None:
    found = tuple(map(Namespace, sdk_imports(resolver, unit)))
    return Value(found) if found else None


CONVENTIONS = Conventions(implicit_imports=_implicit_imports)
