"""The flags that only the rules of Kotlin set."""

from kengraph.code.flags import BaseFlag


class KotlinFlag(BaseFlag):
    DATA = "data"
    EXPECT = "expect"
    EXTENSION = "extension"
    FUNCTIONAL = "functional"  # an interface that a lambda can implement
    OVERRIDE = "override"
    SINGLETON = "singleton"  # an `object`
