"""The flags and tags that only the rules of Ruby set."""

from kengraph.code.flags import BaseFlag, BaseTag


class RubyFlag(BaseFlag):
    MEMBER = "member"  # the reader of a member of a Struct or a Data
    PREFIX = "prefix"  # the `A` of `class A::B`
    READER = "reader"  # an attribute reader
    ROOTED = "rooted"  # its name starts with `::`
    RUNS_IN_INCLUDERS = "runs-in-includers"  # a module with a block that runs in each class that includes it


class RubyTag(BaseTag):
    MODULE_FUNCTION = "module-function"  # the name of a method that `module_function` applies to
