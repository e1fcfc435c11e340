"""Change the case of a name, as frameworks and compilers do to derive one name from another."""

import re


def upper_first(name: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters as they are."""
    return name[:1].upper() + name[1:]


def lower_first(name: str) -> str:
    return name[:1].lower() + name[1:]


def pascal_case(name: str, separator: str = "[-_]") -> str:
    """`FullName`, from `full_name` or `full-name`. The separator is a regular expression."""
    return "".join(map(upper_first, re.split(separator, name)))


def camel_case(name: str) -> str:
    return lower_first(pascal_case(name))
