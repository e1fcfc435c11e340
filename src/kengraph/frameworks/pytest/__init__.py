"""pytest: fixtures."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(package=__name__, families=("python",), manifests=r"\.?pytest\.ini|\.?pytest\.toml|tox\.ini")
