"""MediatR: the response to a request."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(package=__name__, families=("csharp",))
