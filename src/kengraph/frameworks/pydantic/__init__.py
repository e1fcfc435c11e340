"""pydantic's settings: the environment variables that they read."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(package=__name__, families=("python",))
