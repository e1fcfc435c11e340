"""Cargo.toml."""

from __future__ import annotations

from collections.abc import Iterator

from kengraph.manifests.statements import Statement, about_packages
from kengraph.manifests.tables import read_toml

_TABLES = ("dependencies", "dev-dependencies", "build-dependencies", "dev_dependencies", "build_dependencies")


def read_crate(text: str) -> Iterator[Statement]:
    document = read_toml(text)
    name, holders = document.at("package", "name"), [document, *document.at("target").members()]
    entries = [entry for holder in holders for table in _TABLES for entry in holder.at(table).members()]
    return about_packages(name.named(name.text), [e.named(e.at("package").text or e.key) for e in entries])
