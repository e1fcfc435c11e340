"""The flags that only the rules of TypeScript and JavaScript set."""

from kengraph.code.flags import BaseFlag


class TypeScriptFlag(BaseFlag):
    BY_NAME = "by-name"  # an index signature that takes names
    LITERAL = "literal"  # the type of an object literal
