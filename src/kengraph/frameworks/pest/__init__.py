"""Pest: tests, groups and datasets."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(package=__name__, families=("php",))
