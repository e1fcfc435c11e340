"""A name's package is its Java package: the segments before the first capitalised one."""

from itertools import takewhile

from kengraph.code.origin import Ecosystem, first_segment


def _package_of(name: str) -> str:
    return ".".join(takewhile(lambda segment: not segment[:1].isupper(), name.split(".")))


ECOSYSTEM = Ecosystem("maven", _package_of, lambda name: first_segment(name) in ("java", "jdk"))
