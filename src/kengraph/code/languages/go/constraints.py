"""Whether a file is built for a platform, by its name and its `//go:build` or `// +build` lines."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from kengraph.model import paths

_UNIX = (
    *("linux", "darwin", "freebsd", "netbsd", "openbsd", "dragonfly"),
    *("solaris", "illumos", "aix", "hurd", "android", "ios"),
)
_SYSTEMS = (*_UNIX, "windows", "js", "nacl", "plan9", "wasip1", "zos")
_PROCESSOR = re.compile(r"386|amd64|arm(64)?|loong64|mips(64)?(le)?|ppc(64(le)?)?|riscv(64)?|s390x?|sparc(64)?|wasm")
_IMPLIED_SYSTEM = {"android": "linux", "illumos": "solaris", "ios": "darwin"}
_SET_BY_GO = ("unix", "gc", "gccgo", "cgo", "race", "msan", "asan", "ignore")  # or by convention never set
_MAX_TOKENS = 200


def is_built(path: str, constraints: Sequence[str], platform: str) -> bool:
    system, _, processor = platform.partition("/")
    tags = {system, processor, _IMPLIED_SYSTEM.get(system, system), "gc", "cgo"}
    if system in _UNIX:
        tags.add("unix")
    words = _file_name_tags(path)
    if words and _PROCESSOR.fullmatch(words[-1]) and words.pop() not in tags:
        return False
    if words and words[-1] in _SYSTEMS and words[-1] not in tags:
        return False
    tokens = _tokens(constraints)
    return not tokens or _evaluate_expression(tokens[::-1], tags)


def platform_for(path: str, constraints: Sequence[str], preferred: str) -> str | None:
    """The platform most like the preferred one that builds the file. None if it needs a tag of the project's own."""
    system, _, processor = preferred.partition("/")
    named = [word for word in (*_file_name_tags(path), *_tokens(constraints)) if _PROCESSOR.fullmatch(word)]
    platforms = (f"{s}/{p}" for p in dict.fromkeys((processor, *named, "arm64", "386")) for s in (system, *_SYSTEMS))
    return next((platform for platform in platforms if is_built(path, constraints, platform)), None)


def custom_tags(constraints_of_files: Sequence[Sequence[str]]) -> list[str]:
    """The project's own tags that some files ask for, and that none of them rules out."""
    pairs = [pair for constraints in constraints_of_files for pair in pairwise(["", *_tokens(constraints)])]
    tags = {tag for _, tag in pairs if tag.isidentifier()} - {tag for before, tag in pairs if before == "!"}
    return sorted(tag for tag in tags if tag not in (*_SYSTEMS, *_SET_BY_GO) and not _PROCESSOR.fullmatch(tag))


def _file_name_tags(path: str) -> list[str]:
    return paths.base_name(path).partition(".")[0].removesuffix("_test").split("_")[1:]


def _tokens(constraints: Sequence[str]) -> list[str]:
    """Old `+build` lines count only without a `//go:build` line. In them, a comma is `&&` and a space `||`."""
    current = [line.removeprefix("//go:build") for line in constraints if line.startswith("//go:build")]
    older = ["||".join(line.partition("+build")[2].split()).replace(",", "&&") for line in constraints]
    expression = current[0] if current else "&&".join(f"({line})" for line in older)
    return re.findall(r"&&|\|\||[!()]|[\w.]+", expression)[:_MAX_TOKENS]


def _evaluate_expression(tokens: list[str], tags: set[str]) -> bool:
    """`tokens` is reversed, and is consumed from its end."""
    alternatives = [[_evaluate_operand(tokens, tags)]]
    while tokens and (operator := tokens.pop()) != ")":
        if operator == "||":
            alternatives.append([])
        alternatives[-1].append(_evaluate_operand(tokens, tags))
    return any(map(all, alternatives))


def _evaluate_operand(tokens: list[str], tags: set[str]) -> bool:
    token = tokens.pop() if tokens else ""
    if token == "!":
        return not _evaluate_operand(tokens, tags)
    return _evaluate_expression(tokens, tags) if token == "(" else token in tags or token.startswith("go1.")
