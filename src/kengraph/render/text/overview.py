"""An overview, as someone would put it on a whiteboard."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, groupby
from shlex import quote

from kengraph.model.hints import command, shows_all
from kengraph.model.overview import Overview, OverviewItem, OverviewPart, PartCycle
from kengraph.model.paths import base_name, common_folder
from kengraph.model.text import comma_list, shortened
from kengraph.render.text.parts import language_shares, part_contents
from kengraph.render.text.phrases import counted

_VERBS = {"code": "->", "requests": "sends requests to", "links": "->"}
_LANGUAGES = 5
_MINOR = 0.01  # of all lines
_BRIEF = 45  # characters: such a description leaves room for the highlights
_HIGHLIGHTS, _LIBRARIES = 72, 120  # characters
_LONG_PATH = 64
_SUMMARY = 90  # characters of a definition's description


def overview(result: Overview) -> Iterator[str]:
    yield from _heading(result)
    names = {part.path: part.name for part in result.parts}
    blocks = (_parts(result), _dependencies(result, names), _entry_points(result), _contents(result), _notes(result))
    for block in blocks:
        yield from block
    folders = [part.path for part in result.parts if part.path.endswith("/")]
    hints = [f"{command('overview', quote(folders[0]))} goes one level down"] if folders else []
    if result.truncated:
        hints.append(shows_all())
    if hints:
        yield from ("", f"({'; '.join(hints)})")


def _heading(result: Overview) -> Iterator[str]:
    yield f"{result.path or result.name}{': ' if result.description else ''}{result.description}"
    if not result.files:
        yield "No code or notes are indexed."
    elif result.role == "notes":
        yield f"{counted(result.files, 'note')}, {counted(result.lines, 'line')}"
    else:
        main = language_shares(result, _LANGUAGES)
        yield f"{counted(result.lines, 'line')} in {counted(result.files, 'file')} of {result.role}: {', '.join(main)}"
    if result.frameworks:
        yield f"Frameworks: {', '.join(result.frameworks)}"
    yield from _inline(result, "libraries", "Most imported", width=_LIBRARIES if result.truncated else 0)
    yield from _inline(result, "set_aside", "Files set aside", lambda x: _with(f"{x.name} {x.count:,}", x.related))


def _parts(result: Overview) -> Iterator[str]:
    """Parts of one folder stand together. Small ones that say nothing of themselves share a line."""
    small = [part for part in result.parts if _is_minor(result, part)]
    small = small if len(small) > 1 else []
    by_folder: dict[str, list[OverviewPart]] = {}
    for part in result.parts:
        if part not in small:
            by_folder.setdefault(part.path.removesuffix(_last(part.path)), []).append(part)
    if result.parts:
        yield from ("", f"Parts ({_out_of(result, 'parts')}):")
    for folder, parts in by_folder.items():
        is_nested = folder != result.path and len(parts) > 1
        if is_nested:
            yield f"  {folder}"
        for part in parts:
            label = f"  {_last(part.path)}" if is_nested else part.path.removeprefix(result.path)
            yield f"  {label}  {_size(result, part)}  {_about(part)}".rstrip()
    if small:
        yield f"  Smaller: {', '.join(part.path.removeprefix(result.path) for part in small)}"


def _is_minor(result: Overview, part: OverviewPart) -> bool:
    has_jobs = any((job.path or "").startswith(part.path) for job in result.jobs)
    is_plain = not (has_jobs or part.description or part.endpoints or part.models or part.role == "notes")
    return is_plain and part.lines < _MINOR * result.lines


def _size(result: Overview, part: OverviewPart) -> str:
    if part.role == "notes":
        return counted(part.files, "note")
    is_usual = part.language == next(iter(result.languages))
    lines = counted(part.lines, "line") + ("" if is_usual else f" of {part.language}")
    return ", ".join([lines, *part_contents(part)])


def _about(part: OverviewPart) -> str:
    if len(part.description) > _BRIEF or not part.highlights:
        return part.description
    return f"{part.description} [{comma_list(_fitting(part.highlights, _HIGHLIGHTS), part.folders)}]".lstrip()


def _dependencies(result: Overview, names: Mapping[str, str]) -> Iterator[str]:
    lines = [
        f"  {names[source]} {_VERBS[kind]} {', '.join(f'{names[x.target]} {x.count:,}' for x in group)}"
        for (source, kind), group in groupby(result.dependencies, lambda found: (found.source, found.kind))
    ]
    title, unit = ("Links", "link") if result.role == "notes" else ("Dependencies", "reference")
    if lines:
        yield from ("", f"{title} between parts ({_out_of(result, 'dependencies')}), with the number of {unit}s:")
        yield from lines
    yield from _block(
        _inline(result, "uses", "Uses outside", _with_count), _inline(result, "used_by", "Used from", _with_count)
    )
    yield from _block(*(_cycle(cycle, names) for cycle in result.cycles))
    if more := result.totals.get("cycles", 0) - len(result.cycles):
        yield f"And {counted(more, 'more cycle')}"


def _cycle(cycle: PartCycle, names: Mapping[str, str]) -> Iterator[str]:
    def name(path: str) -> str:
        return names.get(path) or _last(path)

    shown = [name(path) for path in cycle.parts if path in names]
    among = comma_list(shown, len(cycle.parts)) if shown else ", ".join(map(name, cycle.parts))
    yield f"Cycle among {among}, closed by:"
    for found in cycle.closed_by:
        edge = found.example
        example = f"  {_short(edge.path)}:{edge.line} uses {base_name(edge.target).rpartition('::')[2]}" if edge else ""
        yield f"  {name(found.source)} -> {name(found.target)} {found.count:,}{example}"
    if cycle.total > len(cycle.closed_by):
        yield f"  and {cycle.total - len(cycle.closed_by):,} more"


def _entry_points(result: Overview) -> Iterator[str]:
    if result.endpoints:
        total = result.totals["endpoints"]
        yield from ("", f"Endpoints ({total:,}):")
        for item in result.endpoints:
            others = f" and {counted(len(item.related), 'more file')}" if item.related else ""
            yield f"  {item.name}{'' if item.id else f' ({item.count:,})'}  {_place(item)}{others}"
        if more := total - sum(item.count for item in result.endpoints):
            yield f"  and {more:,} more"
    yield from _by_place(result, "commands", "Commands")
    yield from _by_place(result, "jobs", "Jobs")


def _contents(result: Overview) -> Iterator[str]:
    yield from _by_place(result, "models", "Data models")
    yield from _block(
        _inline(result, "services", "Services", lambda x: _with(x.name, x.related, "needs ")),
        _inline(result, "settings", "Environment variables"),
    )
    yield from _listed(
        result,
        "most_used",
        "Most used, with the number of files that use each",
        lambda x: f"{_with_count(x)}  {_place(x)}  {shortened(x.description, _SUMMARY)}",
        is_ranking=True,
    )


def _notes(result: Overview) -> Iterator[str]:
    yield from _listed(result, "docs", "Docs", lambda x: f"{x.path}  {'' if _is_file_name(x) else x.name}")
    title = "Hubs, with the number of notes that link to each"
    yield from _listed(result, "hubs", title, lambda x: f"{_note(x)}  {x.count:,}", is_ranking=True)
    yield from _listed(
        result,
        "clusters",
        "Clusters of linked notes",
        lambda x: f"{counted(x.count, 'note')}: {', '.join((x.name, *x.related))}",
    )
    yield from _block(_inline(result, "tags", "Tags", lambda x: f"#{_with_count(x)}"))
    yield from _listed(result, "orphans", "Orphans, with no link to or from another note", _note)
    yield from _listed(
        result, "unwritten", "Unwritten, with the number of notes that link to each", lambda x: f"{x.name}  {x.count:,}"
    )
    yield from _listed(result, "decisions", "Decisions", lambda x: f"{_with(x.name, [x.description])}  {x.id}")


def _listed(
    result: Overview, field: str, title: str, line: Callable[[OverviewItem], str], is_ranking: bool = False
) -> Iterator[str]:
    if items := getattr(result, field):
        yield from ("", f"{title}:" if is_ranking else f"{title} ({_out_of(result, field)}):")
        yield from (f"  {line(item)}".rstrip() for item in items)


def _by_place(result: Overview, field: str, title: str) -> Iterator[str]:
    """One line for each part, with the narrowest place that holds its items."""
    groups: dict[str, list[OverviewItem]] = {}
    for item in getattr(result, field):
        holders = (part.path for part in result.parts if item.path.startswith(part.path))
        groups.setdefault(next(holders, None) or item.path.removesuffix(_last(item.path)), []).append(item)
    if groups:
        yield from ("", f"{title} ({_out_of(result, field)}):")
    for first, *others in groups.values():
        files = {item.path or "" for item in (first, *others)}
        if others:
            place = _short(common_folder(files) or "./" if len(files) > 1 else min(files))
            yield f"  {', '.join(_telling_name(item, files) for item in (first, *others))}  {place}"
        else:
            yield f"  {_place(first)}" if _is_file(first) else f"  {first.name}  {_place(first)}"


def _is_file(item: OverviewItem) -> bool:
    return item.name == base_name(item.path or "")


def _telling_name(item: OverviewItem, files: set[str]) -> str:
    return (item.path or "").removeprefix(common_folder(files)) if _is_file(item) else item.name


def _inline(
    result: Overview,
    field: str,
    title: str,
    text: Callable[[OverviewItem], str] = lambda item: item.name,
    width: int = 0,
) -> Iterator[str]:
    if items := getattr(result, field):
        shown = list(map(text, items))
        yield f"{title}: {comma_list(_fitting(shown, width) if width else shown, result.totals[field])}"


def _fitting(names: Sequence[str], width: int) -> Sequence[str]:
    ends = accumulate(len(name) + len(", ") for name in names)
    return names[: max(1, sum(end <= width for end in ends))]


def _block(*pieces: Iterable[str]) -> list[str]:
    lines = [line for piece in pieces for line in piece]
    return ["", *lines] if lines else []


def _out_of(result: Overview, field: str) -> str:
    shown, total = len(getattr(result, field)), result.totals[field]
    return f"{total:,}" if shown == total else f"{shown:,} of {total:,}"


def _with(text: str, others: Iterable[str], prefix: str = "") -> str:
    return f"{text} ({prefix}{listed})" if (listed := ", ".join(others)) else text


def _with_count(item: OverviewItem) -> str:
    return f"{item.name} {item.count:,}"


def _place(item: OverviewItem) -> str:
    return _short(item.path or "") + (f":{item.line}" if item.line else "")


def _short(path: str) -> str:
    """Leave out the middle of a long path. Commands accept the end that remains."""
    first, *rest = path.split("/")
    return f"{first}/…/{'/'.join(rest[-2:])}" if len(path) > _LONG_PATH and len(rest) > 3 else path


def _is_file_name(item: OverviewItem) -> bool:
    return base_name(item.path or "").lower().startswith(f"{item.name.lower()}.")


def _note(item: OverviewItem) -> str:
    return f"{item.path}" if _is_file_name(item) else f"{item.path} ({item.name})"


def _last(path: str) -> str:
    return path[path.rstrip("/").rfind("/") + 1 :]
