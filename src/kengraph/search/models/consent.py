"""Which models the user has chosen for a project.

Its settings may be a stranger's, and a model is a download, a folder to read, or a program to run. So they count only
as a suggestion, and the choice is kept outside the project, where no commit can bring one.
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
            self._marker(setting).write_bytes(self._place(setting))
        except OSError as error:
            raise SettingsError(
                f"Cannot note your choice of model in {self._folder}: {error.strerror}. "
                "Set KG_CACHE_DIR to a writable folder."
            ) from None

    def require(self, setting: str) -> None:
        """Without it, not even the existence of the folder that the setting names is looked at."""
        try:
            if setting == DEFAULT_MODEL or self._marker(setting).read_bytes() == self._place(setting):
                return
        except OSError:
            pass
        raise NotChosenError(
            "the project's settings name a model that you have not chosen. "
            f"If you trust it, run `kg config search.model {shlex.quote(setting)}`."
        )

    def _marker(self, setting: str) -> Path:
        return self._folder / sha256(os.fsencode(self.root) + b"\0" + setting.encode()).hexdigest()

    def _place(self, setting: str) -> bytes:
        """A later commit could bring a folder of the hub's name, or point a link elsewhere."""
        folder = folder_named(setting, self.root)
        return os.fsencode(os.path.realpath(folder)) if folder else b"hub"
