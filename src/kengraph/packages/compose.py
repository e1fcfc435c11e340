"""Follow what Compose files take from other files: `include`, `extends` and `env_file`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cache

from kengraph.model import paths
from kengraph.model.graph import fileless_id
from kengraph.packages.deployment import place_of, read_compose_file
from kengraph.packages.statements import THE_FILE, Statement
from kengraph.sources.reduced import env_files
from kengraph.sources.reduced.compose_files import Document, InvalidComposeError, Name, Service
from kengraph.sources.reduced.kubernetes import parseable

_MAX_EXTENDS = 20  # in one chain


class ComposeProject:
    def __init__(self, files: Iterable[str], text_of: Callable[[str], str | None]) -> None:
        """`files` are those named like Compose files. What they include is one too, whatever its name."""
        self._text_of = text_of
        self._read = cache(self._parse)
        self.files = [path for path in files if self._read(path)]
        for path in self.files:
            included = (_beside(path, name) for name in self._includes(path))
            self.files += [other for other in dict.fromkeys(included) if other not in self.files and self._read(other)]

    def _parse(self, path: str) -> tuple[dict[str, Service], list[Name]] | None:
        text = self._text_of(path) if path.endswith((".yml", ".yaml")) else None
        if text is None:
            return None
        try:
            document = Document(parseable(text))
            return {service.name.text: service for service in document.services()}, document.includes()
        except InvalidComposeError:
            return None

    def _services(self, path: str) -> dict[str, Service]:
        return found[0] if (found := self._read(path)) else {}

    def _includes(self, path: str) -> list[Name]:
        return found[1] if (found := self._read(path)) else []

    def statements(self, path: str) -> Iterator[Statement]:
        yield from read_compose_file(parseable(self._text_of(path) or ""))
        for service in self._services(path).values():
            own = fileless_id("service", service.name.text)
            for file, each in self._lineage(path, service):
                inherited_at = service.extends.node if service.extends and each is not service else None
                stated = [
                    ("configures", "config_key", key, name) for name in each.env_files for key in self._keys(file, name)
                ]
                if inherited_at:
                    stated += [("configures", "config_key", name.text, name) for name in each.sets]
                    stated += [("depends_on", "service", name.text, name) for name in each.needs]
                for edge, kind, target, name in stated:
                    yield Statement(own, edge, fileless_id(kind, target), place_of(inherited_at or name.node))

    def imports(self, path: str) -> Iterator[Statement]:
        """The target of each is a path."""
        named = [name for each in self._services(path).values() for name in (each.extends_file, *each.env_files)]
        for name in filter(None, (*self._includes(path), *named)):
            if (other := _beside(path, name)) != path and self._text_of(other) is not None:
                yield Statement(THE_FILE, "imports", other, place_of(name.node))

    def builds(self) -> Iterator[tuple[str, str]]:
        """Each service that is built from the project, with the folder of its Dockerfile or else its context."""
        for path in self.files:
            for name, service in self._services(path).items():
                yield from ((name, folder) for folder in self._build_folders(path, service))

    def _build_folders(self, path: str, service: Service) -> Iterator[str]:
        for file, each in self._lineage(path, service):
            if each.context:
                context = _beside(file, each.context)
                if context or not each.has_dockerfile:
                    yield context
                if each.dockerfile:
                    yield paths.parent(paths.within(context, each.dockerfile.text))
                return

    def _lineage(self, path: str, service: Service) -> list[tuple[str, Service]]:
        """A service and those that it extends, each with its file."""
        found = [(path, service)]
        for file, each in found:
            other = _beside(file, each.extends_file) if each.extends_file else file
            base = self._services(other).get(each.extends.text) if each.extends else None
            if base and (other, base) not in found and len(found) < _MAX_EXTENDS:
                found.append((other, base))
        return found

    def _keys(self, path: str, env_file: Name) -> list[str]:
        return [name for _, _, name in env_files.names_in(self._text_of(_beside(path, env_file)) or "")]


def _beside(path: str, relative: Name) -> str:
    return paths.within(paths.parent(path), relative.text)
