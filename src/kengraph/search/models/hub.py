"""Fetch a model's files from Hugging Face, into its usual cache. This is the only network use in the product.

No request carries the user's token: the hub's client would send a saved one, which tells who is asking.
"""

from __future__ import annotations

import os
import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from kengraph.model.errors import Notice
from kengraph.search.models.model import NoModelError

_CONNECT_SECONDS = 3
_ANSWER_SECONDS = 5
_SLOW_SECONDS = 2  # after a failure this slow, wait before retrying
_RETRY_AFTER_SECONDS = 15 * 60


def fetched(name: str, revision: str, files: Sequence[str], announce: Callable[[str], None]) -> Path:
    """Return the folder with the files, downloading them if need be. Cached files need no network or hub client."""
    cache = cache_folder()
    repository = cache / f"models--{name.replace('/', '--')}"
    commit = revision
    with suppress(OSError):
        commit = (repository / "refs" / revision).read_text().strip()
    if all((repository / "snapshots" / commit / file).is_file() for file in files):
        return repository / "snapshots" / commit
    if os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "on", "yes", "true"):
        raise NoModelError(f"{name} is not downloaded yet, and HF_HUB_OFFLINE is set. Unset that for one search.")
    marker = cache.parent / "kengraph-unreachable"
    with suppress(OSError):
        if 0 <= time.time() - marker.stat().st_mtime < _RETRY_AFTER_SECONDS:
            raise NoModelError(f"Hugging Face did not answer a few minutes ago. To try again now, delete {marker}.")

    from huggingface_hub import hf_hub_download

    started = time.monotonic()
    try:
        size = sum(_size(name, revision, file) for file in files)
        announce(Notice(f"Downloading the model {name} ({size / 1e6:.0f} MB) from Hugging Face to {cache}, once."))
        paths = [hf_hub_download(name, file, revision=revision, cache_dir=cache, token=False) for file in files]
    except Exception as error:  # the client passes on its HTTP library's errors, and has changed that library twice
        if time.monotonic() - started > _SLOW_SECONDS:
            with suppress(OSError):
                marker.parent.mkdir(parents=True, exist_ok=True)
                marker.touch()
        cause = re.split(r"[.\n]\s", str(error).strip())[0] or type(error).__name__
        raise NoModelError(
            f"{name} could not be downloaded ({cause}). Check the network, or set `search.model` to a folder."
        ) from None
    return Path(paths[0]).parents[files[0].count("/")]


def _size(name: str, revision: str, file: str) -> int:
    """Ask for a file's size. Unlike a download, this is not retried, so it fails quickly without a network."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    timeout = float(os.environ.get("HF_HUB_ETAG_TIMEOUT") or _ANSWER_SECONDS)
    timeouts: Any = _CONNECT_SECONDS, timeout, timeout, timeout
    return get_hf_file_metadata(hf_hub_url(name, file, revision=revision), token=False, timeout=timeouts).size or 0


def cache_folder() -> Path:
    """Find the cache as the hub's client does. Importing the client would add a tenth to a search's time."""
    home = os.environ.get("HF_HOME") or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    return Path(os.path.expandvars(os.environ.get("HF_HUB_CACHE") or Path(home, "hub"))).expanduser()
