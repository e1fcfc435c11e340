"""Record where a sample of an application's names is written: `python -m benchmarks.uses.record CORPUS`.

A name qualifies if it has several words and the project defines it once, so that nearly every occurrence means that
definition. A site is `code` where a program or a template of the same ecosystem spells it as a name or a symbol, and
`text` where it stands in a string or in another language. Comments, prose and migrations are left out, and so is a
member's bare name in code, which may be a local's.
"""

import gzip
import json
import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Name, String

from benchmarks.corpora import copy_of
from benchmarks.uses import CORPORA, DATA
from kengraph import Project

SAMPLE, MOST_SITES = 50, 40
LEXERS = {  # suffix: (lexer, ecosystem)
    ".blade.php": ("blade", "php"),
    ".component.html": ("angular", "js"),
    ".py": ("python", "py"),
    ".html": ("django", "py"),
    ".ts": ("typescript", "js"),
    ".tsx": ("tsx", "js"),
    ".js": ("javascript", "js"),
    ".vue": ("angular", "js"),
    ".java": ("java", "java"),
    ".cs": ("csharp", "cs"),
    ".cshtml": ("razor", "cs"),
    ".razor": ("razor", "cs"),
    ".rb": ("ruby", "rb"),
    ".rake": ("ruby", "rb"),
    ".erb": ("erb", "rb"),
    ".php": ("php", "php"),
    ".xml": ("xml", "xml"),
}
# No lexer is reliable for these, so `.name`, `->name` and `name(` count as code.
PLAIN = {"blade", "angular", "razor"}
LEFT_OUT = re.compile(
    r"(?i)(^|/)(migrations?|migrate|alembic|static|wwwroot|public|vendor|docs?|db|dist|\.\w+)/|\.min\."
)
TESTS = re.compile(r"(?i)(^|/)(tests?|specs?|cypress|e2e|playwright)[/_]|\.(spec|test)\.")
SEVERAL_WORDS = re.compile(r"[a-z]_[a-z]|[a-z][A-Z]")


def occurrences(path: Path, lexer: str) -> Iterator[tuple[str, int, bool]]:
    # A closing tag is not a use.
    text = re.sub(r"</[\w.]+>", "</x>", path.read_text(encoding="utf-8-sig", errors="replace"))
    if lexer in PLAIN:
        for number, line in enumerate(text.split("\n"), 1):
            for found in re.finditer(r"(\.|->|::)?\b(\w{8,})\b(\()?", line):
                yield found[2], number, bool(found[1] or found[3])
        return
    number = 1
    for kind, value in get_lexer_by_name(lexer, stripnl=False).get_tokens(text):
        if kind not in Comment and kind not in String.Doc:
            for found in re.finditer(r"\w{8,}", value):
                is_code = kind in Name or kind in String.Symbol or kind in Keyword.Type
                yield found[0], number + value.count("\n", 0, found.start()), is_code
        number += value.count("\n")


def language(path: str) -> tuple[str, str] | None:
    return next((pair for suffix, pair in LEXERS.items() if path.endswith(suffix)), None)


def may_be_a_local(word: str, line: str, node: dict) -> bool:
    if node["path"].endswith(".rb") and node["kind"] == "function":
        return False
    return not re.search(rf"(\.|->|[:@]){word}\b|\b{word}\(", line)


def main(name: str) -> None:
    with copy_of(CORPORA[name]) as root:
        (root / ".kg").mkdir()
        with Project.open(root) as project:
            exported = project.export().nodes
        nodes = [asdict(n) for n in exported if n.path and n.kind in ("function", "variable", "class")]
        sites: dict[str, dict[tuple[str, int], bool]] = defaultdict(dict)
        lines = {}
        for file in sorted(root.rglob("*")):
            path = file.relative_to(root).as_posix()
            if file.is_file() and (pair := language(path)) and not LEFT_OUT.search(path):
                lines[path] = file.read_text(encoding="utf-8-sig", errors="replace").split("\n")
                for word, line, is_code in occurrences(file, pair[0]):
                    sites[word][path, line] = sites[word].get((path, line), False) or is_code
    defined, rows = Counter(n["name"].lstrip("$@") for n in nodes), []
    for node in sorted(nodes, key=lambda n: n["id"]):
        word, home = node["name"].lstrip("$@"), (node["path"], node["line"])
        if defined[word] > 1 or not SEVERAL_WORDS.search(word) or home not in sites[word] or TESTS.search(node["path"]):
            continue
        is_member = "." in node["id"].partition("::")[2].partition("(")[0]
        uses = [
            [path, line, "code" if is_code and language(path)[1] == language(home[0])[1] else "text"]
            for (path, line), is_code in sites[word].items()
            if (path, line) != home
            and not (is_code and is_member and may_be_a_local(word, lines[path][line - 1], node))
        ]
        if 0 < len(uses) <= MOST_SITES and (is_member or node["kind"] == "function"):
            rows.append({"name": word, "kind": node["kind"], "path": home[0], "line": home[1], "sites": uses})
    sample = random.Random(0).sample(rows, min(SAMPLE, len(rows)))
    (DATA / f"{name}.jsonl.gz").write_bytes(
        gzip.compress("".join(json.dumps(r) + "\n" for r in sample).encode(), mtime=0)
    )
    print(f"{name}: {len(sample)} of {len(rows)} names, {sum(len(r['sites']) for r in sample)} sites")


if __name__ == "__main__":
    main(sys.argv[1])
