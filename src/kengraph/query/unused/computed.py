"""What keeps code alive by a name or a path that is put together while the program runs."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from kengraph.model import paths
from kengraph.model.graph import TYPE_KINDS
from kengraph.model.text_files import is_template
from kengraph.query.unused.hierarchy import Hierarchy
from kengraph.query.unused.liveness import ALWAYS, Liveness, loaded
from kengraph.query.unused.program import Program, pattern, plain
from kengraph.store.usage import Definition

_MIN_AFFIX = 3  # characters. A shorter one would match nearly any name.
_NEARBY = 6  # lines before and after a load, in which its folder is looked for
# A string's first or last word, next to an interpolation or a concatenation
_PREFIX = re.compile(r"""["'`:.\\/](\w+)(?:[#$]?\{|%[s(]|\$\w|["'`]\s*[+.,)])""")
_SUFFIX = re.compile(r"""(?:\}|%s|[+.]\s*["'`]|sWith\(")(\w+)[?!=]?["'`]""")
# The same with an underscore at the joint, which is telling enough to count anywhere in the file
_OPEN_PREFIX = re.compile(r"""["'`](\w+_)["'`{%$#]""")
_OPEN_SUFFIX = re.compile(r"""(?:[}]|%s)(_\w+)[?!=]?["'`]""")
_STRING = re.compile(r""""[^"\n]*"|'[^'\n]*'|`[^`\n]*`""")
_OPEN_ENDED = re.compile(r"""[/\\.:](?:["'`]$|[#$]?\{|%s|\$\w|\*)|^["'`][\w.]*/[\w/.-]*["'`]$""")  # or a plain path
_FILLED_IN = re.compile(r"""[#$]?\{[^{}]*\}|\$\w+|\.\w{1,4}(?=["'`]$)""")  # and a file's suffix
_LAST_NAME = re.compile(r"""(?:\}|%s)\.(\w{4,})["'`]$""")
_DEEP = re.compile(r"(?i)\*\*|walk|recurs|context\(|autoload|readdir")
_WORD = re.compile(r"[\w-]+")
_TESTS_ONLY = re.compile(r"\*[._-][{(?]*(?:test|spec)\b")
_FILE_ENDING = re.compile(r"\*([.-]\w+)[.{]")


def follow_computed_names(program: Program, hierarchy: Hierarchy, live: Liveness) -> None:
    prefixes: set[str] = set()
    suffixes: set[str] = set()
    folders = _Folders(program)
    for file, usage in program.usages.items():
        if _is_bundled(program.files[file].path) or is_template(program.files[file].path):
            continue
        text, module = program.text(file).text, program.modules[file]
        if pattern(usage.computed_global).search(text):
            live.add_all(module, (node.key for node in program.members[module]))
        if lines := list(_lines_with(usage.computed_name, text)):
            prefixes.update(_OPEN_PREFIX.findall(text))
            suffixes.update(_OPEN_SUFFIX.findall(text))
        for line in lines:
            nearby = _nearby(program, file, line)
            prefixes.update(_PREFIX.findall(nearby))
            suffixes.update(_SUFFIX.findall(nearby))
        for line in _lines_with(usage.computed_member, text):
            for user in program.at(file, line):
                _open_relatives(program, hierarchy, live, user)
        is_inspecting = pattern(usage.inspecting_paths).search(f"/{program.files[file].path}")
        for line in () if is_inspecting else _lines_with(usage.computed_path, text):
            nearby, own = _nearby(program, file, line), _STRING.findall(program.lines(file)[line - 1])
            if own and all(map(_TESTS_ONLY.search, own)):
                continue
            strings = [*filter(_OPEN_ENDED.search, _STRING.findall(nearby)), *own]
            live.add_all(module, map(loaded, folders.modules_named(strings, file, nearby)))
    starts, ends = (tuple(each for each in found if len(each) >= _MIN_AFFIX) for found in (prefixes, suffixes))
    for node in program.nodes.values():
        if (
            node.key not in live.holding
            and node.local_id
            and (node.name.startswith(starts) or node.name.endswith(ends))
        ):
            type_ = None if node.kind in TYPE_KINDS else program.type_of(node)
            live.add(type_.key if type_ else ALWAYS, node.key)


def _is_bundled(path: str) -> bool:
    """A copy of a library computes only its own names."""
    return "/vendor/" in f"/{path}"


def _open_relatives(program: Program, hierarchy: Hierarchy, live: Liveness, user: Definition) -> None:
    type_ = next((outer for outer in (user, *program.around(user)) if outer.kind in TYPE_KINDS), None)
    for relative in hierarchy.relatives(type_.key) if type_ else ():
        for member in program.members.get(relative, ()):
            live.add(user.key, member.key, provided=relative)


def _lines_with(regex: str, text: str) -> Iterator[int]:
    line, counted = 1, 0
    for found in pattern(regex).finditer(text):
        breaks, is_first = text.count("\n", counted, found.start()), not counted
        line, counted = line + breaks, found.end()
        if breaks or is_first:
            yield line
        line += found[0].count("\n")


def _nearby(program: Program, file: int, line: int) -> str:
    return "\n".join(program.lines(file)[max(0, line - 1 - _NEARBY) : line + _NEARBY])


class _Folders:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._below: dict[str, list[int]] = defaultdict(list)
        self._by_name: dict[str, set[str]] = defaultdict(set)
        self._by_stem: dict[str, list[int]] = defaultdict(list)
        for file in program.usages:
            for folder in paths.ancestors(program.files[file].path):
                self._below[folder].append(file)
            self._by_stem[paths.base_name(paths.module_path(program.files[file].path))].append(file)
        for folder in self._below:
            self._by_name[plain(paths.base_name(folder))].add(folder)

    def modules_named(self, strings: list[str], user: int, nearby: str) -> Iterator[int]:
        """The files that the strings may lead to, or else those in the user's own folder."""
        program, is_deep = self._program, _DEEP.search(nearby) is not None
        found = {file for string in strings for file in self._led_to(string, is_deep)}
        if not found and pattern(program.usages[user].own_folder).search(nearby):
            found.update(self._files_in(paths.parent(program.files[user].path), is_deep))
        platform = program.languages[user].platform
        return (program.modules[file] for file in found if program.languages[file].platform == platform)

    def _led_to(self, string: str, is_deep: bool) -> list[int]:
        program = self._program
        if ending := _FILE_ENDING.search(string):  # as in `**/*.entity.ts`
            return [file for file in program.usages if f"{ending[1]}." in program.files[file].path]
        if (last := _LAST_NAME.search(string)) and last[1] in self._by_stem:  # as in `{package}.models`
            return self._by_stem[last[1]]
        words = map(plain, _WORD.findall(_FILLED_IN.sub("", string)))
        named = [self._by_name[word] for word in words if word in self._by_name]
        is_deep = is_deep or "/" in string  # what is filled in may have slashes too
        return [file for folder in (named[-1] if named else ()) for file in self._files_in(folder, is_deep)]

    def _files_in(self, folder: str, is_deep: bool) -> Iterator[int]:
        for file in self._below[folder]:
            path = self._program.files[file].path
            if is_deep or paths.parent(paths.module_path(path)) == folder:
                yield file
