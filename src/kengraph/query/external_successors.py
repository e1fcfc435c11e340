"""Find what has become of an external module, class or function that kg 0.1.0 named otherwise.

Its anchors have no context, and they name a member after whatever it was called on: `tsyringe.container.resolve`, for
what is now `tsyringe.DependencyContainer.resolve`. Some of its external names and placeholders are now known to be
the project's own. A shared name proves nothing, so each rule here asks for more.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from kengraph.model import paths
from kengraph.model.graph import INHERITANCE, LINK_KINDS
from kengraph.model.records import Anchor
from kengraph.model.text import common_prefix_length
from kengraph.store.reader import GraphReader, StoredCall, StoredEdge
from kengraph.store.records import Target

_ACCESS = r"[?!]?\s*(?:\.|->|::)\s*\$?"  # what stands between an owner and its member


def is_on_an_old_external(anchor: Anchor) -> bool:
    is_external = anchor.id.startswith(("function:", "class:", "module:", "placeholder:"))
    return is_external and not (anchor.fingerprint or anchor.context.used_in)


class OldExternal:
    def __init__(self, graph: GraphReader, id_: str) -> None:
        self._graph = graph
        self._kind, _, self._full_name = id_.partition(":")
        *self._owners, self._name = self._parts = _parts(id_)

    def successors(self) -> list[Target]:
        """Return the nodes that the strongest evidence points to."""
        rules = (self._more_qualified, self._in_project, self._called_as_written, self._of_a_related_type)
        of_files = {"module": [self._imported], "placeholder": [self._linked]}
        found = (set(rule()) for rule in of_files.get(self._kind, rules))
        return self._graph.records.targets_with_keys(next(filter(None, found), ()))

    def may_still_be_used(self) -> bool:
        """Whether the code that kg 0.1.0 gave this name may still be there."""
        if self._kind in ("module", "placeholder"):
            return self._kind == "module" and bool(self._imports_of(self._full_name))
        module = self._full_name.rpartition(".")[0]
        if self._imports_of(self._full_name) or self._graph.summary.with_syntax_errors(self._name):
            return True
        if self._is_of_a_module and not self._has_type:
            return False  # such a function or class keeps its name
        if not (self._imports_of(module) or self._has_type or len(self._owners) != 1):
            return False
        if self._owners and not (self._paths_with(self._owners[-1]) or self._imports_of(module)):
            return False
        name = re.escape(self._name)
        use = rf"\b{name}\b" if self._kind == "class" else rf"(?:\.|->|::){name}\b|\b{name}\s*[(<]"
        return any(re.search(use, self._text(path)) for path in self._paths_with(self._name))

    def _imported(self) -> Iterator[int]:
        """The project's files that imports of the module now lead to."""
        return self._modules_behind(self._full_name)

    def _linked(self) -> Iterator[int]:
        """The files of that name that links now lead to."""
        graph, name = self._graph, paths.base_name(self._full_name)
        for key in {*graph.named(name), *graph.named(paths.without_suffix(name))}:
            path = "/" + (graph.node(key).path or "")
            has_name = any(each.endswith("/" + self._full_name) for each in (path, paths.without_suffix(path)))
            if has_name and not graph.address(key)[1] and graph.incoming(key, *LINK_KINDS):
                yield key

    def _more_qualified(self) -> Iterator[int]:
        """As from `DbSet.Add` to `Microsoft.EntityFrameworkCore.DbSet<E>.Add`, or from a class to a function."""
        return (key for key, new in self._namesakes.items() if new[-len(self._parts) :] == self._parts)

    def _in_project(self) -> Iterator[int]:
        graph = self._graph
        files = {graph.node(key).path for key in self._modules_behind(self._full_name.rpartition(".")[0])}
        for key in graph.definitions_named(self._name):
            node = graph.node(key)
            has_same_name = node.fqn == self._full_name or (
                self._full_name[:1].isupper() and node.fqn.endswith("." + self._full_name)
            )
            if (has_same_name or graph.address(key) in {(path, self._name) for path in files}) and self._uses(key):
                yield key

    def _called_as_written(self) -> Iterable[int]:
        """What is now called where the code spells the old name's end, such as `objects.filter`."""
        graph, chain = self._graph, self._attributes
        if not chain or self._is_of_a_module:
            return ()
        before = re.compile(rf"(?<!\w){_ACCESS.join(map(re.escape, chain))}{_ACCESS}\Z")

        def is_as_written(site: StoredEdge | StoredCall) -> bool:
            above = graph.lines(site.path)[max(0, site.line - 2) : site.line]
            return bool(above and before.search("".join([*above[:-1], above[-1][: site.column - 1]])[-300:]))

        keys = [
            key
            for key, (library, *new) in self._namesakes.items()
            if library == self._parts[0] and (new[-2:-1] != chain[-1:] or new == self._parts[-len(new) :])
        ]
        if not any(map(is_as_written, graph.unresolved_named(self._name))):
            keys += graph.definitions_named(self._name)
        return [key for key in keys if any(map(is_as_written, graph.incoming(key, "calls")))]

    def _of_a_related_type(self) -> Iterable[int]:
        """A namesake in the same library, such as a base's method, where the files that use it spell the old owner."""
        if not self._owners or (self._attributes and self._has_type):
            return ()
        is_member = self._owners[-1][:1].isupper()
        if is_member:
            files = set(self._paths_with(self._owners[-1]))
        else:  # only an import of the whole old name shows that it is not another function of that library
            files = {self._graph.node(key).path or "" for key in self._imports_of(self._full_name)}
        closeness = {
            key: (new[-2:] == self._parts[-2:], common_prefix_length(self._parts, new))
            for key, new in self._namesakes.items()
            if new[0] == self._parts[0] or (new[-2:] == self._parts[-2:] and self._paths_with(self._parts[0]))
            if any(use.path in files for use in self._uses(key))
        }
        best = max(closeness.values(), default=(False, 0))
        found = [key for key in closeness if closeness[key] == best]
        return found if best[0] or self._have_all_calls(found, files) else ()

    def _have_all_calls(self, keys: list[int], files: set[str]) -> bool:
        """Whether every call of the name in these files leads to those nodes, so that the old name's calls do."""
        lines = {(use.path, use.line) for key in keys for use in self._uses(key)}
        call = re.compile(rf"(?:\.|->|::){re.escape(self._name)}\s*[(<{{]")
        numbered = ((path, *each) for path in files for each in enumerate(self._graph.lines(path), 1))
        return all((path, number) in lines for path, number, line in numbered if call.search(line))

    @cached_property
    def _namesakes(self) -> dict[int, list[str]]:
        return {each.key: _parts(each.id) for each in self._graph.records.externals_named(self._name)}

    @cached_property
    def _is_of_a_module(self) -> bool:
        return self._graph.records.target_with_id(f"module:{self._full_name.rpartition('.')[0]}") is not None

    @cached_property
    def _has_type(self) -> bool:
        return any(owner[:1].isupper() for owner in self._owners)

    @cached_property
    def _attributes(self) -> list[str]:
        """The owners after the last type, or else after the library."""
        types = [at for at, owner in enumerate(self._owners) if owner[:1].isupper()]
        return self._owners[max(types, default=0) + 1 :]

    def _modules_behind(self, module: str) -> Iterator[int]:
        for node in map(self._graph.node, self._imports_of(module)):
            for edge in self._graph.at(node.path or "", node.line or 0, node.column or 0):
                if edge.kind == "imports" and self._graph.node(edge.target).path:
                    yield edge.target

    def _imports_of(self, name: str) -> list[int]:
        """Find the imports from that module, or of that whole name."""
        word = max(re.findall(r"\w+", name), key=len, default="")
        return self._graph.records.imports_named(name, self._graph.spellings.paths_with(word))

    def _uses(self, key: int) -> list[StoredEdge]:
        edges = self._graph.incoming(key, "calls", "references", "type_ref", "overrides", *INHERITANCE)
        return [edge for edge in edges if self._graph.is_parsed(edge.path)]

    def _paths_with(self, word: str) -> list[str]:
        return list(filter(self._graph.is_parsed, self._graph.spellings.paths_with(word)))

    def _text(self, path: str) -> str:
        return "\n".join(self._graph.lines(path))


def _parts(id_: str) -> list[str]:
    return re.sub(r"<.*>|\$", "", id_.partition(":")[2]).split(".")
