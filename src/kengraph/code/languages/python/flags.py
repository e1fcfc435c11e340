"""The flags and tags that only the rules of Python set."""

from kengraph.code.flags import BaseFlag, BaseTag


class PythonFlag(BaseFlag):
    CONTEXT_MANAGER = "context-manager"
    FIXTURE = "fixture"


class PythonTag(BaseTag):
    PARAMETRIZED = "parametrized"  # a parameter that `pytest.mark.parametrize` fills
    PATCHED = "patched"  # the line of a `mock.patch` decorator, which fills one parameter
