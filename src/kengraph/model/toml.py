"""Read untrusted TOML."""

from __future__ import annotations

import re
from typing import Any

MAX_KEY_PARTS = 60  # tomllib's time and memory are quadratic in the number of parts
_LONG_KEY = rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+')[ \t]*+){{{MAX_KEY_PARTS}}}"""


class TomlError(ValueError):
    def __init__(self, reason: str, line: int) -> None:
        super().__init__(reason)
        self.line = line


def load_toml(text: str) -> dict[str, Any]:
    import tomllib

    if long_key := re.search(_LONG_KEY, text):
        raise TomlError(f"a key has over {MAX_KEY_PARTS} parts", text.count("\n", 0, long_key.start()) + 1)
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise TomlError("it is nested too deeply", 1) from None
    except tomllib.TOMLDecodeError as error:
        reason, _, place = str(error).rpartition(" (at ")
        line = re.match(r"line (\d+)", place)
        raise TomlError(reason, int(line[1]) if line else text.rstrip().count("\n") + 1) from None
    except ValueError:
        raise TomlError("a number is too long", 1) from None
