"""The flags and tags that only the rules of pytest set."""

from kengraph.code.flags import BaseFlag, BaseTag


class PytestFlag(BaseFlag):
    FIXTURE = "fixture"


class PytestTag(BaseTag):
    PARAMETRIZED = "parametrized"  # a parameter that `pytest.mark.parametrize` fills
    PATCHED = "patched"  # the line of a `mock.patch` decorator, which fills one parameter
