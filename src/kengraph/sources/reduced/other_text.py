"""Reduce a text file that is not code, a note or a manifest, as thoroughly as its kind calls for."""

from __future__ import annotations

from kengraph.model.text_files import TextKind, suffix_of, suffixes, text_kind
from kengraph.sources.credential_files import is_page
from kengraph.sources.decoding import decode, is_binary
from kengraph.sources.reduced import secret_values
from kengraph.sources.reduced.tokens import PRIVATE_KEY

_TRANSLATIONS = suffixes("po pot xlf xliff")
_LIKE_CODE = suffixes("graphql gql prisma css scss sass less")


def holds_private_key(path: str, content: bytes) -> bool:
    """Configuration with a key in it is still worth reading, without the key."""
    if text_kind(path) in (TextKind.CONFIG, TextKind.TEMPLATE) or is_binary(content):
        return False
    return content.startswith(b"PuTTY-User-Key-File") or PRIVATE_KEY.search(_as_text(content)) is not None


def reduced(path: str, content: bytes) -> bytes:
    if is_binary(content):
        return content  # only its name is stored
    if suffix_of(path) in _TRANSLATIONS:
        reduce = secret_values.without_tokens
    elif is_page(path) or suffix_of(path) in _LIKE_CODE:
        reduce = secret_values.without_quoted_secrets
    else:
        reduce = secret_values.without_secret_values
    text = original = _as_text(content)
    while (shorter := reduce(text)) != text:  # a blanked quote or bracket can change how the rest is read
        text = shorter
    return content if text == original else text.encode("latin-1")


def _as_text(content: bytes) -> str:
    """Map each byte to one character. The patterns are ASCII, so only UTF-16 and UTF-32 need decoding."""
    return (decode(content).encode() if b"\0" in content[:8000] else content).decode("latin-1")
