"""Laravel: environment variables."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(package=__name__, families=("php",))
