"""Answer a shell's completion request: first the kind of answer, then one word per line.

`scripts/` has the other side.

Click finds the words. Its own scripts would do for plain words, but its bash script puts a word on the command line
unquoted, and ours come from a project's files, which are untrusted.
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
    """Print completions.

    `line` ends at the cursor. Bash replaces only its suffix `replaced`, since it breaks words at `:` and `=`.
    """
    with suppress(Exception):  # whatever is wrong, the command will say so when it is run
        *before, current = _words(line)
        current = as_text(current)
        items = ShellComplete(kg, {}, "kg", "").get_completions(before[1:], current)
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
    """Split a line into unquoted words. The last is the one being typed, and may be empty."""
    *before, last = split_arg_string(line + "_")
    return [*before, last.removesuffix("_")]


def _for_bash(word: str, kept: str) -> str:
    """Return the rest of `word` that follows `kept`, the part of the line that stays, quoted to match."""
    start = _words(kept)[-1]
    rest = word.removeprefix(start)
    if kept.endswith("'"):
        return rest.replace("'", "'\\''")
    if kept.endswith('"'):
        return re.sub(r'[$`"\\]', r"\\\g<0>", rest).replace("!", '"\\!"')
    return re.sub(r"[^\w./:@+,=%#^-]|^[#^]", r"\\\g<0>", rest)
