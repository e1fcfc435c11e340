"""Moq: the mocked type, in set-ups and behind `Object`."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(package=__name__, families=("csharp",))
