"""Answer a shell at Tab: first the kind of answer, then a line for each word. `scripts/` has the shells' side.

Click finds the words. Its own scripts would do for plain ones, but bash's puts a word on the command line unquoted,
and ours come from a project's files.
"""

from __future__ import annotations

import re
from contextlib import suppress

from click.shell_completion import ShellComplete, split_arg_string

from kengraph.cli.commands import kg
from kengraph.cli.declaring import as_text
from kengraph.cli.output import write
from kengraph.render.text.lines import UNPRINTABLE


def complete(shell: str, line: str = "", replaced: str = "") -> int:
    """`line` ends at the cursor. Bash replaces only an end of it, `replaced`, since it breaks words at `:` and `=`."""
    with suppress(Exception):  # whatever is wrong, the command will say so when it is run
        *before, current = _words(line)
        items = ShellComplete(kg, {}, "kg", "").get_completions(before[1:], current := as_text(current))
        option = current[: current.find("=") + 1] if current.startswith("--") else ""
        found = {
            option + item.value: item.help or ""
            for item in items
            if item.type == "plain" and not UNPRINTABLE.search(item.value) and "\t" not in item.value
        }
        if shell == "bash":
            lines = [_for_bash(word, as_text(line.removesuffix(replaced))) for word in found]
        elif shell == "zsh":
            lines = [
                re.sub(r"[:\\]", r"\\\g<0>", word) + (meaning and f":{meaning}") for word, meaning in found.items()
            ]
        else:
            lines = [f"{word}\t{meaning}".rstrip("\t") for word, meaning in found.items()]
        write(f"{text}\n" for text in (items[0].type if items else "plain", *lines))
    return 0


def _words(line: str) -> list[str]:
    """Unquoted. The last is the one being typed, which may be empty."""
    *before, last = split_arg_string(line + "_")
    return [*before, last.removesuffix("_")]


def _for_bash(word: str, kept: str) -> str:
    """What is to follow the part of the line that stays, quoted as that needs."""
    start = _words(kept)[-1]
    rest = word.removeprefix(start)
    if kept.endswith("'"):
        return rest.replace("'", "'\\''")
    if kept.endswith('"'):
        return re.sub(r'[$`"\\]', r"\\\g<0>", rest).replace("!", '"\\!"')
    return re.sub(r"[^\w./:@+,=%#^-]|^[#^]", r"\\\g<0>", rest)
