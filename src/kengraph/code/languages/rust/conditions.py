"""Whether `#[cfg(...)]` attributes hold on a platform and with some features."""

from __future__ import annotations

import re
from collections.abc import Collection

_SYSTEMS = {"darwin": "macos", "js": "unknown", "wasip1": "wasi"}
_PROCESSORS = {"amd64": "x86_64", "arm64": "aarch64", "386": "x86", "wasm": "wasm32", "ppc64le": "powerpc64"}
_MAX_TOKENS = 300


def holds(attributes: str, platform: str, features: Collection[str]) -> bool:
    """Assumes a debug build of the tests. A flag that only a build script could set is taken to be off."""
    system, _, processor = platform.partition("/")
    family = "windows" if system == "windows" else "wasm" if processor == "wasm" else "unix"
    options = {
        "target_os": _SYSTEMS.get(system, system),
        "target_arch": _PROCESSORS.get(processor, processor),
        "target_family": family,
        "target_pointer_width": "32" if processor in ("386", "arm", "wasm") else "64",
        "panic": "unwind",
        "target_endian": "little",
        "target_env": {"linux": "gnu", "windows": "msvc"}.get(system, ""),
        "target_vendor": {"darwin": "apple", "ios": "apple", "windows": "pc"}.get(system, "unknown"),
    }
    conditions = re.findall(r"(?s)#\[cfg\((.*?)(?:\)\]|\Z)", attributes)
    tokens = (re.findall(r'"[^"]*"|\w+|[()=]', condition)[:_MAX_TOKENS][::-1] for condition in conditions)
    return all(_predicate(pending, options, features) for pending in tokens)


def _predicate(tokens: list[str], options: dict[str, str], features: Collection[str]) -> bool:
    """Evaluate one predicate. `tokens` is reversed, and is consumed from its end."""
    name = tokens.pop() if tokens else ""
    if tokens[-1:] == ["("]:
        tokens.pop()
        inner = []
        while tokens and tokens[-1] != ")":
            inner.append(_predicate(tokens, options, features))
        del tokens[-1:]
        if name == "any":
            return any(inner)
        return not all(inner) if name == "not" else all(inner)
    if tokens[-1:] == ["="]:
        value = tokens[-2].strip('"') if len(tokens) > 1 else ""
        del tokens[-2:]
        return value in features if name == "feature" else options.get(name, value) == value
    return name in (options["target_family"], "test", "debug_assertions")
