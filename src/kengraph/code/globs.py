"""Match paths against patterns in which only `*`, `?` and `**` are special. No pattern can make that slow."""

from __future__ import annotations

from fnmatch import fnmatchcase


def matches(pattern: str, path: str) -> bool:
    names = path.split("/")
    matched = {0}  # the numbers of path segments that the pattern so far can match
    for part in pattern.replace("[", "[[]").split("/"):
        if part == "**":
            matched = set(range(min(matched), len(names) + 1))
        else:
            matched = {count + 1 for count in matched if count < len(names) and fnmatchcase(names[count], part)}
        if not matched:
            return False
    return len(names) in matched
