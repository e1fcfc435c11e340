"""What all groups of `Project`'s methods share: a session, from opening to closing. No group has other state."""

from __future__ import annotations

from pathlib import Path
from typing import Self

from kengraph.model.errors import UsageError
from kengraph.session.session import Session


class Questions:
    def __init__(self, session: Session) -> None:
        if not isinstance(session, Session):
            raise UsageError("A project is not constructed. Get one from Project.open(path) or Project.create(path).")
        self.__session = session
        self.__is_closed = False

    @property
    def root(self) -> Path:
        return self.__session.root

    def close(self) -> None:
        """Any later question raises `UsageError`. Closing twice does no harm."""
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
            raise UsageError("This project is closed. Ask inside its `with` block, or open it again.")
        return self.__session


def session_of(project: Questions) -> Session:
    """For the parts of the API that are given a project. Raises UsageError if it is closed."""
    return project._session
