"""The steps of publishing a repository, and of withdrawing it."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection
from contextlib import closing
from pathlib import Path

from kengraph.model.errors import UsageError, Warn
from kengraph.model.shared import Publication, Withdrawal
from kengraph.publish import writing
from kengraph.publish.catalog import Providers, current_repositories, dependents_of, provided_by, providers_of
from kengraph.publish.contents import Contents
from kengraph.publish.ecosystems import Package
from kengraph.publish.identity import Identity, checked_name, identity_of
from kengraph.publish.linking import fetch_libraries, link
from kengraph.publish.relinking import Relinker
from kengraph.publish.server import Server, connected
from kengraph.publish.workbench import DEPENDENT, Checkout, Workbench
from kengraph.sources import git


def publish(
    url: str, root: Path, name: str | None, commit: str, read: Callable[[], Contents], keep: int, warn: Warn
) -> Publication:
    """`read` is called once the server has answered, so that a wrong URL is reported before a long first index."""
    started = time.perf_counter()
    if name is not None:
        checked_name(name)
    with connected(url, creates=True) as server, closing(Workbench()) as workbench:
        with server.reading():
            own = _named(server, root, name)
            before = next(iter(current_repositories(server, "repository = %s", own.name)), None)
            writing.check_origin(own, before and before.origin)
            former_packages = provided_by(server, before.graph) if before else []
        if before and name is None and not (own.origin and before.origin) and not git.commit_of(root, before.commit):
            warn(
                f"this replaces {own.name}@{before.commit[:8]}, a commit that this clone lacks. If that is another "
                "repository, publish it again, and this one with --name."
            )
        contents = read()
        provided, required = contents.declared
        with server.reading():
            own_names = {package.key for package in provided}
            needed = [package for package in required if package.key not in own_names]
            providers = providers_of(server, before and before.key, needed)
            libraries = fetch_libraries(server, providers)
            names = {each.key: each.name for each in current_repositories(server)}
            rivals = providers_of(server, before and before.key, provided)
        linked = link(workbench, Checkout(DEPENDENT, contents.files, contents.import_roots), libraries)
        key = writing.write(server, own, commit, contents, linked)
        _warn_of_rivals(providers, rivals, provided, names, warn)
        # Its own links too: a provider that was published meanwhile could not yet see it.
        relinked = Relinker(server, workbench, warn).settle([key, *_dependents(server, [*provided, *former_packages])])
        return Publication(
            repository=own.name,
            commit=commit,
            nodes=len(contents.nodes),
            edges=len(contents.edges),
            packages=tuple(dict.fromkeys(package.name for package in provided)),
            linked_to=tuple(sorted(names[provider] for provider in providers.packages)),
            links=len(linked.links),
            relinked=tuple(relinked),
            pruned=writing.prune(server, key, keep),
            seconds=round(time.perf_counter() - started, 3),
        )


def withdraw(url: str, root: Path, name: str | None, warn: Warn) -> Withdrawal:
    with connected(url) as server, closing(Workbench()) as workbench:
        with server.reading():
            own = _named(server, root, name)
            if not (found := current_repositories(server, "repository = %s", own.name)):
                raise UsageError(f"No repository is published as {own.name}. Give its name with --name.")
            if name is None:
                writing.check_origin(own, found[0].origin)
            packages = provided_by(server, found[0].graph)
        graphs = writing.delete_repository(server, found[0].key)
        Relinker(server, workbench, warn).settle(_dependents(server, packages))  # it may have had a rival
    return Withdrawal(own.name, graphs)


def _named(server: Server, root: Path, name: str | None) -> Identity:
    """With no name given, a repository keeps the one under which it was published."""
    own = identity_of(root)
    if name is None and own.origin and (found := current_repositories(server, "origin = %s", own.origin)):
        name = found[0].name
    return own._replace(name=checked_name(own.name if name is None else name))


def _dependents(server: Server, packages: Collection[Package]) -> list[int]:
    with server.reading():
        graphs = list(dependents_of(server, packages))
        return [each.key for each in current_repositories(server, "graph = ANY(%s)", graphs)]


def _warn_of_rivals(
    providers: Providers, rivals: Providers, provided: list[Package], names: dict[int, str], warn: Warn
) -> None:
    cure = "Rename one of the packages, or remove a repository with `kg publish --withdraw`."
    for package, keys in sorted(providers.ambiguous.items()):
        warn(f"{package} is provided by {' and '.join(names[key] for key in keys)}, so it is not linked. {cure}")
    own = {package.key for package in provided}
    for key, packages in rivals.packages.items():
        for package in sorted({each.name for each in packages if each.key in own}):
            warn(f"{names[key]} also provides {package}, so what requires it cannot be linked to either. {cure}")
