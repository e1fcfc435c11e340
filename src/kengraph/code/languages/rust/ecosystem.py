"""A name's package is its crate."""

from kengraph.code.origin import Ecosystem, first_segment

_STANDARD = frozenset({"std", "core", "alloc", "proc_macro"})

ECOSYSTEM = Ecosystem("cargo", first_segment, lambda name: first_segment(name) in _STANDARD)
