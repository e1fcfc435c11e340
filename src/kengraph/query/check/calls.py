"""Find the calls that no longer fit a changed signature.

A call is reported only if it fits none of the definitions that it may run, and either fitted at the base or is new.
Signatures and arguments are read from the stored text, so this adds nothing to indexing.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from kengraph.code.call_rules import CallRules, Declaration, Signature
from kengraph.frameworks.file_types import language_named
from kengraph.model.calls import UseKind
from kengraph.model.changes import Finding
from kengraph.model.graph import TYPE_KINDS, is_records
from kengraph.query.check.likelihood import follows_its_holder, has_namesakes, is_rare
from kengraph.query.comparison import Comparison, unformatted
from kengraph.query.inheritance import lineage, overrides_of, with_subclasses
from kengraph.query.possible import can_be_spelled, possible_uses, wanted_for
from kengraph.query.sites import excerpt
from kengraph.store.reader import GraphReader

_MAX_LINES = 200  # of a call's arguments
_NEARBY_LINES = 3  # in which code may say that it expects the call to fail
_OVERLOAD_SUFFIX = re.compile(r"(?:\([^/]*\))?(?:~\d+)?$")
_NAME = re.compile(r"[$#]?\w+(?:[?!](?![.=]))?")
_MAY_CALL = (UseKind.CALL, UseKind.ATTRIBUTE)  # in some languages a call needs no brackets
_MAX_RECEIVER = 200  # characters
_PATH = re.compile(r"[\w.:]*$")
_RECEIVER = re.compile(r"(\w*)(\)?)\s*(\.|->|::)\s*$")


class _Site(NamedTuple):
    path: str
    line: int
    column: int


class _Verdict(NamedTuple):
    mismatch: str | None  # None if the call fits


def broken_calls(comparison: Comparison) -> Iterator[Finding]:
    old, new = _Calls(comparison.old), _Calls(comparison.new)
    for before, after in _changed_signatures(comparison, old, new):
        old_sites = {_Site(*now): site for site in old.sites_of(before) if (now := comparison.site_now(*site))}
        for site in sorted({*old_sites, *new.sites_of(after), *_rewritten_sites(comparison, before)}):
            # Where there are overloads, a call that fits none of them no longer resolves.
            targets = new.targets_at(site) or (after if new.may_be_unresolved_for_its_arguments(site) else [])
            verdict = new.judge(site, targets)
            if verdict is None or verdict.mismatch is None or _may_be_misread(comparison, site, targets):
                continue
            was = old_sites.get(site)
            fitted = was is not None and old.judge(was, old.targets_at(was)) == _Verdict(None)
            if fitted or (was is None and comparison.is_new_line(site.path, site.line)):
                target = comparison.new.node(targets[0]).id
                yield Finding("broken-call", site.path, site.line, target, f"{target} now {verdict.mismatch}.")


def possibly_broken_calls(comparison: Comparison, certain: Iterable[Finding]) -> Iterator[Finding]:
    """Find the unresolved calls of a changed function's name that fitted it at the base, and no longer do."""
    old, new, graph = _Calls(comparison.old), _Calls(comparison.new), comparison.new
    seen = {(finding.path, finding.line) for finding in certain}
    for before, after in _changed_signatures(comparison, old, new):
        node, was = graph.node(after[0]), comparison.old.node(before[0])
        if node.kind != "function" or not can_be_spelled(node) or new.is_called_unnamed(after[0]):
            continue
        wanted = wanted_for(graph, after[0])
        uses = possible_uses(comparison.old, comparison.old_unread, wanted_for(comparison.old, before[0]))
        is_telling = is_rare(node.name, len(uses)) and not has_namesakes(graph, node.id, wanted)
        for use in (use for use in uses if use.kind in _MAY_CALL and old.share_rules(use.path, was.path or "")):
            earlier = _Site(use.path, use.line, use.column)
            now = comparison.site_now(*earlier)
            site = _Site(*now) if now else None
            if site is None or (site.path, site.line) in seen or new.targets_at(site):
                continue
            verdict = new.judge(site, after)
            if verdict and verdict.mismatch and old.judge(earlier, before) == _Verdict(None):
                seen.add((site.path, site.line))
                message = f"`{excerpt(use.line_text, use.column)}` may mean {node.id}, which now {verdict.mismatch}."
                is_likely = follows_its_holder(use, wanted) or is_telling
                yield Finding("old-signature", site.path, site.line, node.id, message, is_likely=is_likely)


def _changed_signatures(comparison: Comparison, old: _Calls, new: _Calls) -> Iterator[tuple[list[int], list[int]]]:
    """Yield the old and the new keys of each function or type, with its overloads."""
    before, after = old.by_name(comparison.before, comparison.moved), new.by_name(comparison.after, {})
    for name in sorted(before.keys() & after.keys()):
        if old.signatures_of(before[name]) != new.signatures_of(after[name]):
            yield before[name], after[name]


def _rewritten_sites(comparison: Comparison, old_keys: list[int]) -> Iterator[_Site]:
    """Yield the new, unresolved calls that are spelled as a resolved call in the same definition was at the base."""
    for edge in (edge for key in old_keys for edge in comparison.old.incoming(key, "calls")):
        source = comparison.key_now(edge.source) if edge.path in comparison.before else None
        callee = _callee_text(comparison.old, _Site(*edge.site)) if source else None
        for call in comparison.new.unresolved_in(source) if source and callee else ():
            site = _Site(*call.site)
            if comparison.is_new_line(call.path, call.line) and _callee_text(comparison.new, site) == callee:
                yield site


def _callee_text(graph: GraphReader, site: _Site) -> str | None:
    """Return the called name with the names before it, such as `shop.door.open`. None after any other expression."""
    line = graph.lines(site.path)[site.line - 1]
    name, path = _NAME.match(line, site.column - 1), _PATH.search(line[: site.column - 1][-_MAX_RECEIVER:])
    return path[0] + name[0] if name and path and not path[0].startswith((".", ":")) else None


def _may_be_misread(comparison: Comparison, site: _Site, targets: list[int]) -> bool:
    """Whether the call, its target or another definition of the name is in a file that was not read in full."""
    nodes = list(map(comparison.new.node, targets))
    if any(comparison.is_unread(path) for path in (site.path, *(node.path or "" for node in nodes))):
        return True
    return any(comparison.new_unread.defining(node.name, node.path) for node in nodes)


class _Calls:
    """The calls and signatures of one graph."""

    def __init__(self, graph: GraphReader) -> None:
        self._graph = graph
        self._rules = cache(self._rules_of)

    def by_name(self, keys: Mapping[str, int], moved: Mapping[str, str]) -> dict[str, list[int]]:
        """Group the functions and types by id, leaving out the part of it that tells overloads apart."""
        groups = defaultdict(list)
        for id_, key in keys.items():
            node = self._graph.node(key)
            if (node.kind == "function" or node.kind in TYPE_KINDS) and node.path and self._rules(node.path):
                groups[_OVERLOAD_SUFFIX.sub("", moved.get(id_, id_), count=1)].append(key)
        return groups

    def signatures_of(self, keys: list[int]) -> set[object]:
        """Return a value that differs between two graphs if the signatures do."""
        return {
            tuple(self._implicit_constructors(key))
            if self._is_type(key)
            else (unformatted(self._declaration(key).header), self._graph.node(key).attrs.get("is_static"))
            for key in keys
        }

    def sites_of(self, keys: list[int]) -> Iterator[_Site]:
        graph = self._graph
        for key in keys:
            callees = with_subclasses(graph, key)
            kinds = ("calls", "references") if self._is_type(key) else ("calls",)
            edges = (edge for callee in callees for edge in graph.incoming(callee, *kinds))
            yield from (_Site(*edge.site) for edge in edges if not is_records(edge.path))

    def share_rules(self, path: str, other: str) -> bool:
        return type(self._rules(path)) is type(self._rules(other))

    def is_called_unnamed(self, key: int) -> bool:
        """Whether it is a constructor, whose name is that of every other constructor or of its type."""
        node = self._graph.node(key)
        rules, owners = self._rules(node.path or ""), map(self._graph.node, self._graph.containers(key))
        return bool(rules and node.name == rules.constructor) or any(
            owner.name == node.name and owner.kind in TYPE_KINDS for owner in owners
        )

    def targets_at(self, site: _Site) -> list[int]:
        return [edge.target for edge in self._graph.at(*site) if edge.kind == "calls"]

    def may_be_unresolved_for_its_arguments(self, site: _Site) -> bool:
        rules = self._rules(site.path)
        return bool(rules and (rules.has_overloads or rules.resolves_by_arguments) and self._graph.unresolved_at(*site))

    def judge(self, site: _Site, targets: list[int]) -> _Verdict | None:
        """None if it is in doubt whether the call fits."""
        rules, lines = self._rules(site.path), self._graph.lines(site.path)
        name = _NAME.match(lines[site.line - 1], site.column - 1)
        if not rules or not name or not targets:
            return None
        nearby = "\n".join(lines[max(0, site.line - 1 - _NEARBY_LINES) : site.line + _NEARBY_LINES])
        text = "\n".join([name.string[name.end() :], *lines[site.line : site.line + _MAX_LINES]])
        if re.search(rules.expects_error, nearby) or (arguments := rules.arguments(text)) is None:
            return None
        signatures = [found for target in targets for found in self._candidates(site, name[0], target, rules)]
        reasons = [rules.mismatch(signature, arguments) for signature in signatures if signature]
        if None in reasons:
            return _Verdict(None)
        if not reasons or None in signatures:
            return None
        return _Verdict(reasons[0] if len(set(reasons)) == 1 else "has no overload that takes these arguments")

    def _candidates(self, site: _Site, written: str, target: int, rules: CallRules) -> list[Signature | None]:
        """List the signatures of all that the call may run. One that is in doubt is None."""
        graph, node = self._graph, self._graph.node(target)
        if (
            node.path is None
            or self._rules(node.path) is None
            or (node.kind != "function" and not self._is_type(target))
            or self._is_called_differently(target, rules)
        ):
            return [None]
        owner = next(filter(self._is_type, graph.containers(target)), None)
        is_constructor = owner is not None and node.name in (rules.constructor, graph.node(owner).name)
        edges = graph.at(*site)
        if self._is_type(target) or (is_constructor and written != rules.constructor and self._names_type(site)):
            named = [e.target for e in edges if e.kind == "references" and self._is_type(e.target)]
            type_ = next(iter(named), target if self._is_type(target) else owner)
            return self._constructors(type_ or target, target, rules)
        is_alias = owner is None and not any(edge.inferred for edge in edges)
        is_symbol = re.search(r"(?<!:):$", graph.lines(site.path)[site.line - 1][: site.column - 1])
        if (written != node.name and not is_alias) or is_symbol or node.attrs.get("is_property"):
            return [None]
        functions = self._namesakes(target, owner, rules)
        if rules.is_dynamic and any(edge.receiver for edge in edges):
            functions += overrides_of(graph, target)
        is_bound = self._is_bound(site)
        signatures = [self._signature(key, is_bound) for key in functions]
        is_open = owner is not None and any(graph.node(key).path is None for key in lineage(graph, owner))
        may_be_inherited = rules.has_overloads and (is_open or node.name in rules.inherited_names)
        return [*signatures, None] if may_be_inherited else signatures

    def _is_called_differently(self, target: int, rules: CallRules) -> bool:
        """From another language, a receiver or a continuation is an argument, and constructors have other names."""
        node = self._graph.node(target)
        own = self._rules(node.path or "")
        if own is None or type(own) is type(rules):
            return False
        is_extension = own.has_extensions and self._is_extension(target, own)
        return self._is_type(target) or is_extension or bool(node.attrs.get("is_async"))

    def _constructors(self, type_: int, target: int, rules: CallRules) -> list[Signature | None]:
        graph, name = self._graph, self._graph.node(type_).name
        functions = [] if self._is_type(target) else self._namesakes(target, None, rules, with_extensions=False)
        if rules.has_overloads:
            functions += graph.members_named(type_, rules.constructor or name)
            functions += (key for key in graph.definitions_named(name) if self._is_extension(key, rules))
        return [*(self._signature(key, True) for key in functions), *self._implicit_constructors(type_)]

    def _namesakes(self, function: int, owner: int | None, rules: CallRules, with_extensions: bool = True) -> list[int]:
        """Return the function with its overloads, and with its other definitions, as for another platform."""
        graph, node = self._graph, self._graph.node(function)
        named = graph.definitions_named(node.name)
        found = [function, *(key for key in named if graph.node(key).fqn == node.fqn)]
        if rules.has_overloads and owner:
            # The receiver may be of a subclass, which can add overloads.
            family = with_subclasses(graph, owner)
            inherited = (key for base in lineage(graph, owner) for key in graph.members_named(base, node.name))
            added = (key for type_ in family[1:] for key in graph.members_named(type_, node.name))
            found += [*inherited, *(key for key in added if not self._overrode(key))]
        if rules.has_extensions and with_extensions:
            found += (key for key in named if self._is_extension(key, rules))
        return list(dict.fromkeys(found))

    def _overrode(self, key: int) -> bool:
        """Whether a method is an override, or says that it is although its base has changed."""
        marked = re.search(r"(?i)\boverride\b", self._declaration(key).header)
        return bool(marked or self._graph.outgoing(key, "overrides"))

    def _is_extension(self, key: int, rules: CallRules) -> bool:
        node = self._graph.node(key)
        is_ours = node.kind == "function" and type(self._rules(node.path or "")) is type(rules)
        return is_ours and rules.is_extension(self._declaration(key))

    def _signature(self, key: int, is_bound: bool) -> Signature | None:
        node = self._graph.node(key)
        rules = self._rules(node.path or "")
        return rules.signature(self._declaration(key), is_bound) if rules and node.kind == "function" else None

    def _implicit_constructors(self, type_: int) -> list[Signature | None]:
        graph = self._graph
        rules = self._rules(graph.node(type_).path or "")
        types = [
            self._declaration(key) if graph.node(key).path and self._is_type(key) else None
            for key in lineage(graph, type_)
        ]
        return rules.implicit_constructors(types) if rules else [None]

    def _names_type(self, site: _Site) -> bool:
        """Whether the call names a type, there or as its receiver, as opposed to `super` or a variable."""
        return self._is_type_at(site) or not self._is_bound(site)

    def _is_bound(self, site: _Site) -> bool:
        """Whether the name does not follow a type or a path, so that a method's receiver is not an argument."""
        before = self._graph.lines(site.path)[site.line - 1][: site.column - 1]
        found = _RECEIVER.search(before[-_MAX_RECEIVER:])
        if found is None:
            return True
        if found[3] == "::" or re.search(r"(?:\bcls|\b__class__|\btype\(\w+\)|\(\*[\w.]+\))\.$", before):
            return False
        return bool(found[2]) or not self._is_type_at(site._replace(column=site.column - len(found[0])))

    def _is_type_at(self, site: _Site) -> bool:
        return any(self._is_type(edge.target) for edge in self._graph.at(*site) if edge.kind != "contains")

    def _is_type(self, key: int) -> bool:
        return self._graph.node(key).kind in TYPE_KINDS

    def _declaration(self, key: int) -> Declaration:
        graph, node = self._graph, self._graph.node(key)
        owner = next(map(graph.node, graph.containers(key)), None)
        return Declaration(node, graph.lines(node.path or ""), graph.first_line(key), owner)

    def _rules_of(self, path: str) -> CallRules | None:
        language = language_named(self._graph.summary.language_of(path)[0]) if path else None
        return language.call_rules if language else None
