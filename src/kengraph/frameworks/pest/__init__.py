"""Pest: tests, groups, datasets and test cases."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(package=__name__, families=("php",))
