"""Walk from changed definitions to everything that can run them, nearest first.

Resolved edges alone miss what a library or a test runner calls, such as `__str__` or `setUp`. So the walk also takes
"loose" steps, which are guesses. They cost more and mark the route as uncertain.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property
from typing import NamedTuple

from kengraph.model import paths
from kengraph.model.graph import CODE_KINDS, INHERITANCE, TYPE_KINDS, is_records, is_special_name
from kengraph.model.memory import collector_paused
from kengraph.model.text_files import is_template
from kengraph.packages.formats import may_have_entry_points
from kengraph.query.computed_paths import ComputedPaths
from kengraph.query.dispatch import Dispatch
from kengraph.query.nesting import Nesting
from kengraph.query.requesters import Requesters
from kengraph.query.suites import Suites
from kengraph.store.reader import GraphReader, StoredEdge

CAN_DEPEND = CODE_KINDS - {"import"} | {"api_endpoint"}
_MAX_NAMESAKES = 3  # an unresolved call is matched by name if at most this many definitions have that name
_MAX_ROUTE_LINES = 3  # from a route's path to its handler


class Reached(NamedTuple):
    loose_steps: int
    steps: int
    previous: int | None  # one step nearer to the change


def route_from(reached: Mapping[int, Reached], key: int) -> list[int]:
    """Return the nodes from a reached one back to the change."""
    keys = [key]
    while (previous := reached[keys[-1]].previous) is not None:
        keys.append(previous)
    return keys


class Reach:
    def __init__(self, graph: GraphReader) -> None:
        self._graph = graph
        self.dispatch = Dispatch(graph)
        self._computed_paths = ComputedPaths(graph)
        self.requesters = Requesters(graph, self._callers)
        self.direct_users = cache(self._direct_users)
        self.users_of_bases = cache(self._users_of_bases)
        self.run_with = cache(lambda key: set(self._run_with(key)))
        self.guessed_users = cache(lambda key: set(self._guessed_users(key)))
        self.nesting = Nesting.of(graph)
        self.containers = self.nesting.containers
        self._suites = Suites(graph, self.nesting)
        self.is_test = self._suites.is_test
        self._is_rare_name = cache(lambda name: len(graph.definitions_named(name)) <= _MAX_NAMESAKES)
        self._external_bases: dict[int, bool] = {}

    @collector_paused()
    def walk_from(self, changed: Iterable[int], next_to_change: Iterable[int] = ()) -> dict[int, Reached]:
        """Return the reached nodes, ordered by distance and then by id."""
        found: dict[int, Reached] = {}
        # By distance, in loose steps and steps: the nodes that are that far, each with those that lead to it.
        waves: dict[tuple[int, int], dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for steps, keys in enumerate((changed, next_to_change)):
            waves[0, steps].update((key, []) for key in keys)
        starts = {*waves[0, 0], *waves[0, 1]}
        while waves:
            loose_steps, steps = distance = min(waves)
            wave = {key: earlier for key, earlier in waves.pop(distance).items() if key not in found}
            self._graph.prefetch(wave)
            for key in sorted(wave, key=self._id):
                found[key] = Reached(loose_steps, steps, None if key in starts else min(wave[key], key=self._id))
                users = self.users(key) if steps else self.users(key) | self.requesters.naming(key)
                for cost, others in ((0, users), (1, self.run_with(key) | self.guessed_users(key))):
                    for other in others.difference(found):
                        waves[loose_steps + cost, steps + 1][other].append(key)
        return found

    def _id(self, key: int) -> str:
        return self._graph.node(key).id

    def users(self, key: int) -> set[int]:
        """Whatever runs or uses a node, by resolved edges."""
        return self.direct_users(key) | self.users_of_bases(key)

    def _callers(self, key: int) -> set[int]:
        kind, outer = self._graph.node(key).kind, self.nesting.container(key)
        if kind == "variable" and outer and self._graph.node(outer).kind in TYPE_KINDS:
            return self.users(key) | {outer}
        return set() if kind == "api_endpoint" else self.users(key)

    def _direct_users(self, key: int) -> set[int]:
        graph, node, outer = self._graph, self._graph.node(key), self.nesting.container(key)
        edges = graph.incoming(key, "calls", "references", "type_ref", *INHERITANCE, "overrides")
        if node.kind == "config_key":
            edges += graph.outgoing(key, "configures")
        sources = {edge.target if edge.source == key else edge.source for edge in edges if not is_records(edge.path)}
        if node.kind == "api_endpoint":
            sources |= self.requesters.running(key)
        elif outer and graph.node(outer).kind in ("function", "variable"):
            # What is defined inside a function, or an object's literal, is part of it. But a group of tests stands
            # for its set-up code, which no test in it affects. Nor does a handler affect the code that registers it.
            is_handler = any(graph.node(source).kind == "api_endpoint" for source in sources)
            is_test_in_group = node.attrs.get("is_test") and self.is_test(outer)
            if not is_handler and not is_test_in_group and not self._is_called_by_name(key, outer):
                sources.add(outer)
        elif outer and graph.node(outer).kind in TYPE_KINDS:
            sources.discard(outer)  # its body only marks the member, as in `save.alters_data = True`
            if node.kind == "variable":  # a class that is itself a handler is run through its settings
                callers = (edge.source for edge in graph.incoming(outer, "calls"))
                sources.update(caller for caller in callers if graph.node(caller).kind == "api_endpoint")
        sources -= self._registrars(edges)
        users = {source for source in sources if graph.node(source).kind in CAN_DEPEND}
        # A manifest that names a file runs it, unlike most code that imports one.
        if node.kind == "module":
            edges += graph.incoming(key, "imports")
        users.update(edge.source for edge in edges if may_have_entry_points(edge.path))
        return users.union(self._recorded_users(key))

    def _is_called_by_name(self, key: int, outer: int) -> bool:
        """Whether it is an object's method that other files call, as a store's are.

        As with a class's method, the users of the object's other methods do not run it.
        """
        graph, node = self._graph, self._graph.node(key)
        if node.kind != "function" or graph.node(outer).kind != "variable":
            return False
        return any(edge.path != node.path and not paths.is_test(edge.path) for edge in graph.incoming(key, "calls"))

    def _registrars(self, uses: list[StoredEdge]) -> set[int]:
        """Code that only hands a function to a router. The endpoint stands for that use, and is far narrower."""
        graph = self._graph
        routes = {(edge.path, edge.line) for edge in uses if graph.node(edge.source).kind == "api_endpoint"}
        if not routes:
            return set()
        in_code = [edge for edge in uses if graph.node(edge.source).kind != "api_endpoint"]
        at_routes = [e for e in in_code if e.kind == "references" and _is_at_one_of(e, routes)]
        return {edge.source for edge in at_routes} - {edge.source for edge in in_code if edge not in at_routes}

    def _users_of_bases(self, key: int) -> set[int]:
        node = self._graph.node(key)
        # An override in a test is run by that test, not by every caller of the base method.
        if node.kind != "function" or not self.nesting.container(key) or paths.is_test(node.path or ""):
            return set()
        edges = (edge for edge in self.dispatch.through_bases(key, "calls", "references") if not is_records(edge.path))
        return {edge.source for edge in edges if self._graph.node(edge.source).kind in CAN_DEPEND}

    def _recorded_users(self, key: int) -> Iterator[int]:
        """Yield whatever is recorded as calling or depending on the node, or on the type or the file that has it."""
        if self._recorded:
            yield from (user for used in (key, *self.containers(key)) for user in self._recorded.get(used, ()))

    @cached_property
    def _recorded(self) -> dict[int, list[int]]:
        users = defaultdict(list)
        for edge in (edge for path in self._graph.records.paths() for edge in self._graph.edges_in(path)):
            if edge.kind in ("calls", "depends_on"):
                users[edge.target].append(edge.source)
        return users

    def _run_with(self, key: int) -> Iterator[int]:
        """The tests that a runner runs with some set-up code, and the groups on the way to them."""
        node, outer = self._graph.node(key), self.nesting.container(key)
        if node.path is None:
            return
        if self.is_test(key):
            yield from self._suites.grouped_by(key)
            return
        if outer and node.attrs.get("is_set_up"):
            yield outer
        if self._suites.is_test_file(node.path):
            if node.kind == "module" or node.kind in TYPE_KINDS:
                yield from self._suites.tests_in(key)
            elif (
                outer
                and node.kind in ("function", "variable")
                and self._is_used_implicitly(key, outer, is_in_tests=True)
            ):
                yield outer

    def _guessed_users(self, key: int) -> Iterator[int]:
        graph, node, outer = self._graph, self._graph.node(key), self.nesting.container(key)
        if node.kind == "api_endpoint":
            yield from self.requesters.perhaps_running(key)
        if node.path is None or self.is_test(key):
            return
        if node.kind == "module":  # its top level runs when it is imported
            yield from (edge.source for edge in graph.incoming(key, "imports"))
            if is_template(node.path) and not self.users(key):
                yield from self._computed_paths.users(node.path)
        if node.kind == "function" and not self._is_plain_handler(key, outer) and self._is_rare_name(node.name):
            yield from (call.source for call in graph.unresolved_named(node.name))
        is_member = outer and node.kind in ("function", "variable") and not self._suites.is_test_file(node.path)
        if outer and is_member and self._is_used_implicitly(key, outer, is_in_tests=False):
            yield outer
        if outer and not self.users(key):
            yield from self._registered_with(key, outer)

    def _is_plain_handler(self, function: int, outer: int | None) -> bool:
        """Whether it is a top-level function that an endpoint runs. A call of its name then means something else."""
        if outer and self._graph.node(outer).kind != "module":
            return False
        return any(self._graph.node(user).kind == "api_endpoint" for user in self.users(function))

    def _registered_with(self, key: int, outer: int) -> Iterator[int]:
        """What stands for the framework that runs a definition which no code uses."""
        graph, node = self._graph, self._graph.node(key)
        if node.kind in TYPE_KINDS:
            is_nested = graph.node(outer).kind in TYPE_KINDS  # as a `Meta` is
            yield from [outer] if is_nested else self._suites.files_named_after(node.path or "")
        elif (
            node.kind == "function" and graph.node(outer).kind == "module" and graph.first_line(key) < (node.line or 0)
        ):
            in_decorators = (edge for edge in graph.outgoing(key, "references") if edge.line < (node.line or 0))
            yield from [edge.target for edge in in_decorators if graph.node(edge.target).kind != "function"] or [outer]

    def _is_used_implicitly(self, key: int, outer: int, is_in_tests: bool) -> bool:
        """Whether the node is probably used by the language, a library's base class or a test runner."""
        graph, name = self._graph, self._graph.node(key).name
        if graph.node(outer).kind not in TYPE_KINDS:
            return is_in_tests and not graph.incoming(key, "calls", "references")
        if is_special_name(name):
            return True
        users = [edge.path for edge in graph.incoming(key, "calls", "references")]
        if is_in_tests:
            return not users or bool(graph.outgoing(key, "overrides"))
        if self.users_of_bases(key):
            return False
        if graph.node(key).kind == "variable" and self._has_external_base(outer):
            return True  # a field of a form or a model
        called = (graph.node(edge.target) for edge in graph.outgoing(key, "calls"))
        if any(not callee.path and callee.name == name for callee in called):
            return self._has_external_base(outer)  # it extends a library's method, which the library calls too
        return all(map(paths.is_test, users)) and (self._has_external_base(outer) or not users)

    def _has_external_base(self, type_: int) -> bool:
        known, ancestors, seen = self._external_bases, [type_], {type_}
        for key in ancestors:
            if known.get(key) or self._graph.node(key).path is None:
                known[type_] = True
                return True
            bases = set() if key in known else set(self._graph.bases(key)) - seen
            ancestors += bases
            seen |= bases
        known.update(dict.fromkeys(ancestors, False))
        return False


def _is_at_one_of(edge: StoredEdge, routes: set[tuple[str, int]]) -> bool:
    return any((edge.path, edge.line - offset) in routes for offset in range(_MAX_ROUTE_LINES))
