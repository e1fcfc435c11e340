"""unittest.mock, pytest-mock and monkeypatch: the definitions that a test replaces."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(package=__name__, families=("python",))
