"""Where a template's name leads, and who renders a template. A template is a `Module`."""

from __future__ import annotations

from collections.abc import Iterator

from kengraph.code.languages.ruby.semantics import RubySemantics
from kengraph.code.resolve.framework_queries import published_tuples
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import UNKNOWN, Atom, Instance, Module, Value, class_of, mapped, union
from kengraph.code.resolve.workspace import Unit
from kengraph.frameworks.rails.inflections import folded, singulars, template_name, template_stem, view_folder
from kengraph.frameworks.rails.records import items_in
from kengraph.model import paths
from kengraph.model.walking import reachable


def path_of(atom: Atom) -> str:
    """The file of a template, or of a class."""
    own = class_of(atom)
    return atom.path if type(atom) is Module else own.unit.path if own else ""


def in_same_application(found: Value, path: str) -> Value:
    """A repository may hold several applications. If the file's own has none of these, one may be an engine's."""
    root = f"/{path}".rpartition("/app/")[0]
    return found.keeping(a for a in found.options if f"/{path_of(a)}".rpartition("/app/")[0] == root) or found


class Templates:
    def __init__(self, ruby: RubySemantics) -> None:
        self.memo = ruby.memo
        self._ruby = ruby
        self._resolver = ruby.resolver
        self._constants = ruby.constants

    @memoised(UNKNOWN)
    def named(self, renderer: Atom, name: str, is_partial: bool) -> Value:
        """The template in each of its formats. One that another template renders is in that template's format."""
        folder, slash, file = name.rpartition("/")
        file = ("_" if is_partial else "") + file.partition(".")[0]
        if not slash and (includers := self._ruby.includers.of(renderer)):
            found = [self.named(includer, name, is_partial) for includer in includers]
            return union([each for each in found if each.is_known] or [UNKNOWN], True)
        for prefix in [folded(folder.lstrip("/"))] if slash else self._folders(renderer):
            if (formats := self._resolver.published(f"template {paths.join(prefix, file)}")).options:
                path = path_of(renderer)
                formats = in_same_application(formats, path)
                return formats.keeping(a for a in formats.options if _format(path_of(a)) == _format(path)) or formats
        return UNKNOWN

    def _folders(self, renderer: Atom) -> Iterator[str]:
        """A name with no folder is looked for in the folder of the controller, and then in those of its ancestors."""
        controllers = [renderer]
        if type(renderer) is Module:
            yield paths.parent(template_name(renderer.path))
            controllers = self._controllers_by_folder(renderer)
        for controller in controllers:
            yield from map(view_folder, self._constants.ancestors(self._constants.class_name_of(controller) or ""))
        if type(renderer) is Module:
            yield "application"

    def partial_of(self, records: Atom, renderer: Atom) -> Value:
        """`render @items` renders `items/_item`."""

        def of_record(record: Atom) -> Value:
            own = class_of(record) if type(record) is Instance else None
            file = f"_{paths.without_suffix(paths.base_name(own.unit.path))}.html.erb" if own else ""
            listed = self._resolver.workspace.files_named(file) if file else []
            name = folded(self._constants.class_name_of(record) or "")
            fitting = [template_name(path) for path in listed if name in singulars(paths.parent(template_name(path)))]
            return self.named(renderer, fitting[0], False) if fitting else UNKNOWN

        items = items_in(records)
        return mapped(items, of_record) if items else of_record(records)

    def passed(self, template: Module, key: str) -> list[tuple[Unit, int]]:
        """The expressions published under a key by the calls that render this template."""
        return [
            (unit, given)
            for unit, (rendered, given) in published_tuples(self._resolver, key)
            if template in self._resolver.evaluate(unit, rendered).options
        ]

    @memoised(())
    def controllers(self, template: Module) -> tuple[Atom, ...]:
        """The controllers and mailers that render it, directly or through other templates."""
        found: list[Atom] = reachable(template, self._renderers)
        return tuple(atom for atom in found if type(atom) is not Module)

    @memoised(())
    def _renderers(self, template: Atom) -> tuple[Atom, ...]:
        if type(template) is not Module:
            return ()
        calls = self.passed(template, f"renders {template_stem(template.path)}")
        values = [self._resolver.evaluate(unit, renderer) for unit, renderer in calls]
        found: list[Atom] = [atom for value in values for atom in value.of_kind(Module)]
        found += [Instance(own) for value in values for own in map(class_of, value.options) if own]
        action, by_folder = paths.base_name(template_name(template.path)), self._controllers_by_folder(template)
        by_default = [each for each in by_folder if not found or self._ruby.declared_method(each, action)]
        return tuple(dict.fromkeys([*found, *by_default]))

    def _controllers_by_folder(self, template: Module) -> list[Atom]:
        """`layouts/items` belongs to the same controller as `items/show`."""
        name = template_name(template.path)
        folder = folded(name.removeprefix("layouts/")) if name.startswith("layouts/") else paths.parent(name)
        candidates = in_same_application(
            self._resolver.published(f"controller {paths.base_name(folder)}"), template.path
        )
        return [each for each in candidates.options if view_folder(self._constants.class_name_of(each) or "") == folder]


def _format(path: str) -> str:
    """`html` in `show.html.erb` and in `show.en.html+phone.erb`."""
    return path.removesuffix(".erb").rpartition(".")[2].partition("+")[0]
