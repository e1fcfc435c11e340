"""Read one section of a file such as setup.cfg or tox.ini."""

from __future__ import annotations

import configparser

_MAX_SECTION = 5_000  # characters


def ini_section(text: str, name: str) -> dict[str, str] | None:
    """Parse a section, or return None if it is missing.

    Only its start is parsed, as configparser takes quadratic time on invalid lines.
    """
    _, header, rest = f"\n{text}".partition(f"\n[{name}]")
    if not header:
        return None
    section = rest.partition("\n[")[0]
    if len(section) > _MAX_SECTION:
        section = section[:_MAX_SECTION].rpartition("\n")[0]
    parser = configparser.ConfigParser(interpolation=None)
    try:
        parser.read_string(header + section)
    except configparser.Error:
        return {}
    return dict(parser[name])
