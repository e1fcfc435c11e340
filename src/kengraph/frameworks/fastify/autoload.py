"""Which files `@fastify/autoload` registers, and under which prefix."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from kengraph.code.facts import Op
from kengraph.code.languages.typescript import CONFIG_SUFFIXES
from kengraph.code.languages.typescript.web.options import option, option_texts
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.workspace import Unit
from kengraph.model import paths
from kengraph.model.urls import with_one_slash

_AUTOLOAD = r"@?fastify[/-]autoload(\.(default|fastifyAutoload))?"
_HOOK_FILES = ("autohooks", "auto-hooks", "auto_hooks", "_hooks", "_autohooks")


class Loaded(NamedTuple):
    instance: Spot
    prefix: str
    hook_files: list[Unit]
    is_for_hooks: bool


@memoised(())
def registrations(tracer: Tracer) -> tuple[Spot, ...]:
    entries = (entry for entry in tracer.published("fastify plugin") if entry.operands[3].op == Op.TEXT)
    return tuple(entry for entry in entries if tracer.is_named(entry.operands[1], _AUTOLOAD))


def loading(tracer: Tracer, file: str) -> Iterator[Loaded]:
    for instance, _, options, root in (entry.operands for entry in registrations(tracer)):
        if not file.startswith(f"{root.text}/"):
            continue
        folder, name = paths.parent(file), paths.base_name(paths.without_suffix(file))
        hook_folders = [folder] if _is_set(tracer, options, "autoHooks") else []
        if hook_folders and _is_set(tracer, options, "cascadeHooks"):
            hook_folders = paths.folders_between(root.text, file)[::-1]
        is_for_hooks = bool(hook_folders) and name in _HOOK_FILES
        if is_for_hooks or name == "index" or not _files(tracer, folder, "index"):  # an index hides its siblings
            hook_files = [unit for each in hook_folders for unit in _files(tracer, each, *_HOOK_FILES)]
            yield Loaded(instance, _prefix(tracer, options, file, folder[len(root.text) :]), hook_files, is_for_hooks)


def _is_set(tracer: Tracer, options: Spot, key: str) -> bool:
    return "true" in option_texts(tracer, options, key)


def _files(tracer: Tracer, folder: str, *names: str) -> list[Unit]:
    candidates = (paths.join(folder, f"{name}.{suffix}") for name in names for suffix in CONFIG_SUFFIXES)
    return list(filter(None, map(tracer.resolver.workspace.unit, candidates)))


def _prefix(tracer: Tracer, options: Spot, file: str, folders: str) -> str:
    if "false" in option_texts(tracer, options, "dirNameRoutePrefix"):
        folders = ""
    elif _is_set(tracer, options, "routeParams"):
        folders = re.sub(r"__|(?<=/)_", ":", folders)
    stated = (entry.operands[0] for entry in tracer.published("fastify auto prefix") if entry.unit.path == file)
    own = next((text for each in stated for text in tracer.texts(each)), folders)
    common = (text for each in option(tracer, options, "options") for text in option_texts(tracer, each, "prefix"))
    return with_one_slash(next(common, ""), own)
