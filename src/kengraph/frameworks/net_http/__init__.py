"""Go's net/http: routes and handlers."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(package=__name__, families=("go",))
