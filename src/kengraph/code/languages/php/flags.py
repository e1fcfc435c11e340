"""The flags that only the rules of PHP set."""

from kengraph.code.flags import BaseFlag


class PhpFlag(BaseFlag):
    PROMOTED = "promoted"  # a property that a constructor's parameter declares
