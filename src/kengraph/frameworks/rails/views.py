"""The names that a template or a helper can use: locals, helpers, and the controller's instance variables."""

from __future__ import annotations

from kengraph.code.languages.ruby.semantics import RubySemantics
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import NOTHING, Atom, Closure, Module, Value, Variable, class_of, one, union
from kengraph.frameworks.rails.inflections import class_name, folded, singulars, template_name, template_stem
from kengraph.frameworks.rails.records import Records
from kengraph.frameworks.rails.templates import Templates, in_same_application, path_of
from kengraph.model import paths


class Views:
    def __init__(self, ruby: RubySemantics, templates: Templates, records: Records) -> None:
        self.memo = ruby.memo
        self._ruby = ruby
        self._resolver = ruby.resolver
        self._templates = templates
        self._records = records

    def name_in_template(self, template: Module, name: str) -> Value | None:
        if name.startswith("@"):
            return self._instance_variable(template, name)
        if self._templates.passed(template, _local_key(template, name)):
            return one(Closure(self._local(template, name)))
        if (record := self._own_record(template, name)) is not None:
            return one(Closure(record))
        return self.helper(template, name)

    def _instance_variable(self, template: Module, name: str) -> Value | None:
        fields = [self._ruby.field(controller, name) for controller in self._templates.controllers(template)]
        variables = {variable.declaration: variable for found in fields for variable in found.of_kind(Variable)}
        return Value(tuple(variables.values()), True) if variables else None

    @memoised(NOTHING)
    def _local(self, template: Module, name: str) -> Value:
        passed = self._templates.passed(template, _local_key(template, name))
        values = [self._resolver.evaluate(unit, value) for unit, value in passed]
        return union([*values, self._own_record(template, name) or NOTHING], True)

    def _own_record(self, template: Module, name: str) -> Value | None:
        """`items/_item` is the partial of the model `Item`, whose record Rails passes as `item`."""
        folder, _, file = template_name(template.path).rpartition("/")
        if file != f"_{name}" or folded(name) not in singulars(paths.base_name(folder)):
            return None
        record = self._records.model([class_name(paths.join(paths.parent(folder), name))], NOTHING)
        return record.marked() if record.is_known else None

    def helper(self, view: Atom, name: str) -> Value | None:
        """Every view has the methods of all the modules in `app/helpers`, and those that its controller shares."""
        owners = self._sharing(view, name) or [
            owner
            for key in (f"helper {name}", "helper-mixins")
            for owner in in_same_application(self._resolver.published(key), path_of(view)).options
            if self._is_helper_module(owner, key)
        ]
        methods = (self._ruby.declared_method(owner, name) for owner in owners)
        found = tuple({atom: None for method in methods if method for atom in method.options})
        return Value(found, len(found) > 1) if found else None

    def _is_helper_module(self, owner: Atom, key: str) -> bool:
        """A helper's file may also hold classes, and modules that no view includes."""
        own = class_of(owner)
        return own is not None and own.kind == "trait" and (key == "helper-mixins" or own.name.endswith("Helper"))

    def _sharing(self, view: Atom, name: str) -> list[Atom]:
        """The controllers that share a method through `helper_method`."""
        declaring = in_same_application(self._resolver.published(f"helper-method {name}"), path_of(view)).options
        controllers = self._templates.controllers(view) if declaring and type(view) is Module else ()
        if not controllers:
            return list(declaring)
        constants = self._ruby.constants
        ancestors = {
            each for found in controllers for each in constants.ancestors(constants.class_name_of(found) or "")
        }
        inherited = [owner for owner in declaring if constants.class_name_of(owner) in ancestors]
        if len(controllers) == 1 and inherited:
            return list(controllers)  # it may override the method
        return inherited


def _local_key(template: Module, name: str) -> str:
    return f"local {template_stem(template.path)} {name}"
