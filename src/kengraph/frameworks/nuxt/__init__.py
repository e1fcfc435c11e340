"""Nuxt: aliases, and the names and components that it imports by itself."""

from kengraph.code.framework import Framework
from kengraph.code.languages.typescript import config_names

FRAMEWORK = Framework(
    package=__name__, families=("typescript",), known_by={"Nuxt": ("nuxt",)}, manifests=config_names("nuxt")
)
