"""SQLAlchemy, Flask-SQLAlchemy and SQLModel: queries and relationships."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(package=__name__, families=("python",))
