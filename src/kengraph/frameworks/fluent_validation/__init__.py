"""FluentValidation: the validated type, in the lambdas of rules."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(package=__name__, families=("csharp",))
