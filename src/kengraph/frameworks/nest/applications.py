"""Which application a controller belongs to, and what its modules and its set-up code add to every route."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from kengraph.code.languages.typescript.web.options import flattened, option, option_texts, origins
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.workspace import Declaration
from kengraph.frameworks.nest.decorators import PACKAGE, calls_of, classes_in, decorated_classes
from kengraph.model import paths
from kengraph.model.urls import with_one_slash

_APPLICATION = r"@nestjs/.*\.(INestApplication|Nest(Express|Fastify)Application|NestApplication)"


class Application(NamedTuple):
    """One is known by the file that creates it. That is empty if the project has none, as in a library."""

    file: str
    service: str


@memoised({})
def _reached(tracer: Tracer) -> dict[Application, set[Declaration]]:
    """Each application's modules and controllers."""
    modules, found = decorated_classes(tracer, "nest module"), dict[Application, set[Declaration]]()
    for call in calls_of(tracer, [entry.operands[0] for entry in tracer.published("nest application")], r".*create"):
        if not paths.is_test(file := call.unit.path):
            seen = found.setdefault(Application(file, tracer.service_of(file)), set())
            pending = [own for root in call.arguments[:1] for own in classes_in(tracer, root)]
            while pending:
                if (own := pending.pop()) not in seen:
                    seen.add(own)
                    pending += _listed(tracer, modules.get(own, []))
    return found


def _listed(tracer: Tracer, decorators: list[Spot], only_controllers: bool = False) -> list[Declaration]:
    """The arguments of `Module`, as the rules give them, are its imports and its controllers."""
    first = 1 if only_controllers else 0
    items = [item for call in calls_of(tracer, decorators, "Module") for item in flattened(call.arguments[first:])]
    return [own for item in items for own in classes_in(tracer, item)]


@memoised(())
def applications_of(tracer: Tracer, file: str) -> tuple[Application, ...]:
    """Those that import a class of this file, or else the nearest in its service. A test's classes have none."""
    service = tracer.service_of(file)
    if paths.is_test(file):
        return (Application(file, service),)
    found = [each for each in _reached(tracer) if each.file == file]
    found = found or [each for each in _reached(tracer) if file in _files_of(tracer, each)]
    return tuple(found or applications_around(tracer, file) or [Application("", service)])


def applications_around(tracer: Tracer, file: str) -> list[Application]:
    service = tracer.service_of(file)
    return paths.nearest(file, [(each.file, each) for each in _reached(tracer) if each.service == service])


@memoised(frozenset())
def _files_of(tracer: Tracer, application: Application) -> frozenset[str]:
    return frozenset(own.unit.path for own in _reached(tracer)[application])


@memoised(())
def entries_of(tracer: Tracer, application: Application, key: str) -> tuple[Spot, ...]:
    return tuple(entry for entry in tracer.published(key) if application in applications_of(tracer, entry.unit.path))


@memoised(())
def settings(tracer: Tracer, application: Application, *methods: str) -> tuple[Spot, ...]:
    """The calls of some methods of the application."""
    calls = (entry.operands[0] for entry in entries_of(tracer, application, "nest setting"))
    called = ((call, *call.method_called) for call in calls if call.method_called)
    return tuple(call for call, owner, method in called if method in methods and _is_application(tracer, owner))


def _is_application(tracer: Tracer, spot: Spot) -> bool:
    is_created = calls_of(tracer, origins(tracer, spot), r"NestFactory\.create")
    return bool(is_created) or tracer.is_named(spot, _APPLICATION)


def global_enhancers(tracer: Tracer, application: Application) -> list[Spot]:
    methods = ("useGlobalGuards", "useGlobalInterceptors", "useGlobalPipes", "useGlobalFilters")
    found = flattened([given for call in settings(tracer, application, *methods) for given in call.arguments])
    for token, provider in (entry.operands for entry in entries_of(tracer, application, "nest provider")):
        if tracer.is_named(token, PACKAGE + r"APP_\w+"):
            found += option(tracer, provider, "useClass", "useExisting", "useValue")
    return found


@memoised({})
def module_paths(tracer: Tracer, application: Application) -> dict[Declaration, str]:
    """The path that `RouterModule` gives each controller. A table may be inside another, so the longest counts."""
    calls = [entry.operands[0] for entry in entries_of(tracer, application, "nest module paths")]
    tables = [table for call in calls_of(tracer, calls, r"RouterModule\.\w+") for table in call.arguments]
    if tables:
        tables += [entry.operands[0] for entry in entries_of(tracer, application, "nest module table")]
    modules = decorated_classes(tracer, "nest module")
    placed = sorted(_in_table(tracer, flattened(tables), ""), key=lambda each: len(each[1]))
    return {
        own: path for module, path in placed for own in _listed(tracer, modules.get(module, []), only_controllers=True)
    }


def _in_table(tracer: Tracer, rows: list[Spot], prefix: str) -> Iterator[tuple[Declaration, str]]:
    for row in rows:
        path = with_one_slash(prefix, next(iter(option_texts(tracer, row, "path")), ""))
        yield from ((own, path) for each in option(tracer, row, "module") or [row] for own in classes_in(tracer, each))
        yield from _in_table(tracer, option(tracer, row, "children") if row.items else [], path)
