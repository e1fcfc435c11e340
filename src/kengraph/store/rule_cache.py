"""Keep compiled rules and stubs in the user's cache, for all projects. A missing or damaged entry is compiled again.

Invariant: only an entry that was written on this machine is read. Entries are code, and the cache may have been
restored from elsewhere or lie inside a repository. So their names depend on the folder's seal.
"""

from __future__ import annotations

import os
from contextlib import suppress
from functools import cached_property
from hashlib import blake2b
from pathlib import Path

from kengraph.model.errors import StorageError
from kengraph.sources.replacing import replace_file
from kengraph.store.local import is_owned_by_user, make_private, seal, seal_of, user_folder

_DIGEST_SIZE = 16
_MAX_ENTRIES = 1_000  # a few versions of kg, with all their languages and frameworks


class RuleCache:
    def get(self, key: bytes) -> bytes | None:
        with suppress(OSError):
            if path := self._path_of(key):
                content = path.read_bytes()
                if content[:_DIGEST_SIZE] == _digest(key + (value := content[_DIGEST_SIZE:])):
                    return value
        return None

    def put(self, key: bytes, value: bytes) -> None:
        with suppress(OSError):
            if path := self._path_of(key):
                replace_file(path, _digest(key + value) + value, 0o600)
                entries = list(path.parent.glob(f"{'?' * 2 * _DIGEST_SIZE}.rules*"))
                for oldest in sorted(entries, key=os.path.getmtime)[:-_MAX_ENTRIES]:
                    oldest.unlink()

    def _path_of(self, key: bytes) -> Path | None:
        if self._sealed_folder is None:
            return None
        folder, number = self._sealed_folder
        return folder / f"{_digest(b'%d %b' % (number, key)).hex()}.rules"

    @cached_property
    def _sealed_folder(self) -> tuple[Path, int] | None:
        with suppress(OSError, StorageError):
            if not (folder := user_folder() / "rules").is_symlink():
                make_private(folder)
                if is_owned_by_user(folder):
                    seal(folder)
                    return (folder, number) if (number := seal_of(folder)) else None
        return None


def _digest(content: bytes) -> bytes:
    return blake2b(content, digest_size=_DIGEST_SIZE).digest()
