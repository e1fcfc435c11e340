"""NUnit: tests, set-up methods and sources of cases."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(package=__name__, families=("csharp",))
