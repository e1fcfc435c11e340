"""A dependency's type is named as it is written, usually without its namespace, so its package is not known."""

from kengraph.code.origin import Ecosystem, first_segment


def _is_standard(name: str) -> bool:
    return first_segment(name) == "System"


ECOSYSTEM = Ecosystem("nuget", lambda name: "System" if _is_standard(name) else "", _is_standard)
