"""Lombok: the accessors and builders that it generates."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(package=__name__, families=("java",), known_by={"Lombok": ("lombok",)})
