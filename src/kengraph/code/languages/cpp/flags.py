"""The flags and tags that only the rules of C and C++ set."""

from kengraph.code.flags import BaseFlag, BaseTag


class CppFlag(BaseFlag):
    DECLARATION = "declaration"  # it only declares something that is defined elsewhere
    EXPLICIT = "explicit"
    INTERNAL = "internal"  # it has internal linkage
    MACRO = "macro"
    REFERENCE = "reference"  # a variable of a reference type
    VIRTUAL = "virtual"


class CppTag(BaseTag):
    NAMESPACE = "namespace"  # the dotted name of the namespace that it is in
    SIGNATURE = "signature"  # a function's parameter types and qualifiers
