"""The flags that only the rules of Go set."""

from kengraph.code.flags import BaseFlag


class GoFlag(BaseFlag):
    HAS_UNDERLYING = "has-underlying"  # a type defined in terms of another
    LISTS_TYPES = "lists-types"  # an interface that is a type constraint
