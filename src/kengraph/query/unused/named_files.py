"""What keeps a whole file alive: its name in a string or other text, or its module being passed on as a value."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from kengraph.model import paths
from kengraph.model.text_files import is_template
from kengraph.query.unused.liveness import Liveness, loaded
from kengraph.query.unused.program import Program
from kengraph.query.unused.texts import MAX_LINE, Texts
from kengraph.text.names import occurrences

_HUMP = re.compile(r"(?<=[a-z\d])(?=[A-Z])")
_BOUND = re.compile(r"\b(\w++)\s*=")
_QUOTE = re.compile("[\"'`]")
_BEFORE_VALUE, _AFTER_VALUE = re.compile(r"(?:^|[\s(\[{,=]|\.\.\.)\Z"), re.compile(r"\s*(?:[)\]},;\[]|as\b|\.__|$)")
# What may follow a file's name: a suffix, and then the end of the string or of the word in a command
_AFTER_NAME = re.compile(r"""(?P<suffix>\.[a-z]{1,6}|/index\.\w+)?(?:(?P<member>:\w)|["'`?<\s,;)\]]|$)""")
_BEFORE_WORD = re.compile(r"""(?:^|["'`\s=>:,\[])\Z""")
_RUN = re.compile(r" -m [\w.]*\Z")
_BEFORE_TAG = re.compile(r"<(?:[Ll]azy-?)?\Z")


class NamedFiles:
    def __init__(self, program: Program, texts: Texts, live: Liveness) -> None:
        self._program, self._texts, self._live = program, texts, live
        self._imports = program.graph.usage.imports(program.modules)
        self._import_lines = {(file, line) for file, line, _, _ in self._imports}
        self._imported = {target for *_, target in self._imports}

    def follow(self, hidden: set[int]) -> None:
        program, holding = self._program, self._live.holding
        dead = (node for node in program.nodes.values() if node.key not in holding and node.key not in hidden)
        files = {node.file for node in dead if node.file in program.usages}
        self._texts.prepare(name for file in files for name in self._names_of(file))
        self._follow_modules_as_values(files)
        for file in files:
            for name in self._names_of(file):
                for other in self._texts.files_with(name):
                    if other != file:
                        self._follow_name(file, name, other)

    def _names_of(self, file: int) -> set[str]:
        name = paths.base_name(paths.module_path(self._program.files[file].path))
        if not self._program.languages[file].embedded_code:
            return {name}
        # A component's tag has two spellings.
        return {name, _HUMP.sub("-", name).lower(), "".join(part[:1].upper() + part[1:] for part in name.split("-"))}

    def _follow_name(self, file: int, name: str, user_file: int) -> None:
        program, module = self._program, self._program.modules[file]
        is_folder = paths.module_path(program.files[file].path) == paths.parent(program.files[file].path)
        for line, before, after in self._places(user_file, name):
            ending = _AFTER_NAME.match(after)
            is_tag = program.languages[file].embedded_code and _BEFORE_TAG.search(before)
            if is_tag or (ending and self._names_the_file(file, user_file, before, after, ending["suffix"])):
                # In `shop.jobs:nightly`, the member has a possible use of its own.
                only_runs = user_file in program.tests or (ending and ending["member"]) or _RUN.search(before)
                only_runs = only_runs or (is_folder and _BEFORE_WORD.search(before))  # as a package's own name is
                for user in self._texts.users(user_file, line):
                    self._live.add(user, module if only_runs else loaded(module))

    def _names_the_file(self, file: int, user_file: int, before: str, after: str, suffix: str | None) -> bool:
        program, path = self._program, self._program.files[file].path
        is_code = program.files[user_file].is_parsed and not program.files[user_file].path.endswith(".html")
        if is_code and not (_QUOTE.search(before) and _QUOTE.search(after)):
            return False
        is_source = suffix is not None and path.endswith(suffix)
        if suffix and not is_source and suffix[-2:] not in ("js", "ts"):  # a built file may stand for its source
            return False
        is_alone = _BEFORE_WORD.search(before) is not None
        if suffix:
            return is_alone or before.endswith(("/", "\\"))
        if program.modules[file] in self._imported:  # it needs no other explanation, so the folder must agree
            folder = paths.base_name(paths.parent(paths.module_path(path)))
            return before.endswith((f"{folder}.", f"{folder}/", "./")) and bool(folder or before.endswith("./"))
        if is_alone and is_template(program.files[user_file].path):
            return False  # a word of the page's text
        if is_alone:
            return not is_code or program.usages[file].loads_by_bare_name
        return before.endswith((".", "/", "\\"))

    def _follow_modules_as_values(self, files: set[int]) -> None:
        """A module that is passed on whole, as in `register(handlers)`, has no edge to what is then called."""
        program, names = self._program, defaultdict(set)
        imports = {(n.file, n.line, n.column): n for n in program.nodes.values() if n.kind == "import"}
        of_definitions = {use.source for use in program.uses}
        for file, line, column, target in self._imports:
            node, module = imports.get((file, line, column)), program.nodes.get(target)
            if node and module and module.file in files and node.key not in of_definitions:
                bound = _BOUND.findall(program.lines(file)[line - 1][:MAX_LINE])
                names[file, target].update([node.alias or node.name, *bound])
                if node.alias and "export " in program.lines(file)[line - 1][:MAX_LINE]:
                    self._live.add(loaded(program.modules[file]), loaded(target))
        for (file, target), spellings in names.items():
            for line, before, after in (place for name in spellings for place in self._places(file, name)):
                if _BEFORE_VALUE.search(before[-3:]) and _AFTER_VALUE.match(after):
                    for user in self._texts.users(file, line):
                        self._live.add(user, loaded(target))

    def _places(self, file: int, name: str) -> Iterator[tuple[int, str, str]]:
        """Each line with the name, unless it is a resolved import, and its text before and after the name."""
        text = self._program.text(file).text
        for found in occurrences(text, name):
            if (file, found.line) not in self._import_lines:
                start, end = max(found.offset - found.column + 1, found.offset - MAX_LINE), found.offset + len(name)
                yield found.line, text[start : found.offset], text[end : end + MAX_LINE].partition("\n")[0]
