"""Whether a file is built for a platform, by its name and its `//go:build` line."""

from __future__ import annotations

import re

from kengraph.model import paths

_UNIX = {
    "aix",
    "android",
    "darwin",
    "dragonfly",
    "freebsd",
    "hurd",
    "illumos",
    "ios",
    "linux",
    "netbsd",
    "openbsd",
    "solaris",
}
_SYSTEMS = _UNIX | {"js", "nacl", "plan9", "wasip1", "windows", "zos"}
_PROCESSOR = re.compile(r"386|amd64|arm(64)?|loong64|mips(64)?(le)?|ppc(64(le)?)?|riscv(64)?|s390x?|sparc(64)?|wasm")
_ALSO_COUNTS_AS = {"android": "linux", "illumos": "solaris", "ios": "darwin"}
_MAX_TOKENS = 200


def is_built(path: str, constraint: str, platform: str) -> bool:
    system, _, processor = platform.partition("/")
    tags = {system, processor, _ALSO_COUNTS_AS.get(system, system), "gc", "cgo", *["unix"] * (system in _UNIX)}
    words = paths.without_suffix(paths.base_name(path)).removesuffix("_test").split("_")[1:]
    if words and _PROCESSOR.fullmatch(words[-1]) and words.pop() not in tags:
        return False
    if words and words[-1] in _SYSTEMS and words[-1] not in tags:
        return False
    tokens = re.findall(r"&&|\|\||[!()]|[\w.]+", constraint.removeprefix("//go:build"))
    return not tokens or _any_of(tokens[:_MAX_TOKENS][::-1], tags)


def _any_of(tokens: list[str], tags: set[str]) -> bool:
    """Takes its tokens from the end of the list."""
    alternatives = [[_operand(tokens, tags)]]
    while tokens and (operator := tokens.pop()) != ")":
        alternatives += [[]] * (operator == "||")
        alternatives[-1].append(_operand(tokens, tags))
    return any(map(all, alternatives))


def _operand(tokens: list[str], tags: set[str]) -> bool:
    token = tokens.pop() if tokens else ""
    if token == "!":
        return not _operand(tokens, tags)
    return _any_of(tokens, tags) if token == "(" else token in tags or token.startswith("go1.")
