"""Android: view models."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(package=__name__, families=("kotlin",), known_by={"Android": ("androidx",)})
