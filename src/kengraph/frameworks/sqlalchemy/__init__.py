"""SQLAlchemy, Flask-SQLAlchemy and SQLModel: queries and relationships."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(
    package=__name__,
    families=("python",),
    known_by={"SQLAlchemy": ("sqlalchemy", "flask_sqlalchemy"), "SQLModel": ("sqlmodel",)},
)
