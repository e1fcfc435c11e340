"""What each language's code generator calls the stubs of a service."""

from __future__ import annotations

from dataclasses import replace

from kengraph.code.facts import EXPORTS
from kengraph.code.resolve.entities import stubs
from kengraph.code.resolve.entities.routing import NO_NAME
from kengraph.code.resolve.entities.stubs import Stubs
from kengraph.code.resolve.workspace import Unit

_SERVICE = r"(?P<service>\w+)"
_LOADED = r"\bgrpc(?:-js)?\.load(?:PackageDefinition)?\(\)(?:\.\w+)*\."  # by proto-loader, with no generated code
_FROM_GENERATED = rf"(?:^{stubs.GENERATED}|^\.\.?/|_pb\b|proto|grpc-client)[^()]*\."


def _usings(unit: Unit) -> list[str]:
    listed = (unit.bound(EXPORTS, name) or 0 for name in unit.names(EXPORTS) if name.startswith("using in "))
    return [unit.expressions[at][1].rpartition(" ")[2] for each in listed for at in unit.alternatives(each)]


_JVM = Stubs(
    client=rf"\b{_SERVICE}Grpc(?:Kt)?\.(?:new|(?P=service))\w*Stub\(\)(?:\.with\w+\(\))*$",
    server=rf"\b{_SERVICE}Grpc(?:Kt)?\.(?:(?P=service)(?:Coroutine)?ImplBase|AsyncService)$",
    registration=NO_NAME,
    files=r"Grpc\.java|GrpcKt\.kt",
)
_BY_FAMILY = {
    "csharp": Stubs(
        client=rf"\b{_SERVICE}\.(?P=service)Client\(\)(?:\.WithHost\(\))?$",
        server=rf"\b{_SERVICE}\.(?P=service)Base$",
        registration=NO_NAME,
        files=r"Grpc\.cs",
        member_term="method",
        opened=_usings,
    ),
    "go": Stubs(
        client=rf"\.(?:New)?{_SERVICE}Client\(\)$",
        server=rf"\.(?:Unimplemented|Unsafe){_SERVICE}Server$",
        registration=rf"\.Register{_SERVICE}Server$",
        files=r"\.pb\.go",
    ),
    "java": _JVM,
    "kotlin": replace(_JVM, member_term="member-callee"),
    "python": Stubs(
        client=rf"_pb2_grpc(?:\.pyi?)?\.{_SERVICE}Stub\(\)$",
        server=rf"_pb2_grpc(?:\.pyi?)?\.{_SERVICE}Servicer$",
        registration=rf"_pb2_grpc(?:\.pyi?)?\.add_{_SERVICE}Servicer_to_server$",
        files=r"_pb2_grpc\.pyi?",
    ),
    "typescript": Stubs(
        client=rf"(?:(?P<loaded>{_LOADED})|{_FROM_GENERATED}){_SERVICE}(?(loaded)|Client)\(\)$",
        server=NO_NAME,
        registration=rf"\b{_SERVICE}(?:\.service|Service)$",
        files=r"_grpc_pb\.(?:js|d\.ts|ts)|\.grpc-client\.ts",
        client_base=r"(?:@grpc/grpc-js|grpc)\.Client",
    ),
}
GENERATED = "protobuf", _BY_FAMILY
