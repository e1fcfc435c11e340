"""A name's package is its top-level namespace, or a header's first folder. A plain C name shows none."""

from kengraph.code.languages.cpp.standard_library import STANDARD_FUNCTIONS, STANDARD_HEADERS
from kengraph.code.origin import Ecosystem, first_segment


def _is_standard(name: str) -> bool:
    if name.endswith(".h"):
        return STANDARD_HEADERS.fullmatch(name) is not None
    return first_segment(name) == "std" or STANDARD_FUNCTIONS.fullmatch(name) is not None


def _package_of(name: str) -> str:
    if _is_standard(name):
        return "std"
    return "" if first_segment(name) == name else first_segment(name)


ECOSYSTEM = Ecosystem("c", _package_of, _is_standard)
