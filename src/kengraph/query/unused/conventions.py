"""What keeps code alive although the project never names it: the conventions of languages, frameworks and tools."""

from __future__ import annotations

import re
from collections import defaultdict

from kengraph.code.usage import NEVER, Usage
from kengraph.model import paths
from kengraph.model.graph import TYPE_KINDS
from kengraph.model.text_files import is_template
from kengraph.query.unused.hierarchy import Hierarchy
from kengraph.query.unused.libraries import Libraries
from kengraph.query.unused.liveness import ALWAYS, TESTS_RUN, Liveness, loaded, opened
from kengraph.query.unused.program import Program, pattern, plain
from kengraph.query.unused.roles import Roles
from kengraph.store.usage import Definition

_NOT_OURS = re.compile(r"/(?:_?vendor(?:ed)?|third[-_]?party|static|public|wwwroot|generated|__generated__)/")


class Conventions:
    def __init__(self, program: Program, hierarchy: Hierarchy, live: Liveness) -> None:
        self._program, self._hierarchy, self._live = program, hierarchy, live
        self._roles = Roles(program, hierarchy)
        self._imported = {use.target for use in program.uses if use.source != use.target and use.kind == "imports"}
        self._used = {use.target for use in program.uses if use.source in program.nodes}
        self._names_in: dict[str, list[str]] = defaultdict(list)  # by folder, those that may be manifests
        for key, file in program.files.items():
            if key not in program.usages:
                self._names_in[paths.parent(file.path)].append(paths.base_name(file.path))
        self.hidden: set[int] = set()  # never listed, since they are parts of other definitions, or tests

    def apply(self, libraries: Libraries | None, damaged: set[str]) -> None:
        program, live = self._program, self._live
        for file, module in program.modules.items():
            path, usage = program.files[file].path, program.usages.get(file)
            if usage is None or path in damaged or self._is_never_listed(file):
                live.add_all(ALWAYS, (node.key for node in program.in_file[file]))
                continue
            is_library = libraries is not None and libraries.has(file)
            self._apply_to_file(file, module, usage, is_library)
            for node in program.in_file[file][1:]:
                self._apply_to(node, usage, is_library)
        live.add_all(ALWAYS, (loaded(program.modules[file]) for file in (libraries.entry_files() if libraries else ())))

    def _is_never_listed(self, file: int) -> bool:
        path = self._program.files[file].path
        is_example = paths.file_category(path) is paths.FileCategory.EXAMPLE and not _is_package_name(path)
        is_copied = _NOT_OURS.search(f"/{path}") is not None or path in self._program.graph.generated
        return is_example or is_copied or is_template(path) or paths.may_hold_fakes(path)

    def _apply_to_file(self, file: int, module: int, usage: Usage, is_library: bool) -> None:
        program, live = self._program, self._live
        path = f"/{program.files[file].path}"
        live.add(loaded(module), module)
        in_package = f"/{paths.base_name(path)}" if self._is_beside_manifest(file, usage) else path
        is_found = module not in self._imported and any(map(pattern(usage.found_paths).search, {path, in_package}))
        is_api = is_library and not usage.exports_from_entry_files and not pattern(usage.internal_paths).search(path)
        if is_found or is_api or pattern(usage.loaded_paths).search(path):
            live.add(ALWAYS, loaded(module))
        has_definitions = any(node.kind != "import" for node in program.in_file[file][1:])
        if not has_definitions and not program.languages[file].embedded_code:
            self.hidden.add(module)
            live.add(ALWAYS, module)
        if pattern(usage.run_paths).search(path) or program.text(file).text.startswith("#!"):
            live.add(ALWAYS, module)

    def _is_beside_manifest(self, file: int, usage: Usage) -> bool:
        """Tools look at the top of each package as they do at the top of the project."""
        names = self._names_in[paths.parent(self._program.files[file].path)]
        return any(map(pattern(usage.manifest).fullmatch, names))

    def _apply_to(self, node: Definition, usage: Usage, is_library: bool) -> None:
        program, live = self._program, self._live
        owner = program.owner(node)
        assert owner
        if node.is_test or (node.kind == "module" and node.name in ("test", "tests")):
            self.hidden.add(node.key)
            live.add(TESTS_RUN, node.key)
            return
        if usage.ambient != NEVER and node.kind != "import" and pattern(usage.ambient).search(program.header(node)):
            self.hidden.add(node.key)
            live.add(ALWAYS, node.key)
            return
        if node.kind == "import" or node.kind == "module" or owner.key in self.hidden:
            self._make_part(node, owner)
            live.add(loaded(owner.key), loaded(node.key))
            if node.kind in TYPE_KINDS:
                live.add(node.key, opened(node.key))
            return
        if node.kind in TYPE_KINDS:
            self._apply_to_type(node, usage, is_library)
        if self._roles.is_entry_point(node, owner, usage):
            live.add(ALWAYS, node.key)
            if (
                node.kind in TYPE_KINDS
                and pattern(usage.entry_names).fullmatch(node.name)
                and node.key not in self._used
            ):
                live.add(ALWAYS, opened(node.key))
        elif self._roles.is_part(node, owner, usage):
            self._make_part(node, owner)
        elif owner.kind in TYPE_KINDS:
            self._apply_to_member(node, owner, usage)
        elif not pattern(usage.internal).search(program.header(node)):
            live.add(loaded(owner.key), node.key)
            live.add(loaded(owner.key), opened(node.key))

    def _make_part(self, node: Definition, owner: Definition) -> None:
        self._live.add(owner.key, node.key)
        if node.kind not in TYPE_KINDS and node.kind != "module":
            self.hidden.add(node.key)

    def _apply_to_type(self, node: Definition, usage: Usage, is_library: bool) -> None:
        hierarchy, live = self._hierarchy, self._live
        is_closed = all(map(pattern(usage.closed_decorators).fullmatch, self._roles.active_decorators(node, usage)))
        if is_library or not is_closed or hierarchy.is_called_by_base(node):
            live.add(node.key, opened(node.key))
        if usage.reopens_types and self._may_reopen(node):
            live.add_all(ALWAYS, (node.key, opened(node.key)))
        for base in hierarchy.bases.get(node.key, ()):
            if usage.finds_subtypes and base in self._program.nodes and not self._is_exception(node):
                live.add(base, node.key)

    def _may_reopen(self, node: Definition) -> bool:
        """A project's own type has a base, or lies in a file or a folder that is named after it."""
        parts = re.split(r"[/.]", paths.without_suffix(self._program.path(node)))
        return node.key not in self._hierarchy.bases and plain(node.name) not in map(plain, parts)

    def _is_exception(self, node: Definition) -> bool:
        """Nothing searches for the subclasses of an exception."""
        hierarchy = self._hierarchy
        names = hierarchy.foreign_bases(node.key)
        return any(name.endswith(("Error", "Exception")) for name in names) and not hierarchy.is_called_by_base(node)

    def _apply_to_member(self, node: Definition, owner: Definition, usage: Usage) -> None:
        is_private = pattern(usage.private).search(self._program.header(node))
        if not is_private or (not usage.enforces_privacy and self._hierarchy.is_called_by_base(owner)):
            self._live.add(opened(owner.key), node.key, provided=owner.key)
        if node.kind in TYPE_KINDS:
            self._live.add(loaded(self._program.modules[node.file]), node.key)
            self._live.add(loaded(self._program.modules[node.file]), opened(node.key))


def _is_package_name(path: str) -> bool:
    """As in `src/main/java/com/example/demo`, where the folders are not examples."""
    return "src/main/" in path and paths.file_category(path.partition("src/main/")[0]) is paths.FileCategory.SOURCE
