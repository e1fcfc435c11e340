"""The flags that only Celery's rules set."""

from kengraph.code.flags import BaseFlag


class CeleryFlag(BaseFlag):
    TASK = "task"
