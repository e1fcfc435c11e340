"""Where a file or an external name comes from. Nothing decides this from how a path is spelled."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, auto
from typing import Final, NamedTuple


class OriginKind(Enum):
    PROJECT = auto()
    STANDARD_LIBRARY = auto()
    DEPENDENCY = auto()  # any external name that is not known to be the standard library's


class Origin(NamedTuple):
    """Two external names that are spelled alike are the same thing only if their origins are equal too."""

    kind: OriginKind
    ecosystem: str = ""
    package: str = ""  # as code imports it, which may differ from its name in a registry. Empty if it is not known.


PROJECT: Final = Origin(OriginKind.PROJECT)


class Ecosystem(NamedTuple):
    """Languages that share packages, and how their external names are read. Each `ecosystem.py` has one."""

    name: str
    package_of: Callable[[str], str]
    is_standard: Callable[[str], bool]

    def origin_of(self, name: str) -> Origin:
        """`name` is as in an external node's id, such as `os.getcwd`."""
        kind = OriginKind.STANDARD_LIBRARY if self.is_standard(name) else OriginKind.DEPENDENCY
        return Origin(kind, self.name, self.package_of(name))


def first_segment(name: str) -> str:
    """The text before the first dot or slash."""
    return name.partition(".")[0].partition("/")[0]
