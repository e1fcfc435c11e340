"""Cargo.toml."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from kengraph.manifests.statements import DamagedError, Statement, about_packages
from kengraph.manifests.tables import Entry, read_toml
from kengraph.model import paths

_TABLES = ("dependencies", "dev-dependencies", "build-dependencies", "dev_dependencies", "build_dependencies")


def read_crate(text: str) -> Iterator[Statement]:
    document = read_toml(text)
    return _statements(document, document)


def read_member(path: str, text_of: Callable[[str], str]) -> Iterator[Statement]:
    """As `read_crate`, with the real names of the dependencies that it inherits from its workspace."""
    document = read_toml(text_of(path))
    declared = document.at("package", "workspace").text
    for folder in [paths.within(paths.parent(path), declared)] if declared else paths.ancestors(path):
        try:
            root = read_toml(text_of(paths.join(folder, "Cargo.toml")))
        except DamagedError:
            break
        if root.at("workspace").value is not None:
            return _statements(document, root)
    return _statements(document, document)


def _statements(document: Entry, root: Entry) -> Iterator[Statement]:
    def real_name(entry: Entry) -> str:
        stated = root.at("workspace", "dependencies", entry.key) if entry.at("workspace").value else entry
        return stated.at("package").text or entry.key

    name, holders = document.at("package", "name"), [document, *document.at("target").members()]
    entries = [entry for holder in holders for table in _TABLES for entry in holder.at(table).members()]
    return about_packages(name.named(name.text), [entry.named(real_name(entry)) for entry in entries])
