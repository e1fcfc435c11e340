"""AutoMapper: the mapped types."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(package=__name__, families=("csharp",))
