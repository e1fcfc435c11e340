"""Ardalis.Specification and Ardalis.GuardClauses: the entity of a specification, and a project's own guards."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(package=__name__, families=("csharp",))
