"""Zustand: stores and their selectors."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(package=__name__, families=("typescript",), known_by={"Zustand": ("zustand",)})
