"""PHPUnit: tests, set-up methods and data providers."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(package=__name__, families=("php",))
