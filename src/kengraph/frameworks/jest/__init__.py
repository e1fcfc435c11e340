"""Jest, and the test runners that have the same globals."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(package=__name__, families=("typescript",))
