"""One update, inside one transaction: read the files that changed, then relink the files that they can affect.

Code is linked first, because notes are linked against the finished graph of the code, and records against both.
"""

from __future__ import annotations

import json
from contextlib import closing
from functools import cached_property

from kengraph.code.resolve.dependencies import changed_paths, on_services
from kengraph.frameworks.file_types import is_wanted
from kengraph.indexing.changes import Changes
from kengraph.indexing.deployment_linking import Deployments
from kengraph.indexing.manifest_linking import link_manifests
from kengraph.indexing.progress import Done, Progress
from kengraph.indexing.reading import Reading
from kengraph.indexing.request_linking import link_requests
from kengraph.indexing.survey import OWN_VERSION, Survey
from kengraph.model.dependencies import on_node_name
from kengraph.model.graph import is_records
from kengraph.model.memory import collector_paused
from kengraph.notes import dependencies as on_notes
from kengraph.packages.formats import may_have_entry_points
from kengraph.packages.services import service_folders
from kengraph.sources.source import Source
from kengraph.store.catalog_guard import guarding_catalog
from kengraph.store.database import Database
from kengraph.store.discarding import discard_catalog, discard_vectors
from kengraph.store.files import Files
from kengraph.store.record_writer import file_states
from kengraph.store.summary import SummaryReader
from kengraph.store.writer import GraphWriter
from kengraph.workers.pool import IdleWorkers


class Update:
    def __init__(
        self, source: Source, database: Database, survey: Survey, jobs: int | None, progress: Progress
    ) -> None:
        self._source = source
        self._database = database
        self._files = Files(database)
        self._all_stamps = survey.listing.stamps
        stamps = {path: stamp for path, stamp in self._all_stamps.items() if not is_records(path)}
        self._survey = survey._replace(listing=survey.listing._replace(stamps=stamps))
        self._jobs = jobs
        self._progress = progress

    def run(self, rebuild: bool, workers: IdleWorkers) -> Done:
        meta = self._survey.meta
        is_first_build = rebuild or self._database.meta("extractor") != meta["extractor"]
        if is_first_build:
            self._database.empty()
        else:
            self._discard_outdated(meta)
        self._has_new_settings = self._database.meta("settings") != meta["settings"]
        summary = SummaryReader(self._database)
        skipped_before = set(summary.skipped())
        self._had_code = self._files.has_code()
        self._writer = GraphWriter(self._database, is_first_build)
        self._changes = Changes(self._files, is_first_build)
        self._reading = Reading(self._source, self._survey, self._files, self._writer, self._changes)
        with collector_paused(), guarding_catalog(self._database):
            self._reading.run(self._has_new_settings, self._jobs, workers, self._progress, lambda: self._code_paths)
            self._files.index_published()
            link_manifests(self._reading.known, self._code_paths, self._changes.dependencies, self._files, self._writer)
            deployments = Deployments(self._database, self._writer)
            deployments.link(self._reading.unparsed)
            services = sorted({*service_folders(self._survey.listing.stamps), *self._survey.listing.repositories})
            relinked = self._link_code(self._files.parsed(are_notes=False), services)
            self._writer.build_indexes()
            link_requests(self._database, self._writer.traffic, services, deployments.builds, self._survey.settings)
            self._writer.settle_ids()
            workers.release()
            relinked += self._link_notes(self._files.parsed(are_notes=True))
            self._link_records()
            self._writer.finish()
        for key, value in meta.items():
            self._database.set_meta(key, value)
        self._database.set_meta(OWN_VERSION, " ".join(self._survey.version))
        warnings = [*self._survey.listing.warnings, *self._reading.warnings, *deployments.warnings]
        newly_skipped = [each for each in summary.skipped() if each not in skipped_before]
        return Done(len(self._reading.extracted), relinked, self._reading.removed, warnings, newly_skipped)

    def _discard_outdated(self, meta: dict[str, str]) -> None:
        """Delete what another version of search has stored."""
        if any(self._database.meta(key) != meta[key] for key in ("embedder", "queries")):
            discard_catalog(self._database)
        if self._database.meta("embedder") != meta["embedder"]:
            discard_vectors(self._database)

    @cached_property
    def _code_paths(self) -> set[str]:
        """The paths that the resolver sees. The rest are hidden, so a folder of images is not taken for a package."""
        return set(filter(is_wanted, self._survey.listing.stamps))

    def _link_code(self, code: dict[str, int], services: list[str]) -> int:
        known, after = self._reading.known, self._code_paths
        if known and known.keys() != self._survey.listing.stamps.keys():
            self._changes.dependencies.update(changed_paths(filter(is_wanted, known), after))
        if self._files.swap_meta("services", json.dumps(services)):
            self._changes.dependencies.add(on_services())
        manifests = self._entry_manifests()
        due = self._pending(code | manifests, are_notes=False)
        pending = {path: file for path, file in due.items() if path in code}
        if pending:
            from kengraph.indexing.linking import link

            settings = self._survey.settings
            linked_files = link(pending, self._database, self._reading.preludes, after, settings, services, self._jobs)
            with closing(linked_files):
                for done, (path, linked) in enumerate(linked_files, 1):
                    self._files.put_link(pending[path], self._writer.put_edges(pending[path], path, linked))
                    self._progress("Linking", done, len(pending))
        changed = due.keys() | self._reading.unparsed.keys()
        self._link_entry_points({path: file for path, file in manifests.items() if path in changed}, services)
        return len(pending)

    def _link_entry_points(self, manifests: dict[str, int], services: list[str]) -> None:
        if manifests:
            from kengraph.indexing.entry_linking import link_entry_points
            from kengraph.indexing.linking import StoredFacts

            facts = StoredFacts(self._files, self._reading.preludes.get, self._code_paths)
            link_entry_points(manifests, self._files, self._writer, facts, self._survey.settings, services)

    def _entry_manifests(self) -> dict[str, int]:
        """The keys of the manifests that may have entry points."""
        known, stored = self._reading.known, self._reading.unparsed
        paths = sorted(filter(may_have_entry_points, self._code_paths))
        return {path: stored.get(path) or known[path].key for path in paths if path in stored or path in known}

    def _link_notes(self, notes: dict[str, int]) -> int:
        if not notes:
            return 0
        before, after = self._reading.known, self._survey.listing.stamps
        if before:
            self._changes.dependencies.update(on_notes.changed_paths(before, after, self._writer.gained_or_lost_node))
            self._changes.dependencies.update(map(on_node_name, self._writer.changed_names()))
        # Notes that were linked while there was no code did not look for any, and so depend on none.
        is_code_new = self._files.has_code() and not self._had_code
        pending = dict(sorted(notes.items())) if is_code_new else self._pending(notes, are_notes=True)
        if pending:
            from kengraph.indexing.note_linking import link

            linked_notes = link(pending, self._database, after, self._reading.vaults)
            for done, (path, linked) in enumerate(linked_notes, 1):
                self._writer.put_links(pending[path], path, linked)
                self._files.put_dependencies(pending[path], linked.dependencies)
                self._progress("Linking notes", done, len(pending))
        return len(pending)

    def _link_records(self) -> None:
        stamps = {
            path: self._all_stamps[path] for path in sorted(self._all_stamps.keys() - self._survey.listing.stamps)
        }
        if stamps or file_states(self._database):
            from kengraph.indexing.record_linking import link_records

            self._writer.with_new_words.update(link_records(self._source, self._database, stamps))

    def _pending(self, candidates: dict[str, int], are_notes: bool) -> dict[str, int]:
        if self._has_new_settings:
            return dict(sorted(candidates.items()))
        due = self._changes.affected(candidates, are_notes) | (self._reading.extracted & candidates.keys())
        return {path: candidates[path] for path in sorted(due)}
