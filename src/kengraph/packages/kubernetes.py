"""The services and settings of Kubernetes manifests, and the folders that Skaffold builds their images from."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from yaml.nodes import Node, ScalarNode

from kengraph.model import paths
from kengraph.model.graph import fileless_id
from kengraph.packages.statements import THE_FILE, Place, Statement
from kengraph.sources.reduced.kubernetes import entries, parts_of, settings_in, text_under, under

_TEMPLATE = ("spec", "template")
_PODS = {  # where each kind of workload describes its pods
    **dict.fromkeys(("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController"), _TEMPLATE),
    "Job": _TEMPLATE,
    "CronJob": ("spec", "jobTemplate", *_TEMPLATE),
    "Pod": (),
}
_NAME = re.compile(r"[\w.-]{1,253}", re.ASCII)
_TAG = re.compile(r"(:[^/@]*)?(@.*)?$")


class _Resource(NamedTuple):
    path: str
    lines_before: int
    node: Node

    @property
    def kind(self) -> str:
        return text_under(self.node, "kind")

    @property
    def name(self) -> str:
        """Empty if only a template's values can tell."""
        return _name_under(self.node, "metadata", "name")

    @property
    def pods(self) -> list[Node]:
        return under(self.node, *_PODS[self.kind]) if self.kind in _PODS else []

    @property
    def containers(self) -> list[Node]:
        return [c for pod in self.pods for key in ("initContainers", "containers") for c in under(pod, "spec", key)]

    def place(self, node: Node) -> Place:
        return Place(self.lines_before + node.start_mark.line + 1, node.start_mark.column + 1)

    def may_share_namespace(self, other: _Resource) -> bool:
        return len({_name_under(each.node, "metadata", "namespace") for each in (self, other)} - {""}) < 2


class Cluster:
    def __init__(self, texts: Mapping[str, str]) -> None:
        self.errors: dict[str, int] = {}  # the first line that cannot be read, by file
        self._resources = [resource for path, text in texts.items() for resource in self._read(path, text)]
        self._named: dict[tuple[str, str], list[_Resource]] = defaultdict(list)
        self._labelled: dict[tuple[str, str], list[_Resource]] = defaultdict(list)
        for each in self._resources:
            self._named[each.kind, each.name].append(each)
            for label in _labels(each) if each.name else ():
                self._labelled[label].append(each)

    def _read(self, path: str, text: str) -> Iterator[_Resource]:
        for part in parts_of(text):
            if part.error_line:
                self.errors.setdefault(path, part.lines_before + part.error_line)
            for root in part.document.roots if part.document else ():
                listed = under(root, "items") if text_under(root, "kind").endswith("List") else [root]
                yield from (_Resource(path, part.lines_before, node) for node in listed)

    def statements(self) -> Iterator[tuple[str, Statement]]:
        """Each with the path of its file."""
        return ((each.path, statement) for each in self._resources for statement in self._stated_by(each))

    def builds(self) -> Iterator[tuple[str, str]]:
        """Each workload and Service whose image Skaffold builds, with the folder that it is built from."""
        folders = defaultdict(set)
        for config in (each for each in self._resources if text_under(each.node, "apiVersion").startswith("skaffold/")):
            for artifact in under(config.node, "build", "artifacts"):
                folder = paths.within(paths.parent(config.path), text_under(artifact, "context"))
                folders[text_under(artifact, "image")].add(folder)
        for each in self._resources if folders else ():
            for workload in [each, *self._selected_by(each)] if each.name else ():
                images = (text_under(c, "image") for pod in workload.pods for c in under(pod, "spec", "containers"))
                yield from ((each.name, folder) for image in images for folder in folders[_TAG.sub("", image, 1)])

    def _stated_by(self, resource: _Resource) -> Iterator[Statement]:
        for key, _ in settings_in(resource.node):
            yield from _sets(THE_FILE, key.value, resource.place(key))
        own = THE_FILE
        if resource.name and (resource.kind in _PODS or resource.kind == "Service"):
            own = fileless_id("service", resource.name)
            place = resource.place(under(resource.node, "metadata", "name")[0])
            yield Statement(THE_FILE, "contains", own, place)
            for name in sorted({workload.name for workload in self._selected_by(resource)} - {resource.name}):
                yield Statement(own, "depends_on", fileless_id("service", name), place)
        for container in resource.containers:
            for variable in under(container, "env"):
                yield from _sets(own, text_under(variable, "name"), resource.place(variable))
            for source in under(container, "envFrom"):
                for name in self._keys_from(resource, source):
                    yield from _sets(own, text_under(source, "prefix") + name, resource.place(source))

    def _keys_from(self, user: _Resource, source: Node) -> Iterator[str]:
        for kind, reference in (("ConfigMap", "configMapRef"), ("Secret", "secretRef")):
            if name := _name_under(source, reference, "name"):
                holders = _nearest(user, self._named[kind, name])
                yield from (key.value for each in holders for key, _ in settings_in(each.node) if _is_name(key.value))

    def _selected_by(self, service: _Resource) -> list[_Resource]:
        selector = _pairs(under(service.node, "spec", "selector")) if service.kind == "Service" else []
        if not selector or not all(_is_name(value) for _, value in selector):
            return []
        return _nearest(service, [each for each in self._labelled[selector[0]] if set(selector) <= set(_labels(each))])


def _sets(source: str, name: object, place: Place) -> Iterator[Statement]:
    if _is_name(name):
        yield Statement(source, "configures", fileless_id("config_key", str(name)), place)


def _nearest(user: _Resource, candidates: list[_Resource]) -> list[_Resource]:
    visible = [each for each in candidates if user.may_share_namespace(each)]
    in_same_file = [each for each in visible if each.path == user.path]
    return in_same_file or paths.nearest(user.path, ((each.path, each) for each in visible))


def _labels(workload: _Resource) -> list[tuple[str, str]]:
    return _pairs([labels for pod in workload.pods for labels in under(pod, "metadata", "labels")])


def _pairs(mappings: list[Node]) -> list[tuple[str, str]]:
    listed = (entry for mapping in mappings for entry in entries(mapping))
    return [(k.value, v.value if isinstance(v, ScalarNode) else "") for k, v in listed if isinstance(k, ScalarNode)]


def _name_under(node: Node, *keys: str) -> str:
    return name if _is_name(name := text_under(node, *keys)) else ""


def _is_name(text: object) -> bool:
    return isinstance(text, str) and _NAME.fullmatch(text) is not None
