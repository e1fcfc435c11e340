"""TypeORM: repositories, query builders and active records."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(package=__name__, families=("typescript",), known_by={"TypeORM": ("typeorm",)})
