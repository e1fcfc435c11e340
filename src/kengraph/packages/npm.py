"""package.json."""

from __future__ import annotations

import re
from collections.abc import Iterator

from kengraph.packages.statements import Statement, about_packages
from kengraph.packages.tables import read_json

DEPENDENCY_TABLES = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
_ALIASED = re.compile(r"npm:(@?[^@]+)")


def read_package(text: str) -> Iterator[Statement]:
    document = read_json(text)
    entries = [entry for table in DEPENDENCY_TABLES for entry in document.at(table).members()]
    needed = [entry.named(real[1] if (real := _ALIASED.match(entry.text)) else entry.key) for entry in entries]
    return about_packages(document.at("name").named(document.at("name").text), needed)
