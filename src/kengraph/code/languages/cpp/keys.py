"""The names under which the rules bind and publish what the resolver later asks for."""

from __future__ import annotations

CONSTRUCTOR = "<init>"
POINTER = "pointer"  # the prelude's class for pointers and arrays alike


def outside_key(owner: str, name: str) -> str:
    """For an out-of-line definition such as `Store::save`. Its own file cannot tell what the qualifier means."""
    return f"outside {owner} {name}"


def using_key(namespace: str) -> str:
    return f"using {namespace}"


def includes_key(base_name: str) -> str:
    return f"includes {base_name}"


def specialised_key(template: str) -> str:
    return f"specialised {template}"
