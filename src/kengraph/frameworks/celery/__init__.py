"""Celery: the calls that queue a task."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(package=__name__, families=("python",), known_by={"Celery": ("celery",)})
