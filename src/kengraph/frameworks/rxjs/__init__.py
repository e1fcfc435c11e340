"""RxJS: the type of what an observable emits."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(package=__name__, families=("typescript",))
