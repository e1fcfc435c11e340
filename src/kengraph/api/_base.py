"""The base of each group of `Project`'s methods. It holds the session, which is the only state that they have."""

from __future__ import annotations

from pathlib import Path
from typing import Self

from kengraph.model.errors import UsageError
from kengraph.session.session import Session


class Questions:
    def __init__(self, session: Session) -> None:
        if not isinstance(session, Session):
            raise UsageError("Do not call Project() directly. Use Project.open(path) or Project.create(path).")
        self.__session = session
        self.__is_closed = False

    @property
    def root(self) -> Path:
        return self.__session.root

    def close(self) -> None:
        """Close the project. Any later query raises `UsageError`. Closing twice does no harm."""
        self.__is_closed = True
        self.__session.close()

    def __repr__(self) -> str:
        return f"<Project {self.root}: {self.__session.description}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def _session(self) -> Session:
        if self.__is_closed:
            raise UsageError("This project is closed. Use it inside its `with` block, or open it again.")
        return self.__session


def session_of(project: Questions) -> Session:
    """Return a project's session, for use inside the API. Raises UsageError if the project is closed."""
    return project._session
