"""The flags that only the rules of Rails set."""

from kengraph.code.flags import BaseFlag


class RailsFlag(BaseFlag):
    ASSOCIATION = "association"
