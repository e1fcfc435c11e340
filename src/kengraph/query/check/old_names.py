"""Find where the name of a removed or renamed definition still stands.

These places may be broken, but the graph cannot prove it. A place that resolved to the definition at the base is always
listed, unless the change plainly gave it a new meaning.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from kengraph.frameworks.file_types import language_named
from kengraph.model import paths
from kengraph.model.calls import UseKind
from kengraph.model.changes import Finding
from kengraph.model.graph import CODE_KINDS, TYPE_KINDS, Node, fileless_id, is_records, is_special_name
from kengraph.model.text_files import TextKind
from kengraph.query import names
from kengraph.query.check.likelihood import follows_its_holder, has_namesakes, is_rare
from kengraph.query.check.references import describe_change, is_comparable
from kengraph.query.comparison import Comparison
from kengraph.query.possible import PossibleUse, can_be_spelled, possible_uses, wanted_for
from kengraph.query.sites import excerpt
from kengraph.query.unread import contains_name
from kengraph.store.reader import StoredEdge

_PLACEHOLDER = re.compile(r"\{[{%]")
_HISTORY = re.compile(
    r"(?i)(?:^|/)(?:migrations?|db/migrate|db/changelog|alembic/versions|cassettes)/"
    r"|\.(?:patch|diff|log|lock|orig)$|-lock\.\w+$"
)

Place = tuple[str, int]


def old_names(comparison: Comparison, gone: Iterable[str], certain: Iterable[Finding]) -> list[Finding]:
    """List the places of the removed or moved nodes `gone`, likeliest first, without those that are `certain`."""
    reported = {(finding.path, finding.line, finding.target) for finding in certain}
    by_name: dict[str, list[_OldName]] = defaultdict(list)
    partly_renamed = _partly_renamed(comparison)
    for id_ in (*gone, *partly_renamed):
        node = comparison.old_node(id_)
        if can_be_spelled(node) and node.kind != "module" and node.path and not _HISTORY.search(node.path):
            by_name[node.name].append(_OldName(comparison, id_, partly_renamed.get(id_)))
    ranked = []
    for namesakes in by_name.values():
        ids = {name.id for name in namesakes}
        seen = {(path, line) for path, line, target in reported if target in ids}
        for rank, finding in sorted((pair for name in namesakes for pair in name.findings()), key=_order):
            if (finding.path, finding.line) not in seen:
                seen.add((finding.path, finding.line))
                ranked.append((rank, finding))
    return [finding for _, finding in sorted(ranked, key=_order)]


def is_history(path: str) -> bool:
    return bool(_HISTORY.search(path)) or paths.is_changelog(path)


def _partly_renamed(comparison: Comparison) -> dict[str, str]:
    """Map ids to new names, where a definition was renamed but a later assignment keeps the old name defined."""
    added: dict[tuple[str, str], list[Node]] = defaultdict(list)
    for node in map(comparison.new_node, comparison.added):
        added[node.path or "", node.fqn.rpartition(".")[0]].append(node)
    found = {}
    for id_ in sorted(comparison.before.keys() & comparison.after.keys()):
        old, new = comparison.old_node(id_), comparison.new_node(id_)
        siblings = added.get((old.path or "", old.fqn.rpartition(".")[0]))
        if not siblings or not (old.path and old.line and new.line) or not can_be_spelled(old):
            continue
        if comparison.line_now(old.path, old.line) or comparison.is_new_line(old.path, new.line):
            continue
        written, lines = comparison.old.lines(old.path)[old.line - 1], comparison.new.lines(old.path)
        for sibling in siblings:
            if lines[(sibling.line or 1) - 1].replace(sibling.name, old.name).strip() == written.strip():
                found[id_] = sibling.name
    return found


def _order(ranked: tuple[int, Finding]) -> tuple[object, ...]:
    rank, finding = ranked
    return not finding.is_likely, rank, paths.reading_order(finding.path), finding.line, finding.target


class _OldName:
    """One definition that is no longer where it was."""

    def __init__(self, comparison: Comparison, id_: str, new_name: str | None) -> None:
        """`new_name` is given if it was renamed, and yet the graph still has a node with its id."""
        self.id = id_
        self._new_name = new_name
        self._comparison = comparison
        self._key = comparison.before[id_]
        self._node = comparison.old_node(id_)
        self._wanted = wanted_for(comparison.old, self._key)
        self._word = re.findall(r"\w+", self._node.name)[0]
        self._containers = comparison.old.containers(self._key)

    def findings(self) -> Iterator[tuple[int, Finding]]:
        """Yield each place with its rank: those that resolved to the definition, then other code, then text."""
        if self._is_implicit():
            return
        if self.id in self._comparison.moved:
            yield from ((2, self._finding(use.path, use.line, use.column)) for use in self._old_addresses())
            return
        for path, line, column in self._lost_places():
            yield 0, self._finding(path, line, column, not self._reaches_another_name(path, line, column))
        uses = self._unexplained_uses()
        for use in uses:
            finding = self._finding(use.path, use.line, use.column, self._is_likely(use, len(uses)))
            yield 1 if isinstance(use.kind, UseKind) else 2, finding

    def _finding(self, path: str, line: int, column: int, is_likely: bool = True) -> Finding:
        text = excerpt((self._comparison.new_unread.text(path) or "").split("\n")[line - 1], column)
        change = (
            f"seems to be `{self._new_name}` now" if self._new_name else describe_change(self._comparison, self._key)
        )
        message = f"`{text}` may mean {self.id}, which {change}."
        return Finding("old-name", path, line, self.id, message, is_likely=is_likely)

    def _is_implicit(self) -> bool:
        """Whether it is a constructor or a special method, which code runs without naming it."""
        language, name = language_named(self._wanted.language), self._node.name
        rules = language and language.call_rules
        return is_special_name(name) or name == self._wanted.owner or bool(rules and name == rules.constructor)

    def _old_addresses(self) -> Iterator[PossibleUse]:
        """Yield the text that names a moved definition together with its old module, as in "shop.add_tax"."""
        moved = self._comparison.new_node(self._comparison.moved[self.id])
        if self._wanted.owner or moved.fqn == self._node.fqn:
            return
        old, new = (r"\b" + r"[.:/\\]+".join(map(re.escape, n.fqn.split("."))) + r"\b" for n in (self._node, moved))
        if self._still_exists or not any(self._comparison.new.spellings.files_with(self._word)):
            return
        for use in filter(self._may_be_run, self._uses_now):
            if re.search(old, use.line_text) and not re.search(new, use.line_text):
                yield use

    def _lost_places(self) -> Iterator[tuple[str, int, int]]:
        """Yield the unedited places that resolved to the definition, whatever they resolve to now."""
        comparison = self._comparison
        if self._new_name:
            assignment = comparison.new_node(self.id)
            yield assignment.path or "", assignment.line or 1, assignment.column or 1
        for edge in self._old_edges:
            if not is_comparable(comparison, edge.path) or not (site := comparison.site_now(*edge.site)):
                continue
            path, line, column = site
            now = comparison.new.lines(path)[line - 1]
            if contains_name(now, self._word) and not self._has_new_meaning(edge, path, line, column):
                yield path, line, column

    def _has_new_meaning(self, edge: StoredEdge, path: str, line: int, column: int) -> bool:
        """Whether the change meant the place to refer to something else, as opposed to leaving it to a namesake."""
        comparison, new = self._comparison, self._comparison.new
        if self._new_name or (path, line) in self._places_now:
            return False
        targets = [e.target for e in new.at(path, line, column) if e.kind not in ("contains", "imports")]
        if ours := [key for key in targets if new.node(key).path]:
            namesakes = (key for key in ours if new.node(key).name == self._node.name)
            if any(comparison.old.find(*new.address(key)) is None for key in namesakes) or not self._holders:
                return True
            if self._still_exists and self.id not in comparison.renamed:
                return True  # an override or an overload was removed, and another takes its calls
        edited = (p for p in (edge.path, self._node.path or "") if p in comparison.before)
        return any(contains_name(text, self._word) for p in edited for text in comparison.new_lines(p).values())

    def _reaches_another_name(self, path: str, line: int, column: int) -> bool:
        """Whether the old name is now only a local alias, as after the import of a default export. That still works."""
        new = self._comparison.new
        targets = (new.node(edge.target) for edge in new.at(path, line, column) if edge.kind in ("calls", "references"))
        named = {node.name for node in targets if node.path}
        return bool(named) and self._node.name not in named

    def _unexplained_uses(self) -> list[PossibleUse]:
        """List the possible uses, without those that were known to be something else at the base."""
        comparison = self._comparison
        uses = [] if self._still_exists else list(filter(self._may_be_run, self._uses_now))
        if not uses:
            return []
        before = {(use.path, use.line) for use in possible_uses(comparison.old, comparison.old_unread, self._wanted)}
        before.update((edge.path, edge.line) for edge in self._old_edges)
        suspects = {(comparison.path_now(path), comparison.line_now(path, line)) for path, line in before}
        return [use for use in uses if (use.path, use.line) in suspects or comparison.is_new_line(use.path, use.line)]

    def _may_be_run(self, use: PossibleUse) -> bool:
        """Whether the place can depend on the definition. Comments, prose and records of the past cannot."""
        if use.kind == TextKind.COMMENT or is_records(use.path) or _HISTORY.search(use.path):
            return False
        if isinstance(use.kind, TextKind) and self._is_setting:
            return False
        if use.kind == TextKind.PROSE:
            return not self._comparison.new.is_parsed(use.path) and bool(_PLACEHOLDER.search(use.line_text))
        if use.kind in (TextKind.TEXT, TextKind.CONFIG) and paths.is_changelog(paths.base_name(use.path) + "."):
            return False
        if paths.is_test(self._node.path or "") and isinstance(use.kind, UseKind):
            return paths.is_test(use.path) or use.is_related
        return True

    def _is_likely(self, use: PossibleUse, places: int) -> bool:
        """Whether the place deserves a line of its own: the name is distinctive, or it follows its owner's name."""
        if follows_its_holder(use, self._wanted):
            return True
        return not self._has_namesakes and is_rare(self._word, places, self._is_visible)

    @cached_property
    def _is_setting(self) -> bool:
        """Whether the name is still the key of a setting, which is then what text means by it."""
        return self._comparison.new.find(None, fileless_id("config_key", self._node.name)) is not None

    @cached_property
    def _is_visible(self) -> bool:
        """Whether it is at the top level of its file, or a member of a type that still exists."""
        kinds = {self._comparison.old.node(key).kind for key in self._containers}
        return kinds <= {"module"} or bool(kinds <= TYPE_KINDS and self._holders)

    @cached_property
    def _has_namesakes(self) -> bool:
        return has_namesakes(self._comparison.new, self.id, self._wanted)

    @cached_property
    def _holders(self) -> list[int]:
        """The keys that its module or type has in the new graph."""
        return list(filter(None, map(self._comparison.key_now, self._containers)))

    @cached_property
    def _still_exists(self) -> bool:
        """Whether its module or type still has the name: as an overload, by inheritance or by an import."""
        members = (names.member(self._comparison.new, holder, self._node.name) for holder in self._holders)
        return not self._new_name and any(members)

    @cached_property
    def _old_edges(self) -> list[StoredEdge]:
        old = self._comparison.old
        edges = old.incoming(self._key, "calls", "references", "type_ref", "extends", "implements")
        return [edge for edge in edges if not is_records(edge.path) and old.node(edge.source).kind in CODE_KINDS]

    @cached_property
    def _uses_now(self) -> list[PossibleUse]:
        return possible_uses(self._comparison.new, self._comparison.new_unread, self._wanted)

    @cached_property
    def _places_now(self) -> set[Place]:
        return {(use.path, use.line) for use in self._uses_now}
