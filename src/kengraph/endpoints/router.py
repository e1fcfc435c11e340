"""Choose among the routes of one service, as its framework would."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property
from posixpath import commonpath
from typing import NamedTuple

from kengraph.endpoints.shapes import HOLE, Shape, first_segment, is_catch_all
from kengraph.model import paths
from kengraph.model.endpoints import ANY_METHOD, FOR_TESTS_IN, UNKNOWN_TEXT, Served, Slot

_MAX_PREFIX_SEGMENTS = 3


class _Entry(NamedTuple):
    served: Served
    shape: Shape
    folder: str | None  # set if only the tests in that folder have the route at this shape

    def is_open_to(self, file: str) -> bool:
        return self.folder is None or (self.folder == paths.parent(file) and paths.is_test(file))


class Router:
    def __init__(self, routes: Iterable[Served], self_contained: Collection[str] = ()) -> None:
        """The routes of a `self_contained` test file serve only that file's requests."""
        self._self_contained = self_contained
        self._by_segment: dict[str | None, list[_Entry]] = defaultdict(list)
        self._by_name: dict[str, list[Served]] = defaultdict(list)
        self._namespaces: dict[str, set[str]] = defaultdict(set)  # of the names of each file's routes
        self._by_path: dict[str, list[Served]] = defaultdict(list)
        self._fitting = cache(self._find_fitting)
        self.serves_an_application = False
        for served in _without_lone_catch_alls(list(routes)):
            self.serves_an_application |= not paths.is_test(served.file)
            self._by_path[served.route.path].append(served)
            for name in served.route.names.splitlines():
                self._by_name[name].append(served)
                self._namespaces[served.file].add(name.rpartition(".")[0])
            for entry in _entries(served):
                self._by_segment[entry.shape.first_segment].append(entry)

    @cached_property
    def prefixes(self) -> list[str]:
        """The paths that a client's unknown base URL may end in, shortest first."""
        found = {""}
        for entry in (entry for entries in self._by_segment.values() for entry in entries if entry.folder is None):
            segments = entry.shape.text.split("/")[:-1][: _MAX_PREFIX_SEGMENTS + 1]
            found.update("/".join(segments[:count]) for count in range(2, len(segments) + 1))
        return sorted((prefix for prefix in found if "{" not in prefix), key=lambda prefix: (len(prefix), prefix))

    def named(self, name: str, method: str, file: str) -> list[Served]:
        """A name stands for a URL, so another method goes to whichever route has the same path."""
        full_name = self._completed(name, file) if name.startswith(".") else name
        named = self._visible(self._by_name.get(full_name, ()), file)
        alike = (each for served in named for each in self._by_path[served.route.path])
        return _for_method(named, method) or _for_method(self._visible(dict.fromkeys(alike), file), method)

    def _completed(self, relative: str, file: str) -> str:
        """`.name` is in the namespace of the file's own routes, or else in the one nearest to the file that has it."""
        ranked = []
        for name, routes in self._by_name.items():
            if f".{name}".endswith(relative):
                namespace = name.rpartition(".")[0]
                is_own = namespace in self._namespaces.get(file, ())
                shared = max(len(commonpath([file, served.file])) for served in routes)
                ranked.append(((is_own, shared, f"/{namespace}/" in file), name))
        highest = max((rank for rank, _ in ranked), default=None)
        best = [name for rank, name in ranked if rank == highest]
        return best[0] if len(best) == 1 else ""

    def serving(self, path: str, method: str, file: str, needs_words: bool = False) -> list[Served]:
        """The routes for a request from a file. There are several only if its method is unknown, or in a tie.

        With `needs_words`, a route that is all parameters does not count, since it says nothing about the service.
        """
        found = self._serving(path, method, file, needs_words)
        completions = () if found else self._completions(path)
        return found or [each for other in completions for each in self._serving(other, method, file, needs_words)]

    def _completions(self, path: str) -> list[str]:
        """In `/api/v{?}/items` the unknown text may end a literal segment, such as `v1`."""
        before, found, after = path.partition(HOLE + "/")
        if not found or before.endswith("/") or HOLE in before:
            return []
        shapes = (entry.shape.text for entries in self._by_segment.values() for entry in entries)
        endings = {shape[len(before) :].partition("/")[0] for shape in shapes if shape.startswith(before)}
        return [f"{before}{ending}/{after}" for ending in sorted(endings) if "{" not in ending]

    def _serving(self, path: str, method: str, file: str, needs_words: bool) -> list[Served]:
        found = []
        for spelling in _spellings(path):
            fitting = [each for each in self._fitting(spelling) if each.shape.has_words or not needs_words]
            fitting = [each for each in fitting if _allows(each.served, method) and each.is_open_to(file)]
            visible = self._visible((each.served for each in fitting), file)
            if chosen := _chosen([each for each in fitting if each.served in visible]):
                found.append(chosen)
        # Unknown text at the end is more likely a query than what a catch-all takes.
        chosen = min(found, key=lambda entries: entries[0].shape.is_open_ended and HOLE in path, default=[])
        return _for_method([each.served for each in chosen], method)

    def _find_fitting(self, path: str) -> list[_Entry]:
        segments = dict.fromkeys((first_segment(path), first_segment(path).lower(), None))
        entries = (entry for segment in segments for entry in self._by_segment.get(segment, ()))
        return [each for each in entries if (each.shape.has_words or HOLE not in path) and each.shape.fits(path)]

    def _visible(self, routes: Iterable[Served], file: str) -> list[Served]:
        """A test's own routes hide those of its folder's tests, which hide the application's."""
        ranked = [(rank, served) for served in routes if (rank := self._nearness(served.file, file)) is not None]
        nearest = max((rank for rank, _ in ranked), default=0)
        return [served for rank, served in ranked if rank == nearest]

    def _nearness(self, declaring: str, requesting: str) -> int | None:
        if not paths.is_test(declaring):
            return 0
        if declaring == requesting:
            return len(declaring)
        if declaring in self._self_contained or not paths.is_test(requesting):
            return None
        folder = paths.parent(declaring)
        return len(folder) + 1 if folder in paths.ancestors(requesting) else -1


def _entries(served: Served) -> Iterator[_Entry]:
    """A shape of which nothing is known would fit every request, so it is left out."""
    for line in served.route.shapes.split("\n"):
        text, is_for_tests, folder = line.partition(FOR_TESTS_IN)
        shape = Shape(text)
        if shape.has_words or UNKNOWN_TEXT not in shape.text:
            yield _Entry(served, shape, folder if is_for_tests else None)


def _without_lone_catch_alls(routes: list[Served]) -> Iterator[Served]:
    """Where order decides, a catch-all with a file to itself may come after routes that we cannot see, or be unused."""
    with_others = {served.file for served in routes if not is_catch_all(served.route.shapes)}
    for served in routes:
        is_lone = served.route.is_ordered and served.file not in with_others and not paths.is_test(served.file)
        yield _with_unknown_wildcard(served) if is_lone else served


def _with_unknown_wildcard(served: Served) -> Served:
    """Only the root fits it then, if the wildcard is optional."""
    return served._replace(route=served.route._replace(shapes=served.route.shapes.replace(Slot.REST, UNKNOWN_TEXT)))


def _spellings(path: str) -> Iterator[str]:
    """Unknown text at the end may be a query, and routers ignore or correct a last slash."""
    stems = [path, path[:-1]] if path.endswith(HOLE) and not path.endswith("/" + HOLE) else [path]
    yield from stems
    yield from (stem[:-1] if stem.endswith("/") else stem + "/" for stem in stems if stem != "/")


def _allows(served: Served, method: str) -> bool:
    own = served.route.method
    return not method or own in (method, ANY_METHOD) or (method, own) == ("HEAD", "GET")


def _for_method(routes: list[Served], method: str) -> list[Served]:
    allowed = [served for served in routes if _allows(served, method)]
    return [served for served in allowed if served.route.method == method] or allowed


def _chosen(fitting: list[_Entry]) -> list[_Entry]:
    if not fitting:
        return []
    best = min(fitting, key=lambda each: (each.shape.looseness, each.served.file, each.served.route.line))
    if best.served.route.is_ordered:  # the order is known only within a file. A catch-all may pass the request on.
        rivals = (each for each in fitting if each.served.file == best.served.file and not each.shape.is_open_ended)
        best = min((each for each in rivals if each.served.route.is_ordered), key=_turn, default=best)
    tied = [each for each in fitting if each.shape.text == best.shape.text]
    # An optional wildcard, as in `/files/*`, leaves `/files` to a route of the same method that spells just that.
    spelled = {each.served.route.method for each in tied if not _has_wildcard(each)}
    return [
        each for each in tied if not _has_wildcard(each) or spelled.isdisjoint((each.served.route.method, ANY_METHOD))
    ]


def _has_wildcard(entry: _Entry) -> bool:
    return Slot.REST in entry.served.route.shapes


def _turn(entry: _Entry) -> tuple[int, int, tuple[int, ...]]:
    """One statement can declare several routes, and then it puts the most specific first."""
    return entry.served.route.line, entry.served.route.column, entry.shape.looseness
