"""`Project`'s questions that compare two states."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from kengraph.api._base import Questions
from kengraph.model.arguments import checked
from kengraph.model.errors import NoHistoryError, UsageError
from kengraph.model.options import DEFAULT_LIMIT
from kengraph.session.session import Session
from kengraph.session.unread import find, unread_files
from kengraph.sources import git

if TYPE_CHECKING:
    from kengraph.model.changes import CheckReport, Diff, Finding, Impact
    from kengraph.model.index_report import SkippedFile
    from kengraph.model.review import Review
    from kengraph.model.shared import SharedScope
    from kengraph.query.comparison import Comparison
    from kengraph.query.impact import Change
    from kengraph.store.reader import GraphReader

T = TypeVar("T")


@checked
class ChangeQuestions(Questions):
    """In these methods, a revision is a snapshot's id or label, or else a git revision."""

    def diff(self, base: str, target: str | None = None, *, limit: int = DEFAULT_LIMIT) -> Diff:
        """Return the differences between two revisions, or between `base` and this project's state."""
        from kengraph.query.diff import diff

        def up_to(new: Session) -> Diff:
            return compare(new.base(base), new, lambda comparison, old: diff(comparison, old, new.description, limit))

        if target is None:
            return up_to(self._session)
        with closing(self._session.at(target)) as past:
            return up_to(past)

    def impact(
        self,
        name: str | None = None,
        *,
        since: str | None = None,
        limit: int = DEFAULT_LIMIT,
        shared: str | None = None,
    ) -> Impact:
        """Return what depends on a definition, or on anything that has changed since a revision."""
        from kengraph.query.check.findings import check_change
        from kengraph.query.impact import impact

        def answer(change: Change, comparison: Comparison | None, base: str | None) -> Impact:
            findings = check_change(comparison, self._is_unlisted) if comparison else ()
            own = impact(change, base, [finding for finding in findings if not finding.is_old], limit)
            if shared is None:
                return own
            from kengraph.publish.check import broken_elsewhere
            from kengraph.publish.impact import with_impact
            from kengraph.session.shared import viewpoint

            with viewpoint(self._session, change.graph, shared) as view:
                broken = broken_elsewhere(view, comparison).findings if comparison else []
                return with_impact(view, own, change, comparison, broken, limit)

        if shared is not None and name is not None and since is None:
            from kengraph.session.shared import impact_of_name

            return self._session.ask(lambda graph: impact_of_name(self._session, graph, shared, name, limit))
        return self._about_change(name, since, answer)

    def test_arguments(
        self, runner: str, name: str | None = None, *, since: str | None = None, limit: int = 0
    ) -> tuple[str, ...]:
        """Return the tests of `impact`, best first, as arguments for pytest, unittest, go, cargo or maven, or files."""
        from kengraph.runners import runner_arguments

        return self._about_change(name, since, lambda change, *_: tuple(runner_arguments(change, runner, limit)))

    def check(
        self,
        *,
        since: str | None = None,
        all: bool = False,
        limit: int = 0,
        strict: bool = False,
        shared: str | None = None,
    ) -> CheckReport:
        """Report what a change has broken or made stale. With `all`, include what was already broken or stale.

        The base is by default the merge base with the default branch, or the last snapshot. With `strict`, possible
        findings also make the report `failed`, and so does a repository that could not be checked.
        """
        from kengraph.model.changes import CheckReport
        from kengraph.query.check.findings import check, check_change, possible_findings

        def report(
            base: str | None,
            found: list[Finding],
            unread: tuple[SkippedFile, ...],
            possible: Sequence[Finding] = (),
            scope: SharedScope | None = None,
        ) -> CheckReport:
            findings = [finding for finding in found if all or not finding.is_old]
            shown, already_broken = tuple(findings[: limit or None]), sum(finding.is_old for finding in found)
            return CheckReport(
                base,
                shown,
                len(findings),
                0 < limit < max(len(findings), len(possible)),
                already_broken,
                unread,
                tuple(possible[: limit or None]),
                len(possible),
                failed=bool(findings or (strict and (possible or (scope and scope.gaps)))),
                shared=scope,
            )

        def without_base(graph: GraphReader) -> CheckReport:
            unread = unread_files(self._session, graph)
            return report(None, check(graph, unread, self._is_unlisted), unread.listed(unread.with_links()))

        def with_base(comparison: Comparison, base: str) -> CheckReport:
            found = check_change(comparison, self._is_unlisted)
            possible = possible_findings(comparison, self._is_unlisted, found)
            unread = comparison.listed(comparison.relevant_unread)
            if shared is None:
                return report(base, found, unread, possible)
            from kengraph.publish.check import broken_elsewhere
            from kengraph.session.shared import viewpoint

            with viewpoint(self._session, comparison.new, shared) as view:
                others = broken_elsewhere(view, comparison)
            found = sorted([*found, *others.findings], key=lambda finding: finding.is_old)
            return report(base, found, unread, [*possible, *others.possible], others.scope)

        try:
            old = self._session.base(since)
        except NoHistoryError:
            return self._session.ask(without_base)
        return compare(old, self._session, with_base)

    def review(self, *, since: str | None = None, limit: int = DEFAULT_LIMIT, shared: str | None = None) -> Review:
        """Report all that a reviewer should know of the changes since a revision, which is by default as in `check`."""
        from kengraph.query.check.findings import check_change, possible_findings
        from kengraph.query.impact import impact
        from kengraph.query.review.report import review

        def answer(change: Change, comparison: Comparison | None, base: str | None) -> Review:
            assert comparison is not None
            found = check_change(comparison, self._is_unlisted)
            possible = possible_findings(comparison, self._is_unlisted, found)
            reached = impact(change, base, [finding for finding in found if not finding.is_old], 0)
            if shared is not None:
                from kengraph.publish.check import broken_elsewhere
                from kengraph.publish.impact import with_impact
                from kengraph.session.shared import viewpoint

                with viewpoint(self._session, change.graph, shared) as view:
                    others = broken_elsewhere(view, comparison)
                    reached = with_impact(view, reached, change, comparison, others.findings, 0)
                possible += others.possible
            return review(comparison, change, reached, possible, limit)

        return self._about_change(None, since, answer)

    def _about_change(
        self, name: str | None, since: str | None, answer: Callable[[Change, Comparison | None, str | None], T]
    ) -> T:
        from kengraph.query.impact import change_from_comparison, change_from_node
        from kengraph.session.unstored import changed_unstored

        session = self._session
        if name is None:
            old = session.base(since)

            def about_comparison(comparison: Comparison, base: str) -> T:
                unstored = changed_unstored(old, session, comparison.unstored)
                return answer(change_from_comparison(comparison, unstored), comparison, base)

            return compare(old, session, about_comparison)
        if since is not None:
            raise UsageError("Give either a name or a revision to compare with, not both.")

        def about_name(graph: GraphReader) -> T:
            return answer(
                change_from_node(graph, unread_files(session, graph), find(session, graph, name).key), None, None
            )

        return session.ask(about_name)

    def _is_unlisted(self, path: str) -> bool:
        """Whether a path exists or is ignored by git.

        A link may lead to an excluded file, or to future build output.
        """
        root = self._session.root
        return _exists_case_sensitive(root, Path(path)) or git.is_ignored(root, path)


def compare(old: Session, new: Session, question: Callable[[Comparison, str], T]) -> T:
    """Call `question` with the comparison and a description of `old`, then close `old`."""
    from kengraph.query.comparison import Comparison

    def answer(before: GraphReader, after: GraphReader) -> T:
        comparison = Comparison(before, after, unread_files(old, before), unread_files(new, after))
        return question(comparison, old.description)

    with closing(old):
        return new.ask(lambda after: old.ask(lambda before: answer(before, after)))


def _exists_case_sensitive(root: Path, path: Path) -> bool:
    """Whether the path exists with exactly this case. macOS and Windows ignore case, but GitHub does not."""
    steps = (step for step in (path, *path.parents) if step.name not in ("", ".."))
    return os.path.lexists(root / path) and all(step.name in os.listdir(root / step.parent) for step in steps)
