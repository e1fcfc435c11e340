"""Find the secrets that their shape gives away, wherever they stand: keys, tokens, and passwords in URLs."""

from __future__ import annotations

import re
from collections.abc import Iterator

PRIVATE_KEY = re.compile(
    r"(?s)-----BEGIN [A-Za-z0-9 ]{0,30}(?:PRIVATE KEY|Static key)[A-Z0-9 ]{0,10}-----.*?(?:-----END [\w ]*-----|\Z)"
)
# Each starts with a literal, which lets the search skip ahead. One pattern of alternatives is many times slower.
_TOKENS = [
    re.compile(shape, re.ASCII)
    for shape in (
        r"A[KS]IA[0-9A-Z]{16}\b",  # AWS
        r"gh[pousr]_[A-Za-z0-9]{20,}",
        r"github_pat_\w{20,}",
        r"glpat-[\w-]{16,}",
        r"xox[a-z]-[\w-]{10,}",  # Slack
        r"k_(?<=[sr]k_)(?:live|test)_\w{10,}",  # Stripe
        r"whsec_\w{16,}",
        r"sk-(?<![\w-]sk-)[\w-]{20,}",
        r"AIza[\w-]{30,}",  # Google
        r"SG\.[\w-]{16,}\.[\w-]{16,}",  # SendGrid
        r"npm_[A-Za-z0-9]{30,}",
        r"pypi-AgE[\w-]{20,}",
        r"hf_[A-Za-z0-9]{30,}",
        r"hvs\.[\w-]{20,}",  # Vault
        r"AGE-SECRET-KEY-\w+",
        r"eyJ(?<![\w-]eyJ)[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*",  # a JSON Web Token
        r"LS0tLS1CRUdJTi[\w+/=]+",  # a PEM block in base64
    )
]
_AFTER_PREFIX = [
    re.compile(shape, re.ASCII)
    for shape in (
        r"""://[^\s:/@"'<>]{0,200}+:(?!\d+/|\$?\{)([^\s"'<>]{1,200})@""",
        r"://([A-Za-z0-9]{20,200})@",
        r"hooks\.slack\.com/\w+/([\w/]+)",
        r"/api/webhooks/\d+/([\w-]+)",
        r"Bearer (?=[\w.~+/-]{0,200}\d)([\w.~+/=-]{8,})",
    )
]


def token_spans(text: str) -> Iterator[tuple[int, int]]:
    for pattern in (PRIVATE_KEY, *_TOKENS):
        yield from (found.span() for found in pattern.finditer(text))
    for pattern in _AFTER_PREFIX:
        yield from (found.span(1) for found in pattern.finditer(text))
