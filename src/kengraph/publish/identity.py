"""Tell which published repository a checkout is."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from kengraph.model import paths
from kengraph.model.errors import UsageError
from kengraph.publish.catalog import Repository, current_repositories
from kengraph.publish.ecosystems import Declared
from kengraph.publish.server import Server
from kengraph.sources import git

_NAME = re.compile(r"\w[\w.+-]*(?:/\w[\w.+-]*)*")
_MAX_NAME = 200
_REMOTE = re.compile(
    r"(?:[\w+]+://(?:.*@)?(?P<host>[^/:@]+)(?::\d+)?/|(?:[^/]*@)?(?P<alias>[^/:@]+):(?!//))(?P<path>[^?#]+)"
)
_RECENT_COMMITS = 1_000


class Identity(NamedTuple):
    name: str
    origin: str | None  # the same for every clone, whatever its protocol, and with no credentials


def identity_of(root: Path) -> Identity:
    top = git.top_level(root)
    url = git.line(top, "config", "--get", "remote.origin.url") if top else None
    folder = root.relative_to(top or root).parts
    name, origin = "", None
    if remote := _REMOTE.match(url or ""):
        path = remote["path"].strip("/").removesuffix(".git")
        name = paths.base_name(path)
        origin = "/".join([remote["host"] or remote["alias"], path, *folder]).lower()
    words = (re.sub(r"[^\w.+-]+", "-", part).lstrip(".+-") for part in (name or (top or root).name, *folder))
    return Identity("/".join(filter(None, words)), origin)


def checked_name(name: str) -> str:
    if len(name) > _MAX_NAME or not _NAME.fullmatch(name):
        raise UsageError(
            f"That cannot be a repository's name. Give --name up to {_MAX_NAME} letters, digits and the signs "
            ". _ + - /, such as `payments/api`."
        )
    return name


def recognised(server: Server, root: Path, declared: Callable[[], Declared]) -> Repository | None:
    """Find the checkout by its remote, else by a commit, else by its packages, else by its default name."""
    own = identity_of(root)
    if own.origin and (found := current_repositories(server, "origin = %s", own.origin)):
        return found[0]
    commits = (git.run(root, "rev-list", f"--max-count={_RECENT_COMMITS}", "HEAD") or b"").decode().split()
    # Another remote may be a fork's, so only a commit in common outweighs it. One repository can hold several projects.
    by_commit = current_repositories(
        server, "repository_key IN (SELECT repository FROM graphs WHERE commit = ANY(%s))", commits
    )
    if len(by_commit) == 1 and git.top_level(root) == root:
        return by_commit[0]
    provided = declared().provided
    by_package = current_repositories(
        server,
        "graph IN (SELECT graph FROM unnest(%s::text[], %s::text[]) p (ecosystem, name) NATURAL JOIN packages)",
        [package.ecosystem for package in provided],
        [package.name for package in provided],
    )
    for found in (by_package, current_repositories(server, "repository = %s", own.name)):
        found = [each for each in found if each in by_commit or not (own.origin and each.origin)]
        if len(found) == 1:
            return found[0]
    return None
