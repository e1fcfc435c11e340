"""Django: URL patterns and class-based views."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(package=__name__, families=("python",))
