"""Scripts that have no suffix, and name their language in a shebang such as `#!/usr/bin/env python3`."""

from __future__ import annotations

import re

_INTERPRETERS = {
    ".py": "python pypy uv pipx",
    ".js": "node nodejs zx",
    ".ts": "deno bun tsx ts-node",
    ".rb": "ruby jruby",
    ".php": "php",
    ".java": "java",
    ".kts": "kotlin",
    ".sh": "sh bash dash ash ksh zsh fish bats",
    ".pl": "perl",
    ".lua": "lua luajit",
    ".r": "Rscript",
    ".ps1": "pwsh",
    ".tcl": "tclsh",
}
_SUFFIXES = {name: suffix for suffix, names in _INTERPRETERS.items() for name in names.split()}
_FIRST_LINE = re.compile(rb"(?:\xef\xbb\xbf)?#!([^\r\n]{0,300})")


def may_be_script(path: str) -> bool:
    return "." not in path[path.rfind("/") + 1 :]


def script_suffix(content: bytes) -> str:
    """The suffix that files of its language usually have; empty without a shebang, or for an unknown interpreter."""
    line = _FIRST_LINE.match(content)
    words = line[1].decode(errors="replace").split() if line else []
    programs = (word.rpartition("/")[2].rstrip("0123456789.") for word in words)
    return next((_SUFFIXES[program] for program in programs if program in _SUFFIXES), "")
