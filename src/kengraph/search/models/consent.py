"""Record which models the user has approved for a project.

A project's settings may be untrusted, and using a model means a download, reading a folder or running a program. So
the settings are only a suggestion, and the approval is stored outside the project, where no commit can add one.
"""

from __future__ import annotations

import os
import shlex
from hashlib import sha256
from pathlib import Path

from kengraph.model.errors import SettingsError
from kengraph.search.models.choosing import DEFAULT_MODEL, NO_MODEL, folder_named
from kengraph.search.models.model import NoModelError


class NotChosenError(NoModelError):
    pass


class Consent:
    def __init__(self, user_folder: Path, root: Path) -> None:
        self._folder = user_folder / "chosen-models"
        self.root = root

    def give(self, setting: str) -> None:
        if setting in (DEFAULT_MODEL, NO_MODEL):
            return
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            self._marker(setting).write_bytes(self._origin(setting))
        except OSError as error:
            raise SettingsError(
                f"Cannot save your choice of model in {self._folder}: {error.strerror}. "
                "Set KG_CACHE_DIR to a writable folder."
            ) from None

    def require(self, setting: str) -> None:
        """Raise unless the user approved the model. Until then, nothing checks whether the named folder exists."""
        try:
            if setting == DEFAULT_MODEL or self._marker(setting).read_bytes() == self._origin(setting):
                return
        except OSError:
            pass
        raise NotChosenError(
            "the project's settings name a model that you have not chosen. "
            f"If you trust it, run `kg config search.model {shlex.quote(setting)}`."
        )

    def _marker(self, setting: str) -> Path:
        return self._folder / sha256(os.fsencode(self.root) + b"\0" + setting.encode()).hexdigest()

    def _origin(self, setting: str) -> bytes:
        """Return where the model comes from. A later commit could add a folder named like it, or redirect a link."""
        folder = folder_named(setting, self.root)
        return os.fsencode(os.path.realpath(folder)) if folder else b"hub"
