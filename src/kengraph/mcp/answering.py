"""Where every tool's question is answered: on a thread, with progress while it waits, and within a size."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from threading import Lock, Thread, local
from typing import Any, TypeAlias

import anyio
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

from kengraph.api.project import Project
from kengraph.mcp.roots import ClientRoots
from kengraph.model.errors import KenGraphError, Notice, Warn
from kengraph.model.hints import hints_for_tools
from kengraph.model.options import DEFAULT_LIMIT
from kengraph.model.text import encodable
from kengraph.render.text.lines import error_lines, joined

Question: TypeAlias = Callable[[Project, int], Iterable[str]]  # it is given the limit
Locate: TypeAlias = Callable[[Sequence[str]], Path]  # from the client's roots to the project's
_USUAL_SIZE = 9_000  # characters: a little over 2,000 tokens
_MIN_LIMIT = 4
_PROGRESS_SECONDS = 0.4
_MAX_WARNINGS = 3


class Answerer:
    def __init__(self, locate: Locate, warn: Warn) -> None:
        self.roots = ClientRoots(warn)
        self._locate = locate
        self._log_warning = warn
        self._lock = Lock()
        self._watching = ExitStack()  # left only for another project: the process ends inside it
        self._project: Project | None = None
        self._located_by: Sequence[str] | None = None
        self._progress = ""
        self._this_call = local()

    def project(self) -> Project:
        """Opened at the first need that succeeds, so that a folder can become a project while we run."""
        with self._lock:
            folders = self.roots.folders
            if self._project is None or folders != self._located_by:
                root = self._locate(folders)
                if self._project is None or self._project.root != root:
                    self._project = self._open(root)
                self._located_by = folders
            return self._project

    def _open(self, root: Path) -> Project:
        project = Project.open(root, progress=self._note_progress, warn=self._warn, hide_excluded=True)
        # Ending the last project's watch waits for its update, which can be long.
        Thread(target=self._watching.pop_all().close, daemon=True).start()
        self._watching.enter_context(project.watch(wait=False))
        return project

    async def answer(
        self,
        context: Context[Any, Any],
        question: Question,
        at: str = "",
        limit: int | None = 0,
        usual_limit: int = DEFAULT_LIMIT,
    ) -> str:
        """With no `limit`, the usual one is lowered until the answer is of the usual size."""
        try:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(self._report_progress, context)
                outcome = await anyio.to_thread.run_sync(
                    self._answer, question, at, limit, usual_limit, abandon_on_cancel=True
                )
                tasks.cancel_scope.cancel()
        finally:
            self._progress = ""
        if isinstance(outcome, Exception):
            raise ToolError(encodable(joined(error_lines(outcome))))
        return encodable(outcome)

    def _answer(self, question: Question, at: str, limit: int | None, usual_limit: int) -> str | Exception:
        warnings = self._this_call.warnings = dict[str, None]()
        try:
            with ExitStack() as stack, hints_for_tools():
                project = stack.enter_context(self.project().at(at)) if at else self.project()
                text = _sized(question, project, usual_limit) if limit is None else joined(question(project, limit))
        except (KenGraphError, OSError) as error:
            return error
        except Exception as error:
            return RuntimeError(f"kg failed, which is a bug: {error!r}. Use other tools for this question.")
        finally:
            self._this_call.warnings = None
        noted = joined(map(_labelled, list(warnings)[:_MAX_WARNINGS]))
        return f"{noted}\n{text}" if noted else text

    async def _report_progress(self, context: Context[Any, Any]) -> None:
        """It counts seconds, since progress must rise and each stage starts again from nothing."""
        started = time.monotonic()
        while True:
            await anyio.sleep(_PROGRESS_SECONDS)
            await context.report_progress(round(time.monotonic() - started, 1), message=self._progress or "Working")

    def _note_progress(self, stage: str, done: int, total: int) -> None:
        self._progress = f"{stage}: {done:,} of {total:,}"

    def _warn(self, warning: str) -> None:
        self._log_warning(warning)
        if (warnings := getattr(self._this_call, "warnings", None)) is not None:
            warnings[warning] = None


def _sized(question: Question, project: Project, limit: int) -> str:
    text = joined(question(project, limit))
    while len(text) > _USUAL_SIZE and limit > _MIN_LIMIT:
        limit = max(_MIN_LIMIT, int(limit * _USUAL_SIZE / len(text)) - 1)
        text = joined(question(project, limit))
    if len(text) <= _USUAL_SIZE:
        return text
    return f"{text[:_USUAL_SIZE]}\n… {len(text) - _USUAL_SIZE:,} more characters (any `limit` lifts this cut)"


def _labelled(warning: str) -> str:
    return warning if isinstance(warning, Notice) else f"Warning: {warning}"
