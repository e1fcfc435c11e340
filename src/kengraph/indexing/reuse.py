"""Build a first index by updating a copy of a sibling's, such as that of another work tree.

Invariant: the result equals a cold index, and holds no byte of a file that only the sibling has. So the copy is updated
and compacted aside, and no reader sees it before that. If the sibling proves unusable, the index is built cold.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextlib import closing, suppress

from kengraph.indexing.progress import Done
from kengraph.indexing.survey import OWN_VERSION, Survey
from kengraph.model.errors import CorruptIndexError, StorageError
from kengraph.sources.source import ABSENT, PRESENT, Source, UnreadableError, blob_id
from kengraph.store.database import Database
from kengraph.store.discarding import discard_traces
from kengraph.store.files import Files
from kengraph.store.summary import SummaryReader

_SAMPLE_SIZE = 100  # files, which are read to tell how close each sibling is
_MIN_SHARE = 0.5  # of files in common. Below it, replacing the rest takes as long as a cold index.
_UNUSABLE = (CorruptIndexError, StorageError, OSError)


def start_from_sibling(
    source: Source, survey: Survey, database: Database, siblings: Sequence[Database], update: Callable[[Database], Done]
) -> Done | None:
    """Replace the index, unless no sibling will do or another process has built it. `update` updates the copy."""
    assert database.path
    scratch = [database.path.with_name(name) for name in ("draft.db", "compact.db")]
    if not siblings and not any(map(os.path.exists, scratch)):
        return None
    from filelock import FileLock

    draft, compact = map(database.scratch, scratch)
    with suppress(*_UNUSABLE), FileLock(database.path.with_name("reusing.lock")):
        for left_by_a_crash in (draft, compact):
            left_by_a_crash.discard()
        with database.transaction():
            if database.meta("extractor") == survey.meta["extractor"]:
                return None
        if sibling := _closest(siblings, source, survey):
            return _adopt(sibling, draft, compact, database, update)
    return None


def _adopt(
    sibling: Database, draft: Database, compact: Database, database: Database, update: Callable[[Database], Done]
) -> Done:
    try:
        with closing(sibling):
            with sibling.transaction():  # checks its seal
                pass
            sibling.compact_to(draft)
        with draft.transaction(write=True):
            theirs = _contents(draft)
            Files(draft).forget_stamps(PRESENT)
        done = update(draft)
        with draft.transaction(write=True):
            has_deleted = discard_traces(draft) or _contents(draft) != theirs
            skipped = SummaryReader(draft).skipped()
        if has_deleted:
            draft.compact_to(compact)
        database.replace_with(compact if has_deleted else draft)
        return done._replace(removed=0, newly_skipped=skipped)  # the update compared with the sibling's files
    finally:
        draft.discard()
        compact.discard()


def _contents(database: Database) -> tuple[dict[str, str | None], dict[str, str]]:
    """All that an index is made from. An update that leaves this as it is has replaced nothing."""
    blob_ids = {path: state.blob_id for path, state in Files(database).states().items()}
    return blob_ids, database.all_meta() | {OWN_VERSION: ""}


def _closest(siblings: Sequence[Database], source: Source, survey: Survey) -> Database | None:
    sample, meta, paths = _sample(source, survey), survey.meta, survey.listing.stamps.keys()
    scores = {}
    for sibling in siblings:
        with suppress(*_UNUSABLE), closing(sibling), sibling.transaction():
            if sibling.meta("extractor") != meta["extractor"]:
                continue
            known = Files(sibling).states()
            same = sum(path in known and known[path].blob_id in (blob, None) for path, blob in sample.items())
            shared = len(paths & known.keys())
            if same >= _MIN_SHARE * len(sample) and shared > _MIN_SHARE * len(known):
                scores[sibling] = sibling.meta("settings") == meta["settings"], same, 2 * shared - len(known)
                if scores[sibling] == (True, len(sample), len(paths)):
                    break
    return max(scores, key=scores.__getitem__, default=None)


def _sample(source: Source, survey: Survey) -> dict[str, str]:
    """Return the blob ids of some files, from all over the project."""
    paths = sorted(path for path, stamp in survey.listing.stamps.items() if stamp != PRESENT and stamp not in ABSENT)
    sample = {}
    for path in paths[:: len(paths) // _SAMPLE_SIZE + 1]:
        with suppress(UnreadableError):
            sample[path] = blob_id(source.read(path, survey.settings.max_file_size))
    return sample
