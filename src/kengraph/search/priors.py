"""Prior weights: how likely each passage is to be wanted, from its role and the kind of query alone."""

from __future__ import annotations

import re

import numpy as np

from kengraph.search.catalog import Catalog, Role
from kengraph.search.models.model import Floats
from kengraph.search.naming import is_code_shaped

_DEFAULT_FACTORS = {
    Role.TEST: 0.6,
    Role.EXAMPLE: 0.6,
    Role.HISTORY: 0.5,
    Role.PROSE: 0.9,
    Role.VARIABLE: 0.7,
    Role.FILE: 0.8,
    Role.LOCAL: 0.9,
    Role.TEXT: 0.5,
    Role.LAST: 0.3,
}
_WHEN_ASKED_FOR = 1.4
_ASKS_FOR_ROLE = {
    Role.TEST: r"\b(?:tests?|test ?cases?|specs) (?:for|of|that|about|cover\w*)\b|\b(?:which|what) tests?\b"
    r"|\b(?:tests|tested)\W*$|\btest_\w",
    Role.EXAMPLE: r"(?<!for )\b(?:examples?|demos?)\b|\bsample (?:code|app)",
    Role.HISTORY: r"\b(?:change ?log|release notes?|what(?:'s| is) new|(?:changed|added|removed|deprecated) in v?\d)",
    Role.PROSE: r"\b(?:docs|documentation|guide|tutorial|readme|notes) (?:for|of|on|about)\b|\b(?:docs|documented)\W*$",
}
# What a ticket asks for is done in a function's body, and seldom in a class or a page.
_FOR_A_TICKET = {Role.PROSE: 0.75, Role.TYPE: 0.75}
_BUG_OR_CHANGE = re.compile(
    r"(?i)\b(?:crash\w*|fail(?:s|ed|ing|ure)|raises|throws|regression|bug|broken|breaks|wrong(?:ly)?|incorrect\w*"
    r"|unexpected\w*|ignores|ignored|loses|leaks|missing|should\w*|instead of|cannot|can't|no longer|still"
    r"|(?:does|do|is|are)(?: not|n't))\b"
    r"|^(?:add|allow|avoid|fix|improve|make|optimi[sz]e|prevent|remove|support)(?:e?d)?\b"
)
_QUESTION = re.compile(r"(?i)(?:how|what|where|which|why|when|who|is|can|does)\b")
_SHORTEST_TICKET = 4  # words


def priors(catalog: Catalog, text: str) -> Floats:
    factors = _DEFAULT_FACTORS | (_FOR_A_TICKET if _is_ticket(text) else {})
    factors |= {
        role: _WHEN_ASKED_FOR for role, asking in _ASKS_FOR_ROLE.items() if re.search(asking, text, re.IGNORECASE)
    }
    if len(text.split()) == 1:  # whoever searches for one name wants every place that has it
        factors[Role.TEXT] = _DEFAULT_FACTORS[Role.FILE]
    by_roles = np.ones(2 ** len(Role))
    for role, factor in factors.items():
        by_roles[(np.arange(len(by_roles)) & role.value) != 0] *= factor
    return by_roles[catalog.roles]


def length_weights(catalog: Catalog) -> Floats:
    """Weigh passages by length, up to 1. A very short one is close to many queries, and is seldom the answer."""
    return np.minimum(1, (5.0 + catalog.lengths[:, 2] + catalog.lengths[:, 3]) / 100)


def _is_ticket(text: str) -> bool:
    """Whether a query reads like a ticket: a statement about named code, a bug report or a request for a change."""
    if _QUESTION.match(text) or len(text.split()) < _SHORTEST_TICKET:
        return False
    return any(map(is_code_shaped, text.split())) or (text[0].isupper() and bool(_BUG_OR_CHANGE.search(text)))
