"""Cargo.toml."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress

from kengraph.model import paths
from kengraph.packages.statements import InvalidManifestError, Statement, about_packages
from kengraph.packages.tables import Entry, read_toml

_TABLES = ("dependencies", "dev-dependencies", "build-dependencies", "dev_dependencies", "build_dependencies")


def read_crate(text: str) -> Iterator[Statement]:
    """Read a crate, without the dependencies that it inherits from a workspace. `read_members` adds those."""
    return _statements(read_toml(text), None)


def read_members(texts: Mapping[str, str]) -> Iterator[tuple[str, Iterator[Statement]]]:
    """Read manifests, given by path, with the real names of the dependencies that each inherits from its workspace."""
    documents = {}
    for path, text in texts.items():
        with suppress(InvalidManifestError):
            documents[path] = read_toml(text)
    roots = {paths.parent(path): document for path, document in documents.items() if "workspace" in document.value}
    for path, document in documents.items():
        declared = document.at("package", "workspace").text
        around = [paths.within(paths.parent(path), declared)] if declared else paths.ancestors(path)
        root = next((roots[folder] for folder in around if folder in roots), document)
        yield path, _statements(document, root)


def _statements(document: Entry, root: Entry | None) -> Iterator[Statement]:
    def real_name(entry: Entry) -> str:
        stated = root.at("workspace", "dependencies", entry.key) if root and entry.at("workspace").value else entry
        return stated.at("package").text or entry.key

    name, holders = document.at("package", "name"), [document, *document.at("target").members()]
    entries = [entry for holder in holders for table in _TABLES for entry in holder.at(table).members()]
    entries = [entry for entry in entries if root or not entry.at("workspace").value]
    return about_packages(name.named(name.text), [entry.named(real_name(entry)) for entry in entries])
