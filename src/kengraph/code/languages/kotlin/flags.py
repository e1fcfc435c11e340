"""The flags that only the rules of Kotlin set."""

from kengraph.code.flags import BaseFlag


class KotlinFlag(BaseFlag):
    DATA = "data"
    EXPECT = "expect"
    EXTENSION = "extension"
    FUNCTIONAL = "functional"  # an interface that a lambda can implement
    OVERRIDE = "override"
    PROMOTED = "promoted"  # a property that a constructor's parameter declares
    SINGLETON = "singleton"  # an `object`
