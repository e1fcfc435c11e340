"""Find the remote procedures that a file declares, serves and calls.

A procedure is one endpoint, however many files declare it. A call is only a request here: it is placed once all files
are linked, and so stays on record when its procedure is gone, as long as its service is not.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from kengraph.code.casing import lower_first, upper_first
from kengraph.code.facts import (
    REMOTE_SERVICES,
    TOP_LEVEL,
    Op,
    Reference,
    ReferenceKind,
    remote_service_key,
    spelling,
)
from kengraph.code.resolve.addresses import project_address
from kengraph.code.resolve.entities.edges import FileEntities
from kengraph.code.resolve.entities.spots import Spot
from kengraph.code.resolve.entities.stubs import Speller, Stub, Stubs, stubs_among
from kengraph.code.resolve.entities.tracer import Tracer
from kengraph.code.resolve.evaluation import Evaluation
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import Function, Variable, class_of
from kengraph.code.resolve.workspace import Declaration, Unit
from kengraph.endpoints.procedures import Declared, Procedures
from kengraph.model import paths
from kengraph.model.endpoints import REMOTE_METHOD, Manner, RequestRow, RouteRow
from kengraph.model.graph import endpoint_id
from kengraph.model.rows import Address

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver

_USES = (ReferenceKind.CALLS, ReferenceKind.REFERENCES)
_NONE: Procedures[str] = Procedures(())


def declare_procedure(unit: Unit, reference: Reference, found: FileEntities) -> None:
    stated, place = Spot(unit, reference.target), (reference.line, reference.column)
    words, definition = stated.operands
    found.routes.append(RouteRow(*place, "", REMOTE_METHOD, stated.text, stated.text, words.text, False))
    own = _endpoint(stated.text)
    found.edges.append(((unit.path, TOP_LEVEL), own, "contains", *place, False, None))
    found.edges.append((own, (unit.path, definition.text), "references", *place, False, None))


class RemoteProcedures:
    def __init__(self, resolver: Resolver, declared_in: str, stubs: Stubs) -> None:
        """`declared_in` is the family of the language that declares the services."""
        self.memo = resolver.memo
        self._resolver = resolver
        self._tracer = Tracer(resolver)
        self._declared_in = declared_in
        self._stubs = stubs
        self._speller = Speller(self._tracer, stubs)

    def applies_to(self, unit: Unit) -> bool:
        has_services = self._resolver.workspace.is_published(self._declared_in, REMOTE_SERVICES)
        return has_services and not self._speller.is_generated(unit.path)

    def link(self, evaluation: Evaluation, reference: Reference, found: FileEntities) -> None:
        stated = Spot(evaluation.unit, reference.target)
        if reference.kind in _USES and isinstance(reference.source, str):
            place = reference.line, reference.column
            found.requests += [
                (reference.source, RequestRow(*place, REMOTE_METHOD, url, words, Manner.NETWORK, False))
                for url, words in self._called(evaluation, stated)
            ]
        elif reference.kind is ReferenceKind.DEFINES:
            self._add_servers(stated.unit, self._inheriting(stated), reference, found)
        elif reference.kind is ReferenceKind.SERVES and stated.op == Op.TUPLE:
            self._add_servers(stated.unit, self._registered(stated), reference, found)

    def _called(self, evaluation: Evaluation, callee: Spot) -> Iterator[tuple[str, str]]:
        member = self._speller.member_in(callee.operands[0] if callee.op == Op.NARROWED else callee)
        if member is None:
            return
        meaning, (receiver, name) = evaluation.meaning(callee.expression), member
        members = [atom.declaration for atom in meaning.options if type(atom) is Function or type(atom) is Variable]
        if members and not any(map(self._is_of_a_stub, members)):
            return
        spelled = [*self._speller.of_value(evaluation.value(receiver.expression)), *self._speller.of_receiver(receiver)]
        for stub in stubs_among(spelled, self._stubs.client):
            if self._is_declared(stub.service):  # `System.Net.Http.HttpClient` is spelled like a stub too
                yield f"/{stub.service}/{spelling(name)}", stub.qualifiers

    def _is_declared(self, service: str) -> bool:
        return self._resolver.workspace.is_published(self._declared_in, remote_service_key(service))

    def _is_of_a_stub(self, member: Declaration) -> bool:
        owner = self._resolver.hierarchy.owner_of(member)
        return owner is not None and self._speller.is_generated_type(owner)

    def _inheriting(self, defined: Spot) -> Iterator[tuple[Stub, str, Declaration]]:
        method = defined.unit.declaration(defined.text)
        if method and method.kind == "function" and (owner := self._resolver.hierarchy.owner_of(method)):
            yield from ((stub, spelling(method.name), method) for stub in self._served_by(owner))

    @memoised(())
    def _served_by(self, server: Declaration) -> tuple[Stub, ...]:
        return tuple(stubs_among(self._speller.of_type(server), self._stubs.server))

    def _registered(self, stated: Spot) -> Iterator[tuple[Stub, str, Declaration]]:
        """The fact's text names one procedure. If it is empty, each member of the server serves its namesake."""
        server, service = stated.operands
        for stub in stubs_among(self._speller.of(service), self._stubs.registration):
            if stated.text:
                if not self._tracer.value(server).of_kind(Function):  # else it is found as a member
                    yield from ((stub, stated.text, function) for function in self._functions(server))
                continue
            for own in filter(None, map(class_of, self._tracer.value(server).options)):
                for name in self._member_names(stub):
                    for method in self._methods(own, name):
                        owner = self._resolver.hierarchy.owner_of(method)
                        if not (owner and any(each.service == stub.service for each in self._served_by(owner))):
                            yield stub, name, method

    def _member_names(self, stub: Stub) -> list[str]:
        names = [each.path.rpartition("/")[2] for each in self._declared(stub.service)]
        return list(dict.fromkeys(case(name) for name in names for case in (upper_first, lower_first)))

    def _methods(self, own: Declaration, name: str) -> list[Declaration]:
        found = self._resolver.hierarchy.member(own, name, None)
        return [each.declaration for each in self._resolver.read(found).of_kind(Function)] if found else []

    def _functions(self, handler: Spot) -> list[Declaration]:
        """The function that is given, also if it is bound to an object or wrapped in a call."""
        found = [each.declaration for each in self._tracer.value(handler).of_kind(Function)]
        if found or handler.op != Op.CALL:
            return found
        called = handler.method_called
        inner = [*([called.receiver] if called else []), *reversed(handler.arguments)]
        return next(filter(None, map(self._functions, inner)), [])

    def _add_servers(
        self, unit: Unit, servers: Iterable[tuple[Stub, str, Declaration]], at: Reference, found: FileEntities
    ) -> None:
        for stub, name, function in servers if not paths.is_test(unit.path) else ():  # a test's server is a fake
            handler = project_address(function)
            copies, inferred = self._procedures(stub.service).meant(stub.service, name, stub.qualifiers, unit.path)
            if copies and handler and not self._speller.is_generated(function.unit.path):
                place = at.line, at.column, inferred, None
                found.edges.append((_endpoint(copies[0].path), handler, "calls", *place))
                found.edges += [(handler, (each.file, each.subject), "references", *place) for each in copies]

    @memoised(_NONE)
    def _procedures(self, service: str) -> Procedures[str]:
        return Procedures(self._declared(service))

    def _declared(self, service: str) -> Iterator[Declared[str]]:
        for unit, listed in self._resolver.workspace.published(self._declared_in, remote_service_key(service)):
            for procedure in Spot(unit, listed).operands:
                words, definition = procedure.operands
                yield Declared(procedure.text, unit.path, words.text, definition.text)


def remote_procedures(resolver: Resolver) -> list[RemoteProcedures]:
    """One for each framework that generates stubs for the resolver's language."""
    generators = filter(None, (framework.load("remote", "GENERATED") for framework in resolver.frameworks))
    return [RemoteProcedures(resolver, family, stubs[resolver.language.family]) for family, stubs in generators]


def _endpoint(path: str) -> Address:
    return None, endpoint_id(f"{REMOTE_METHOD} {path}", "")
