"""Lengths of time as users write them: `90m`, `30d`, `never`."""

from __future__ import annotations

import re
from typing import Any

NEVER = "never"
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 7 * 86_400}
_LONGEST = 1000 * 365 * _SECONDS["d"]  # keeps every date within the calendar


def seconds_in(text: str) -> int | None:
    """Parse a duration, with None for `never`. The ValueError's message describes the valid forms."""
    if text == NEVER:
        return None
    written = re.fullmatch(r"([0-9]{1,12}) ?([smhdw])", text)
    if not written or not 0 < (seconds := int(written[1]) * _SECONDS[written[2]]) <= _LONGEST:
        raise ValueError(f'a whole number above 0 with s, m, h, d or w, such as "30d"; or "{NEVER}"')
    return seconds


def duration(value: Any) -> str:
    """Validate a setting that is a duration."""
    seconds_in(str(value))
    return str(value)
