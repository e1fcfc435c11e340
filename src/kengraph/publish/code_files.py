"""Choose the files whose text linking across repositories reads, and mask them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from kengraph.code.language import Language
from kengraph.code.languages import base_languages
from kengraph.frameworks.file_types import is_manifest, language_named
from kengraph.model import paths
from kengraph.model.graph import CODE_KINDS, Node
from kengraph.model.positions import line_starts
from kengraph.publish.ecosystems import LINKED
from kengraph.publish.masking import masked
from kengraph.publish.schema import storable
from kengraph.sources.reduced.secret_values import without_quoted_secrets, without_secret_values
from kengraph.store.reader import GraphReader

Names = dict[str | None, set[str]]  # what each file defines and imports, by its path


class File(NamedTuple):
    path: str
    is_manifest: bool
    is_test: bool
    code: str


def linkable_files(graph: GraphReader) -> Iterator[tuple[File, Language | None]]:
    """Yield the code and the manifests as they are written."""
    for path, name, is_code in graph.bulk.files():
        language = language_named(name) if is_code else None
        if (is_resolvers := is_manifest(path)) or (language and _is_linked(language)):
            yield File(path, is_resolvers, paths.is_test(path), graph.bulk.text(path) or ""), language


def masked_files(graph: GraphReader, names: Names, sites: Iterable[tuple[str, int, int]]) -> list[File]:
    """`sites` are the path, line and column of each place that names code."""
    by_file = defaultdict(list)
    for site in sites:
        by_file[site[0]].append(site)
    return [_masked(file, language, names[file.path], by_file[file.path]) for file, language in linkable_files(graph)]


def names_by_file(nodes: Iterable[Node]) -> Names:
    names: Names = defaultdict(set)
    for node in nodes:
        if node.kind == "import":
            names[node.path].update(filter(None, (node.name, node.attrs.get("alias"), node.attrs.get("source"))))
        elif node.kind in CODE_KINDS and node.id != node.path:
            names[node.path].add(node.name)
    return names


def _is_linked(language: Language) -> bool:
    """A template is mostly text, which cannot be masked. A notebook is not stored in the form that is parsed."""
    is_code = (language in base_languages() or language.embedded_code) and not language.converted
    return bool(is_code) and language.ecosystem.name in LINKED


def _masked(file: File, language: Language | None, names: Collection[str], sites: list[tuple[str, int, int]]) -> File:
    if language is None:
        code = without_secret_values(file.code)
    elif file.is_manifest:  # its strings say where imports lead
        code = without_quoted_secrets(file.code)
    else:
        starts = line_starts(file.code)
        offsets = [starts[line - 1] + column - 1 for _, line, column in sites if line <= len(starts)]
        code = masked(file.code, language.lexicon, names, sorted(offsets))
    return file._replace(path=storable(file.path), code=code.replace("\0", " "))
