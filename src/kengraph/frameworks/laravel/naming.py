"""How Laravel derives one name from another."""

import re


def studly(name: str) -> str:
    """`FullName`, from `full_name` or `full-name`."""
    return "".join(word[:1].upper() + word[1:] for word in re.split(r"[-_]", name))


def camel(name: str) -> str:
    joined = studly(name)
    return joined[:1].lower() + joined[1:]
