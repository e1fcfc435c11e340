"""The flags that only the rules of Java set."""

from kengraph.code.flags import BaseFlag


class JavaFlag(BaseFlag):
    EXTENDS = "extends"  # a class that names its superclass
    FINAL = "final"
    PUBLIC = "public"
    RECORD = "record"
