"""The flags and tags that only the rules of C# set."""

from kengraph.code.flags import BaseFlag, BaseTag


class CSharpFlag(BaseFlag):
    BODILESS = "bodiless"
    DELEGATE = "delegate"
    EXPLICIT = "explicit"  # it implements an interface's member explicitly
    FILE = "file"
    INTERNAL = "internal"
    OVERRIDE = "override"
    PARTIAL = "partial"
    PRIMARY = "primary"  # a primary constructor
    PROTECTED = "protected"
    PUBLIC = "public"


class CSharpTag(BaseTag):
    CONTRAVARIANT = "contravariant"  # the position of a type parameter marked `in`
    COVARIANT = "covariant"  # the position of a type parameter marked `out`
    INTERFACE_KEY = "interface-key"  # of an explicit implementation: the key under which the file exports its interface
    NAMESPACE = "namespace"  # of an extension method
    PARTS_KEY = "parts-key"  # of a partial type: the key under which all its parts are published
