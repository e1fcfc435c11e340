"""Follow the request that a task is about: to its handler, its model, its template and one of its tests."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise

from kengraph.frameworks import landmarks
from kengraph.model.graph import INHERITANCE, TYPE_KINDS
from kengraph.model.paths import FileCategory, file_category, is_test
from kengraph.model.text_files import is_template
from kengraph.model.walking import reachable
from kengraph.query.dispatch import Dispatch
from kengraph.query.requesters import runs_the_handler
from kengraph.query.suites import Suites
from kengraph.query.urls import endpoints_serving
from kengraph.store.reader import GraphReader

_LEADS = 5  # of the best results, which may show that a task is about an endpoint
_MAX_URLS = 3
_MAX_STEPS = 3  # from a controller, through a service and a repository
_PER_STEP = 0.7  # a model that is a step further away must fit the task better
_MAX_REACHED = 150
_MAX_SHARED = 3  # what more handlers than this call is a helper, and says nothing about which is meant
_MODEL_FILE = re.compile(r"(?i)(?:^|/)(?:models?|entity|entities|domain)(?:/|\.\w+$)|\.(?:model|entity)\.\w+$")


class RequestFlow:
    def __init__(self, graph: GraphReader, score: Callable[[int], float]) -> None:
        """`score` tells how well a node fits the task."""
        self._graph = graph
        self._score = score
        self._dispatch = Dispatch(graph)

    def spelled_endpoint(self, task: str) -> int | None:
        """Return the endpoint whose URL the task has."""
        return self._first_handled(endpoints_serving(self._graph, url) for url in islice(_urls(task), _MAX_URLS))

    def likely_endpoint(self, best: Sequence[int]) -> int | None:
        """Return the endpoint that the best results belong to."""
        return self._first_handled(self._endpoints_of(key, is_best=key == best[0]) for key in best[:_LEADS])

    def parts(self, endpoint: int) -> list[tuple[int, str]]:
        """Return those of the four parts that the endpoint has, each with its relation."""
        handlers = self._handlers(endpoint)
        steps = self._steps(handlers)
        templates = (self._best(filter(self._is_template, step)) for step in steps)
        found = {
            "handles": self._best(handlers),
            "model of": self._model(steps),
            "template of": next(filter(None, templates), None),
            "tests": self._test(endpoint, handlers),
        }
        name = self._graph.node(endpoint).name
        return [(key, f"{relation} {name}") for relation, key in found.items() if key]

    def _first_handled(self, choices: Iterable[list[int]]) -> int | None:
        for endpoints in choices:
            if handled := [key for key in endpoints if any(map(self._is_source, self._handlers(key)))]:
                return self._best(handled)
        return None

    def _endpoints_of(self, key: int, is_best: bool) -> list[int]:
        graph = self._graph
        if graph.node(key).kind == "api_endpoint":
            return [key]
        if direct := self._served_by([key]):
            return direct
        if self._is_test(key):
            return [edge.target for edge in graph.outgoing(key, "consumes") if runs_the_handler(graph, edge)]
        if graph.node(key).kind in TYPE_KINDS and (own := self._served_by(self._targets(key, "contains"))):
            return own
        if is_best or self._is_template(key):
            callers = dict.fromkeys(edge.source for edge in graph.incoming(key, "calls"))
            handlers = [caller for caller in islice(callers, _MAX_REACHED) if self._served_by([caller])]
            return self._served_by(handlers) if len(handlers) <= _MAX_SHARED else []
        return []

    def _served_by(self, handlers: Iterable[int]) -> list[int]:
        callers = (edge.source for handler in handlers for edge in self._graph.incoming(handler, "calls"))
        return [key for key in dict.fromkeys(callers) if self._graph.node(key).kind == "api_endpoint"]

    def _handlers(self, endpoint: int) -> list[int]:
        return self._targets(endpoint, "calls")

    def _steps(self, handlers: list[int]) -> list[list[int]]:
        """List what the handlers use, then what that uses, and so on."""
        steps, seen = [handlers], set(handlers)
        for _ in range(_MAX_STEPS):
            used = dict.fromkeys(other for key in steps[-1] for other in self._used_by(key) if other not in seen)
            steps.append(list(islice(filter(self._is_source, used), _MAX_REACHED)))
            seen.update(used)
        return steps

    def _used_by(self, key: int) -> Iterator[int]:
        graph = self._graph
        if self._is_template(key):
            return
        for edge in graph.outgoing(key, "calls", "references", "type_ref"):
            yield edge.target
            yield from self._dispatch.overrides_run_by(edge)
        # A view or a form may name its model and its template in fields, also in those of an inner class.
        for owner in (key, *graph.containers(key)):
            if graph.node(owner).kind in TYPE_KINDS:
                members = self._targets(owner, "contains")
                yield from (member for member in members if graph.node(member).kind != "function")

    def _model(self, steps: list[list[int]]) -> int | None:
        """Prefer a type that is declared as a model to one that only lies among models, then the nearest and best."""
        graph = self._graph
        owners = [[owner for key in step for owner in (key, *graph.containers(key))] for step in steps]
        types = [[key for key in dict.fromkeys(step) if graph.node(key).kind in TYPE_KINDS] for step in owners]
        fits: dict[int, float] = {}
        for distance, step in enumerate(types[1:]):
            for key in step:
                if not (landmarks.BASE_TYPE_NAME.search(graph.node(key).name) and graph.incoming(key, *INHERITANCE)):
                    fits.setdefault(key, self._score(key) * _PER_STEP**distance)
        ranked = sorted(fits, key=lambda key: -fits[key])
        among_models = (key for key in ranked if _MODEL_FILE.search(graph.node(key).path or ""))
        return next(chain(filter(self._is_declared_model, ranked), among_models), None)

    def _is_declared_model(self, key: int) -> bool:
        graph, node = self._graph, self._graph.node(key)
        bases = reachable(key, lambda type_: (edge.target for edge in graph.outgoing(type_, *INHERITANCE)))
        if any(landmarks.BASES["models"].fullmatch(graph.node(base).fqn) for base in bases):
            return True
        text = "\n".join(graph.lines(node.path or "")[graph.first_line(key) - 1 : node.end_line])
        patterns = (marker.pattern for marker in landmarks.DECLARATIONS["models"] if marker.word in text)
        # A declaration with a name is about that other type.
        return any(not found.groupdict() for pattern in patterns for found in re.finditer(pattern, text, re.MULTILINE))

    def _test(self, endpoint: int, handlers: list[int]) -> int | None:
        """Prefer a test that makes the request, then one whose helper does, then one that calls the handler."""
        graph = self._graph
        requests = [edge.source for edge in graph.incoming(endpoint, "consumes")]
        helpers = [key for key in dict.fromkeys(requests) if self._is_test(key)]
        callers = (
            [edge.source for key in keys for edge in graph.incoming(key, "calls")] for keys in (helpers, handlers)
        )
        is_case = Suites(graph).is_test
        cases = (list(filter(is_case, keys)) for keys in (helpers, *callers))
        return self._best(next(filter(None, cases), helpers))

    def _best(self, keys: Iterable[int]) -> int | None:
        return max(keys, key=self._score, default=None)

    def _targets(self, key: int, kind: str) -> list[int]:
        targets = dict.fromkeys(edge.target for edge in self._graph.outgoing(key, kind))
        return [target for target in targets if self._graph.node(target).path]

    def _is_source(self, key: int) -> bool:
        node = self._graph.node(key)
        return bool(node.path) and file_category(node.path) == FileCategory.SOURCE and node.kind != "api_endpoint"

    def _is_test(self, key: int) -> bool:
        node = self._graph.node(key)
        return bool(node.attrs.get("is_test")) or is_test(node.path or "")

    def _is_template(self, key: int) -> bool:
        node = self._graph.node(key)
        return node.kind in ("module", "text") and is_template(node.path or "")


def _urls(task: str) -> Iterator[str]:
    """Yield each URL or path in a text, after its method if it has one."""
    for before, word in pairwise(["", *(word.strip("`\"'(),;:.?!") for word in task.split())]):
        if word.startswith(("/", "http://", "https://")) and word != "/":
            yield f"{before} {word}" if before in ("GET", "POST", "PUT", "PATCH", "DELETE") else word
