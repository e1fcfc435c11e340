"""Find the references in a string of Markdown, with the reader that indexing uses."""

from __future__ import annotations

from kengraph.model import paths
from kengraph.model.arguments import checked
from kengraph.model.graph import node_id
from kengraph.model.note_graph import ExtractedReference, GraphRefType
from kengraph.notes.dialects import PLAIN
from kengraph.notes.parsed import Form, Link, edge_kind
from kengraph.notes.places import Places
from kengraph.notes.readers import read
from kengraph.notes.suffixes import FORMATS, suffix_of
from kengraph.sources.decoding import decode


@checked
class ReferenceScanner:
    """Targets are returned as written. A reference's source is its block if that has an id, or else its document."""

    def scan(self, document_id: str, markdown_content: str) -> list[ExtractedReference]:
        """Return block references, then links, then embeds, then tags, each group in source order."""
        _, parsed = read("", decode(markdown_content.encode(errors="replace")), "markdown", PLAIN)
        places, found = Places(parsed), []
        for link in filter(_is_reference, sorted(parsed.links, key=lambda link: link.at)):
            owner = places.owner(link.at)
            source = node_id(document_id, owner) if owner[1:2] == "^" else document_id
            target = f"{link.target}#{link.anchor}" if link.anchor else link.target
            ref_type = GraphRefType(edge_kind(link.form, link.anchor, link.is_embed))
            found.append(ExtractedReference(source, target, ref_type, link.label, places.position(link.at)[0]))
        return sorted(found, key=lambda reference: list(GraphRefType).index(reference.ref_type))

    def extract_block_refs(self, source_id: str, content: str) -> list[ExtractedReference]:
        return self._of_type(GraphRefType.BLOCK_REF, source_id, content)

    def extract_doc_links(self, source_id: str, content: str) -> list[ExtractedReference]:
        return self._of_type(GraphRefType.DOC_LINK, source_id, content)

    def extract_embeds(self, source_id: str, content: str) -> list[ExtractedReference]:
        return self._of_type(GraphRefType.EMBED, source_id, content)

    def extract_tags(self, source_id: str, content: str) -> list[ExtractedReference]:
        return self._of_type(GraphRefType.TAG, source_id, content)

    def _of_type(self, ref_type: GraphRefType, source_id: str, content: str) -> list[ExtractedReference]:
        return [reference for reference in self.scan(source_id, content) if reference.ref_type is ref_type]


def _is_reference(link: Link) -> bool:
    """Whether a link is to a note, block or tag, and not to code, a heading of the same page, or another file."""
    if link.form == Form.PATH:
        return bool(link.target) and ("." not in paths.base_name(link.target) or suffix_of(link.target) in FORMATS)
    return link.form in (Form.NAME, Form.BLOCK, Form.TAG) and bool(link.target or link.anchor.startswith("^"))
