"""Vite and Vitest: import aliases."""

from kengraph.code.framework import Framework
from kengraph.code.languages.typescript import config_names

FRAMEWORK = Framework(package=__name__, families=("typescript",), manifests=config_names("vite", "vitest"))
