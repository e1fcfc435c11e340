"""Snapshots, and the hook that takes them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import datetime

from kengraph.api._text.phrases import counted, out_of
from kengraph.model.snapshots import ContextSnapshot, Pruned, Setup, Snapshots, VcsSnapshot

_COLUMNS = ("Id", "Version", "Taken", "Git", "Freshness", "Expires", "Label")
_PLANS = {"installed": "Would add to", "updated": "Would replace our lines in", "removed": "Would remove from"}


def snapshot(result: ContextSnapshot) -> Iterator[str]:
    state = f" of {_state(result.vcs_state)}" if result.vcs_state.branch or result.vcs_state.commit else ""
    kept = f"until {_time(result.expires_at)}" if result.expires_at else "until you delete it"
    yield f"Snapshot {_name(result)}{state}, kept {kept}."


def snapshots(result: Snapshots) -> Iterator[str]:
    if not result.snapshots:
        yield "There are no snapshots. `kg snapshot create` takes one."
        return
    yield from _table(result.snapshots)
    if result.truncated:
        yield f"({out_of(len(result.snapshots), result.total)})"


def deleted(result: ContextSnapshot) -> Iterator[str]:
    yield f"Deleted snapshot {_name(result)}, taken {_time(result.timestamp)}."


def pruned(result: Pruned) -> Iterator[str]:
    size = result.freed_bytes
    freed = f"{size / 1e6:,.1f} MB" if size >= 10**6 else f"{size / 1e3:.0f} kB"
    done = (
        f"Deleted {counted(len(result.snapshots), 'expired snapshot')}"
        if result.snapshots
        else "No snapshot has expired"
    )
    yield f"{done}. Freed {freed}." if size else f"{done}."


def setup(result: Setup) -> Iterator[str]:
    if result.action == "unchanged":
        yield f"{result.path} {'already has' if result.text else 'does not have'} our lines. Nothing to do."
    elif result.dry_run:
        yield f"{_PLANS[result.action]} {result.path}:"
        yield from result.text.splitlines()
    elif result.action == "removed":
        yield f"Removed our lines from {result.path}."
    else:
        yield f"{result.action.capitalize()} our lines in {result.path}:"
        yield from result.text.splitlines()
        yield f"`kg setup {result.target} --remove` takes them out."


def _table(items: Sequence[ContextSnapshot]) -> Iterator[str]:
    rows = [_COLUMNS, *map(_cells, items)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(map(str.ljust, row, widths)).rstrip()


def _cells(item: ContextSnapshot) -> tuple[str, ...]:
    expires = _time(item.expires_at) if item.expires_at else "never"
    state = _state(item.vcs_state)
    return item.id, str(item.version), _time(item.timestamp), state, item.freshness, expires, item.label or ""


def _name(item: ContextSnapshot) -> str:
    return f"{item.id} ({item.label})" if item.label else item.id


def _state(state: VcsSnapshot) -> str:
    if state.commit is None:
        return f"{state.branch} with no commit" if state.branch else "-"
    return f"{state.branch or 'HEAD'} at {state.commit[:8]}{' with edits' if state.dirty else ''}"


def _time(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"
