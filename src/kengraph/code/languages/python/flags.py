"""The flags that only the rules of Python set."""

from kengraph.code.flags import BaseFlag


class PythonFlag(BaseFlag):
    CONTEXT_MANAGER = "context-manager"
