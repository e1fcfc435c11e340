"""Turn one file's references into edges."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from importlib import import_module

from msgspec import Struct
from msgspec.structs import replace

from kengraph.code.facts import TOP_LEVEL, Op, Reference, ReferenceKind
from kengraph.code.flags import Flag
from kengraph.code.framework import Framework
from kengraph.code.language import Language
from kengraph.code.resolve.addresses import address_of, declaration_named, module_address, project_address
from kengraph.code.resolve.calls import dispatches_on
from kengraph.code.resolve.entities.edges import ENTITY_REFERENCES, FileEntities
from kengraph.code.resolve.entities.remote import RemoteProcedures, declare_procedure, remote_procedures
from kengraph.code.resolve.evaluation import IN_BODY, Evaluation
from kengraph.code.resolve.keywords import fields_named, is_parameter
from kengraph.code.resolve.members import external_name
from kengraph.code.resolve.memo import LimitError
from kengraph.code.resolve.outside import is_plainly_outside, is_standard_import
from kengraph.code.resolve.resolver import Resolver, is_read
from kengraph.code.resolve.values import (
    Atom,
    External,
    Function,
    Instance,
    Module,
    Namespace,
    Type,
    Unknown,
    Value,
    Variable,
    class_of,
)
from kengraph.code.resolve.workspace import Declaration, Unit, Workspace
from kengraph.model import paths
from kengraph.model.dependencies import packed
from kengraph.model.graph import CONTRACT_KINDS, IN_AN_ECOSYSTEM, SCOPE_MARK, fileless_id, in_scope
from kengraph.model.positions import pack_positions
from kengraph.model.rows import Address, EdgeRow, Linked, UnresolvedRow, edge_table

_NEVER_OVERRIDES = (Flag.UNBOUND, Flag.CONSTRUCTOR, Flag.PRIVATE)
_NAMING_REFERENCES = (ReferenceKind.CALLS, ReferenceKind.REFERENCES, ReferenceKind.TYPE_REF, ReferenceKind.EXTENDS)
# Used for every reference or definition. Reading a member from its enum is slow in Python 3.11.
_CALLS = ReferenceKind.CALLS
_DEFINES = ReferenceKind.DEFINES
_EXTENDS = ReferenceKind.EXTENDS
_IMPLIED = ReferenceKind.IMPLIED
_IMPORTS = ReferenceKind.IMPORTS
_KEYWORD = ReferenceKind.KEYWORD
_PROCEDURE = ReferenceKind.PROCEDURE
_SERVES = ReferenceKind.SERVES
_STATED = ReferenceKind.STATED


class _Target(Struct, frozen=True, gc=False):
    address: Address
    kind: str
    inferred: bool
    receiver: Address | None = None


class Linker:
    def __init__(self, workspace: Workspace, frameworks_for: Callable[[Language], Sequence[Framework]]) -> None:
        self._workspace = workspace
        self._frameworks_for = frameworks_for
        self._resolvers: dict[str, Resolver] = {}
        self._remote_procedures = cache(remote_procedures)

    def resolver_for(self, language: Language) -> Resolver:
        if language.package not in self._resolvers:
            semantics = import_module(f"{language.package}.semantics").SEMANTICS
            frameworks = self._frameworks_for(language)
            self._resolvers[language.package] = Resolver(
                self._workspace, language, semantics, frameworks, self.resolver_for
            )
        return self._resolvers[language.package]

    def link(self, path: str, language: Language, references: list[Reference]) -> Linked:
        resolver, unit = self.resolver_for(language), self._workspace.unit(path)
        assert unit is not None
        file, name, fault = _FileLinker(resolver, unit), paths.without_suffix(paths.base_name(path)), None
        # A bug that one manifest or reference triggers must not fail the whole index.
        try:
            resolver.memo.start_reference()
            name = resolver.semantics.module_name(unit)
        except LimitError:
            pass
        except Exception as error:
            fault = repr(error)
        remote = [each for each in self._remote_procedures(resolver) if each.applies_to(unit)]
        for reference in references:
            try:
                resolver.memo.start_reference()
                file.link(reference)
                if remote:
                    file.link_remote(reference, remote)
            except Exception as error:
                fault = fault or f"line {reference.line}: {error!r}"
        edges, outside = edge_table(file.edges), pack_positions(file.outside_names)
        edges = edges._replace(ends=[self._scoped(end, path, language) for end in edges.ends])
        dependencies, groups = self._workspace.memo.take_dependencies()
        calls = file.resolved_calls, file.project_calls
        traffic = file.entities.routes, file.entities.requests
        return Linked(name, edges, file.unresolved, *calls, packed(dependencies), groups, fault, outside, *traffic)

    def _scoped(self, end: Address, path: str, language: Language) -> Address:
        """Keep apart two ecosystems' names, and the endpoints that users' rules state in two services."""
        if end[0] is not None or SCOPE_MARK in end[1]:
            return end
        if end[1].startswith(IN_AN_ECOSYSTEM):
            return None, in_scope(end[1], language.ecosystem.name)
        return (None, in_scope(end[1], self._workspace.service_of(path))) if end[1].startswith("api_endpoint:") else end


class _FileLinker:
    def __init__(self, resolver: Resolver, unit: Unit) -> None:
        self._resolver = resolver
        self._semantics = resolver.semantics
        self._unit = unit
        self._evaluation = Evaluation(resolver, unit, IN_BODY)
        self._cache: dict[object, list[_Target]] = {}
        self.edges: list[EdgeRow] = []
        self.entities = FileEntities(self.edges)
        self.unresolved: list[UnresolvedRow] = []
        self.resolved_calls = 0
        self.project_calls = 0
        self.outside_names: list[tuple[int, int]] = []
        self._keywords: dict[tuple[int, str], tuple[list[_Target], bool]] = {}
        self._not_remote: set[tuple[ReferenceKind, int]] = set()
        self._is_outside = cache(partial(is_plainly_outside, self._evaluation))

    def link(self, reference: Reference) -> None:
        kind, source, line, column = reference.kind, reference.source, reference.line, reference.column
        try:
            if kind is _DEFINES or kind is _IMPORTS:
                found = self._of_definition(reference) if kind is _DEFINES else self._of_import(reference)
                self.edges += [(start, t.address, t.kind, line, column, t.inferred, None) for start, t in found]
                return
            if kind is _KEYWORD:
                self._link_keyword(reference)
                return
            if kind in ENTITY_REFERENCES:
                self._resolver.entities.link(self._unit, reference, self.entities)
                return
            if kind is _PROCEDURE or kind is _SERVES:
                if kind is _PROCEDURE:
                    declare_procedure(self._unit, reference, self.entities)
                return
            detail = source if kind is _EXTENDS else reference.name if kind is _STATED or kind is _IMPLIED else None
            cache_key = kind, reference.target, reference.arguments, detail
            targets = self._cache.get(cache_key)
            if targets is None:
                self._cache[cache_key] = []  # cached even if it hits a limit, which is slow to repeat
                targets = self._cache[cache_key] = list(dict.fromkeys(self._targets(reference)))
            sources = [(self._unit.path, source)] if isinstance(source, str) else self._edge_ends(source)
            may_be_outside = kind in _NAMING_REFERENCES and not (targets and targets[0].address[0])
            if may_be_outside and self._evaluation.has_meaning(reference.target) and self._is_outside(reference.target):
                self.outside_names.append((line, column))
        except LimitError:
            sources, targets = [], []
        is_resolved = is_in_project = False
        for start in sources:
            for target in targets:
                self.edges.append((start, target.address, target.kind, line, column, target.inferred, target.receiver))
                if target.kind == "calls":
                    is_resolved, is_in_project = True, is_in_project or target.address[0] is not None
        if kind is _CALLS and isinstance(source, str):
            if is_resolved:
                self.resolved_calls += 1
                self.project_calls += is_in_project
            elif not self._is_no_call(reference):
                self.unresolved.append((source, reference.name, line, column))

    def link_remote(self, reference: Reference, remote: list[RemoteProcedures]) -> None:
        key, count = (reference.kind, reference.target), len(self.edges) + len(self.entities.requests)
        if key in self._not_remote:
            return
        with suppress(LimitError):
            for procedures in remote:
                procedures.link(self._evaluation, reference, self.entities)
        if isinstance(reference.source, str) and count == len(self.edges) + len(self.entities.requests):
            self._not_remote.add(key)

    def _link_keyword(self, reference: Reference) -> None:
        key = reference.target, reference.name
        if key not in self._keywords:
            self._keywords[key] = [], False  # cached even if it hits a limit, which is slow to repeat
            self._keywords[key] = self._keyword_meaning(*key)
        fields, names_parameter = self._keywords[key]
        start, line, column = (self._unit.path, str(reference.source)), reference.line, reference.column
        for field in fields:
            self.edges.append((start, field.address, field.kind, line, column, field.inferred, None))
        if names_parameter:
            self.outside_names.append((line, column))

    def _keyword_meaning(self, expression: int, keyword: str) -> tuple[list[_Target], bool]:
        """Return the fields that a keyword fills, and whether it names a plain parameter instead."""
        callee = self._evaluation.value(expression)
        fields = fields_named(self._resolver, callee, keyword)
        addresses = dict.fromkeys(filter(None, (project_address(declaration_named(atom)) for atom in fields.options)))
        targets = [_Target(address, "references", fields.inferred) for address in addresses]
        return targets, not targets and is_parameter(self._resolver, callee, keyword)

    def _targets(self, reference: Reference) -> Iterator[_Target]:
        kind = reference.kind
        if kind is _CALLS:
            yield from self._called(reference)
        elif kind is _IMPLIED:
            yield from self._implied(reference)
        elif kind is _EXTENDS:
            yield from self._bases(reference)
        elif kind is ReferenceKind.CONTAINS or kind is _STATED:
            yield from (_Target(end, reference.name or kind.value, False) for end in self._edge_ends(reference.target))
        else:
            meaning = self._semantics.completed(self._unit, self._evaluation.meaning(reference.target))
            for atom in _preferring_types(meaning) if kind is ReferenceKind.TYPE_REF else meaning.options:
                if (declaration := declaration_named(atom)) and not declaration.is_external:
                    receiver = dispatches_on(atom) if type(atom) is Function else None
                    yield _Target(address_of(declaration), kind.value, meaning.inferred, project_address(receiver))

    def _implied(self, reference: Reference) -> Iterator[_Target]:
        """As in written code, a call of a variable is a reference to it."""
        meaning = self._evaluation.meaning(reference.target)
        variables = {address_of(variable.declaration) for variable in meaning.of_kind(Variable)}
        for end in self._edge_ends(reference.target):
            if end[0]:
                is_read_only = reference.name == "calls" and end in variables
                yield _Target(end, "references" if is_read_only else reference.name, meaning.inferred)

    def _called(self, reference: Reference) -> Iterator[_Target]:
        meaning, callee = self._evaluation.meaning(reference.target), self._evaluation.value(reference.target)
        variables = [atom for atom in meaning.options if is_read(atom)]
        for variable in variables:
            if address := project_address(declaration_named(variable)):
                yield _Target(address, "references", meaning.inferred)
        inferred = callee.inferred or bool(callee.of_kind(Unknown))
        yield from self._chosen(callee.of_kind(Function), reference, inferred)
        for atom in callee.options:
            if type(atom) is Type:
                yield from self._constructed(atom, reference, inferred, is_named=not variables)
            elif type(atom) is not External:
                yield from self._chosen(self._resolver.calls.call_operators(atom), reference, inferred)
            elif not atom.is_guess:
                yield _Target(self._external_address(atom), "calls", inferred)

    def _chosen(self, functions: list[Function], reference: Reference, inferred: bool) -> Iterator[_Target]:
        if not functions:
            return
        if reference.arguments is not None:
            chosen = self._resolver.calls.overloads.choose(functions, self._evaluation.arguments(reference.arguments))
            functions = list({candidate.function: None for candidate in chosen})
            if len({address_of(function.declaration) for function in functions}) > 1:
                return  # overloads that the arguments do not tell apart
        completed = self._semantics.completed(self._unit, Value(tuple(functions), inferred))
        for function in completed.of_kind(Function):
            if not function.declaration.has(Flag.NODELESS):
                receiver = project_address(dispatches_on(function))
                kind = "references" if function.declaration.kind == "variable" else "calls"  # a property's accessor
                yield _Target(address_of(function.declaration), kind, completed.inferred, receiver)

    def _constructed(self, type_: Type, reference: Reference, inferred: bool, is_named: bool) -> Iterator[_Target]:
        own = class_of(type_)
        if own is None or own.is_external:
            if self._semantics.calling_a_type_constructs:
                for instance in self._resolver.members.instances_behind(type_):
                    yield _Target((None, fileless_id("class", external_name(instance.of))), "calls", inferred)
            return
        if own.has(Flag.NODELESS):
            return
        if is_named:
            yield _Target(address_of(own), "references", inferred)
        if self._semantics.calling_a_type_constructs:
            constructors = [f for f in self._resolver.calls.constructors(type_) if not f.declaration.is_external]
            inferred = inferred or self._resolver.calls.is_constructor_inferred(type_)
            called = [replace(t, receiver=None) for t in self._chosen(constructors, reference, inferred)]
            yield from called or [_Target(address_of(own), "calls", inferred)]

    def _is_no_call(self, reference: Reference) -> bool:
        callee = self._evaluation.known_value(reference.target)
        return callee is not None and self._semantics.is_no_call(callee)

    def _bases(self, reference: Reference) -> Iterator[_Target]:
        subtype = self._unit.declaration(reference.source) if isinstance(reference.source, str) else None
        bases = self._evaluation.value(reference.target)
        for base in self._resolver.types.instances(bases).of_kind(Instance):
            own = class_of(base)
            if own and own.has(Flag.NODELESS):
                continue
            is_contract = subtype is None or (own and own.kind in CONTRACT_KINDS and subtype.kind not in CONTRACT_KINDS)
            address = project_address(own) or (None, fileless_id("class", external_name(base.of)))
            yield _Target(address, "implements" if is_contract else "extends", bases.inferred)

    def _edge_ends(self, expression: int) -> list[Address]:
        """Return the nodes that an expression stands for, as one end of an edge."""
        op, text, _ = self._unit.expressions[expression]
        if op == Op.TEXT or op == Op.ENTITY:
            return [(self._unit.path if op == Op.TEXT else None, text)]
        ends: list[Address] = []
        for atom in self._evaluation.meaning(expression).options:
            if declaration := declaration_named(atom):
                ends.append(address_of(declaration))
            elif type(atom) is External and not atom.is_guess:
                ends.append(self._external_address(atom))
            elif type(atom) is Module and (module := module_address(atom)):
                ends.append(module)
        return ends

    def _external_address(self, external: External) -> Address:
        return None, fileless_id("class" if self._semantics.is_type_name(external.name) else "function", external.name)

    def _of_import(self, reference: Reference) -> Iterator[tuple[Address, _Target]]:
        """Yield an `imports` edge from the file to the module, and edges from the import's node to what it names."""
        path = self._unit.path
        operands = self._unit.expressions[reference.target][2]
        if not operands:
            return
        module, named = (self._evaluation.meaning(operand) for operand in operands)
        if is_standard_import(self._evaluation, operands[0]):
            self.outside_names.append((reference.line, reference.column))
        declarations = [d for atom in named.options if (d := declaration_named(atom)) and not d.is_external]
        for declaration in declarations:
            yield (path, str(reference.source)), _Target(address_of(declaration), "references", False)
        modules = [m for m in map(module_address, named.of_kind(Module)) if m] or map(module_address, module.options)
        addresses = [address for address in modules if address]
        if not addresses:  # a namespace has no node, so point at the files that declare what was named
            addresses = [(declaration.unit.path, TOP_LEVEL) for declaration in declarations]
            for namespace in module.of_kind(Namespace) if named == module else ():
                addresses += [(unit.path, TOP_LEVEL) for unit in self._semantics.files_of(namespace)]
        for address in dict.fromkeys(addresses):
            if address != (path, TOP_LEVEL):
                yield (path, TOP_LEVEL), _Target(address, "imports", False)

    def _of_definition(self, reference: Reference) -> Iterator[tuple[Address, _Target]]:
        declaration = self._unit.declaration(self._unit.expressions[reference.target][1])
        assert declaration is not None
        own, container = address_of(declaration), (self._unit.path, str(reference.source))
        try:
            owner = self._resolver.hierarchy.owner_of(declaration)
            related = list(self._related(declaration))
        except LimitError:
            owner, related = None, []
        yield project_address(owner) or container, _Target(own, "contains", False)
        yield from related

    def _related(self, declaration: Declaration) -> Iterator[tuple[Address, _Target]]:
        own = address_of(declaration)
        if declaration.kind == "function" and declaration.symbol.owner is not None:
            is_constructor = declaration.name in self._semantics.constructor_names
            if not is_constructor and not declaration.has_any(*_NEVER_OVERRIDES):
                overridden = map(project_address, self._semantics.overridden(declaration))
                yield from ((own, _Target(end, "overrides", False)) for end in overridden if end and end != own)
        elif declaration.kind == "variable" and not declaration.has(Flag.DECLARED):
            for instance in self._resolver.result(declaration, 0).of_kind(Instance):
                if address := project_address(class_of(instance)):
                    yield own, _Target(address, "type_ref", True)
        for source, kind, target in self._semantics.implied_edges(declaration):
            if (start := project_address(source)) and (end := project_address(target)):
                yield start, _Target(end, kind, False)


def _preferring_types(meaning: Value) -> tuple[Atom, ...]:
    aliases = [v for v in meaning.of_kind(Variable) if v.declaration.kind == "type_alias"]
    return (*meaning.of_kind(Type), *aliases) or meaning.options
