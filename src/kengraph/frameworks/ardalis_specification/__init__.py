"""Ardalis.Specification: the entity of a specification or a repository."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(package=__name__, families=("csharp",))
