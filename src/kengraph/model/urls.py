"""Join and judge the texts of URLs and paths, of which a part may be unknown."""

from __future__ import annotations

import re

from kengraph.model.endpoints import ROUTE_NAME_START, UNKNOWN_TEXT, without_query

_SCHEME = re.compile(r"[^/]*://")
_THIS_MACHINE = re.compile(r"[^/]*://(localhost|127\.0\.0\.1)\b")


def has_scheme(url: str) -> bool:
    """A URL further on, as in `/login?next=https://example.com`, does not count."""
    return _SCHEME.match(without_query(url)) is not None


def has_remote_host(url: str) -> bool:
    return has_scheme(url) and not _THIS_MACHINE.match(url)


def is_unknown_path(path: str) -> bool:
    """Whether nothing is known of it but slashes."""
    return UNKNOWN_TEXT in path and not path.replace(UNKNOWN_TEXT, "").strip("/ ")


def with_one_slash(prefix: str, path: str) -> str:
    return below_base(prefix, path) if prefix and path else prefix or path


def nested_path(prefix: str, path: str) -> str:
    """For routers in which the route `/` under a prefix is that prefix, with no slash added."""
    return prefix if prefix and path == "/" else with_one_slash(prefix, path)


def normalised_path(*pieces: str) -> str:
    """The result starts with a slash, and has neither an empty segment nor a last slash."""
    return "/" + "/".join(segment for piece in pieces for segment in piece.split("/") if segment)


def joined_segments(*pieces: str) -> str:
    """The result neither starts nor ends in a slash."""
    return "/".join(filter(None, (piece.strip("/") for piece in pieces)))


def below_base(base: str, url: str) -> str:
    """As most HTTP clients add a base URL: its path stays, and a slash follows it even if `url` is empty."""
    return f"{base.rstrip('/')}/{url.lstrip('/')}"


def resolved_url(base: str, url: str) -> str:
    """A URL that may be relative, as a browser would complete it."""
    if has_scheme(url) or url.startswith(ROUTE_NAME_START):
        return url
    if url.startswith("/"):
        return _origin(base) + url
    if base.endswith(UNKNOWN_TEXT) or base == _origin(base):  # an unknown base is taken to end in a slash
        return f"{base}/{url}"
    return base[: base.rfind("/") + 1] + url


def _origin(url: str) -> str:
    return "/".join(url.split("/")[: 3 if has_scheme(url) else 1])
