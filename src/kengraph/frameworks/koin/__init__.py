"""Koin: give a class, get an instance."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(package=__name__, families=("kotlin",), known_by={"Koin": ("org.koin",)})
