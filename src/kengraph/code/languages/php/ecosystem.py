"""A name's package is its top-level namespace. A global name may be PHP's own or a library's helper."""

import re

from kengraph.code.origin import Ecosystem, first_segment

_STANDARD = re.compile(  # the commonest
    r"(?:array|ctype|date|file|hash|is|json|mb|preg|random)_\w+|str\w+|substr\w*|v?s?printf|[lr]?trim|(?:ex|im)plode"
    r"|count|compact|in_array|min|max|round|time|date|getenv|u?[ak]?r?sort"
    r"|stdClass|Closure|Generator|Countable|Throwable|Stringable|Traversable|JsonSerializable|Iterator\w*|PDO\w*"
    r"|Array(?:Access|Iterator|Object)|Date(?:Time\w*|Interval)|Reflection\w+|Spl\w+"
    r"|(?:Runtime|Logic|InvalidArgument)?Exception|(?:Type|Value)?Error"
)


def _is_standard(name: str) -> bool:
    return _STANDARD.fullmatch(first_segment(name)) is not None


def _package_of(name: str) -> str:
    return first_segment(name) if "." in name and not _is_standard(name) else ""


ECOSYSTEM = Ecosystem("composer", _package_of, _is_standard)
