"""net/http, for the routes that entities.tsg finds."""

from __future__ import annotations

from kengraph.code.resolve.entities.frameworks import Framework
from kengraph.code.resolve.entities.tracer import UNKNOWN_TEXT

METHODS = {
    f"net/http.Method{name}": name.upper()
    for name in ("Get", "Head", "Post", "Put", "Patch", "Delete", "Connect", "Options", "Trace")
}


def _split(pattern: str) -> tuple[str | None, str]:
    """A pattern is `[METHOD ][HOST]/PATH`."""
    *method, address = pattern.split(maxsplit=1) or [""]
    host, slash, path = address.partition("/")
    return method[0] if method else None, address if UNKNOWN_TEXT in host else slash + path


NET_HTTP = Framework(
    routers=r"net/http(\.(New|Default)?ServeMux)?",
    prefixers=r"net/http\.StripPrefix",
    split=_split,
    handler_method="ServeHTTP",
    handler_types=r"net/http\.Handler(Func)?",
)
