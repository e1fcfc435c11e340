"""Minitest's test classes, and Rails' `test` blocks."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(package=__name__, families=("ruby",))
