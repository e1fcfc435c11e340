"""The flags and tags that only the rules of Ruby set."""

from kengraph.code.flags import BaseFlag, BaseTag


class RubyFlag(BaseFlag):
    MEMBER = "member"  # the reader of a member of a Struct or a Data
    PREFIX = "prefix"  # the `A` of `class A::B`
    READER = "reader"  # an attribute reader
    ROOTED = "rooted"  # its name starts with `::`


class RubyTag(BaseTag):
    MODULE_FUNCTION = "module-function"  # the name of a method that `module_function` applies to
