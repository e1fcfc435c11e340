"""The project as a whole: its index and its settings."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from kengraph.model.graph import NOTE_FORMATS
from kengraph.model.text import first_few
from kengraph.model.text_files import MINIFIED
from kengraph.render.text.notes import outgoing
from kengraph.render.text.phrases import counted, cut, share

if TYPE_CHECKING:
    from kengraph.model.index_report import IndexReport, SkippedFile
    from kengraph.model.results import Configuration, LanguageStatus, Repository, Status

_MAX_UPDATED = 5  # files that are named after one update


def index_report(report: IndexReport) -> Iterator[str]:
    changes = {"read": report.extracted, "linked": report.relinked, "removed": report.removed}
    done = ", ".join(f"{count:,} {verb}" for verb, count in changes.items() if count) or "nothing changed"
    sizes = f"{counted(report.files, 'file')}, {counted(report.nodes, 'node')}, {counted(report.edges, 'edge')}"
    yield f"{sizes} ({done}) in {report.seconds:.1f} s"


def updated(paths: Sequence[str]) -> Iterator[str]:
    yield f"Updated {first_few(paths, _MAX_UPDATED)}"


def skipped_files(skipped: Sequence[SkippedFile], limit: int) -> Iterator[str]:
    yield f"Skipped {counted(len(skipped), 'file')}:"
    yield from cut([f"  {file.path}: {file.reason}" for file in skipped], limit)


def newly_skipped(skipped: Sequence[SkippedFile], limit: int) -> Iterator[str]:
    """Minified files are only counted, since they are often many and need no cure."""
    others = [file for file in skipped if file.reason != MINIFIED]
    if others:
        yield from skipped_files(others, limit)
    if minified := len(skipped) - len(others):
        yield f"Skipped {counted(minified, 'minified file')}. `kg status` lists what is skipped."


def _calls(language: LanguageStatus) -> str:
    total = counted(language.calls, "call")
    resolved = f"{language.project_calls:,} into the project, {language.external_calls:,} out of it"
    return f"{total}: {resolved}, {language.unresolved_calls:,} unresolved" if language.calls else total


def _head(repository: Repository) -> str:
    if repository.commit is None:
        return f"{repository.branch} with no commit" if repository.branch else "no commit"
    return f"{repository.branch or 'detached'} at {repository.commit[:8]}"


def status(result: Status, limit: int) -> Iterator[str]:
    yield f"{result.root}  (kg {result.versions['kengraph']}, index format {result.versions['index']})"
    yield f"{counted(result.files, 'file')}, {counted(result.nodes, 'node')}, {counted(result.edges, 'edge')}"
    width = max(map(len, result.languages), default=0)
    for name, language in result.languages.items():
        calls = _calls(language) if language.is_parsed else "not parsed"
        line = f"  {name:{width}}  {counted(language.files, 'file'):>12}"
        yield line if name in NOTE_FORMATS else f"{line}  {calls}"
    if result.repositories:
        yield "Repositories:"
        width = max(len(repository.path) for repository in result.repositories)
        yield from cut([f"  {member.path:{width}}  {_head(member)}" for member in result.repositories], limit)
    if result.frameworks:
        yield f"Frameworks: {', '.join(result.frameworks)}"
    if result.unread_frameworks:
        yield f"Frameworks that kg does not read, so their uses may lack edges: {', '.join(result.unread_frameworks)}"
    links = result.links
    if links.resolved or links.unresolved or links.ambiguous:
        counts = f"{links.resolved:,} resolved, {links.unresolved:,} unresolved, {len(links.ambiguous):,} ambiguous"
        yield f"Links in notes: {counts}"
        yield from cut([f"  {outgoing(link)}" for link in links.ambiguous], share(limit, 4))
    if result.skipped:
        yield from skipped_files(result.skipped, limit)
    if result.warnings:
        yield f"{counted(len(result.warnings), 'warning')}:"
        yield from cut([f"  {warning}" for warning in result.warnings], limit)
    if result.syntax_errors:
        yield f"Found syntax errors, or syntax unknown to the parser, in {counted(len(result.syntax_errors), 'file')}:"
        yield from cut([f"  {path}" for path in result.syntax_errors], limit)
    if result.left_out:
        yield "Left out as dependencies or build output (the setting `include` brings one back):"
        yield from cut([f"  {folder}/" for folder in result.left_out], limit)
    if result.ignored_repositories:
        yield "Repositories that git ignores, and so are not indexed (the setting `include` brings one in):"
        yield from cut([f"  {folder}/" for folder in result.ignored_repositories], limit)


def configuration(result: Configuration) -> Iterator[str]:
    for key, setting in result.settings.items():
        yield f"# {setting.meaning}{' (default)' if setting.value == setting.default else ''}"
        yield f"{key} = {json.dumps(setting.value, ensure_ascii=False)}"
