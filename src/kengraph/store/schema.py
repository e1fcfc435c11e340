"""The tables. Every row has an owning file, with two exceptions.

Attachments and nodes with no file last while an edge touches them, and groups of dependencies until a rebuild.
"""

from kengraph.model.graph import RECORDS_PATH

# Increase it with any change below: an index of another version is emptied before anything reads it.
VERSION = 14

# `is_records`, in SQL. It has an index, since many statements ask for those files.
_IS_RECORDS = f"'/' || path GLOB '*/{RECORDS_PATH}'"

TABLES = f"""
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE files (
    key INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    stamp TEXT,
    blob_id TEXT,
    language TEXT,  -- or a note's format; null for a manifest, and for a file that is never read
    vault TEXT,  -- of a note: how the folder around it is written
    skipped TEXT,  -- the reason
    warning TEXT,
    is_parsed INTEGER NOT NULL DEFAULT 0,  -- whether it has facts
    edge_sum INTEGER,  -- a checksum of its edges, if its linker gives one
    fault TEXT,  -- of ours, while linking
    module_name TEXT NOT NULL DEFAULT '',
    resolved_calls INTEGER NOT NULL DEFAULT 0,
    project_calls INTEGER NOT NULL DEFAULT 0  -- those of them that reach a definition in the project
);
CREATE INDEX records_files ON files (path) WHERE {_IS_RECORDS};
CREATE INDEX files_by_ending ON files (substr(path, -3));  -- tells at once that a dotted name is no end of a path

-- The large values are kept apart from `files`, which every command reads whole.
CREATE TABLE texts (file INTEGER PRIMARY KEY, text BLOB NOT NULL);
CREATE TABLE facts (file INTEGER PRIMARY KEY, interface BLOB NOT NULL, refs BLOB NOT NULL);
CREATE TABLE word_hashes (file INTEGER PRIMARY KEY, hashes BLOB NOT NULL);  -- of each word of the text
CREATE TABLE known_names (file INTEGER PRIMARY KEY, locals BLOB NOT NULL, outside BLOB NOT NULL);  -- their positions
CREATE TABLE syntax_errors (file INTEGER PRIMARY KEY);
CREATE TABLE generated (file INTEGER PRIMARY KEY);  -- by its own marker
CREATE TABLE dependencies (file INTEGER PRIMARY KEY, hashes BLOB NOT NULL);
-- No file owns a group, and one that is no longer used does no harm. Each has a later rowid than those inside it.
CREATE TABLE dependency_groups (digest INTEGER NOT NULL UNIQUE, hashes BLOB NOT NULL);
CREATE TABLE preludes (path TEXT PRIMARY KEY, interface BLOB NOT NULL);
CREATE TABLE published (file INTEGER, name TEXT, PRIMARY KEY (file, name)) WITHOUT ROWID;

CREATE TABLE nodes (
    key INTEGER PRIMARY KEY,
    file INTEGER NOT NULL,  -- 0 for none
    local_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    qualified_name TEXT NOT NULL,
    first_line INTEGER,
    line INTEGER,
    col INTEGER,
    end_line INTEGER,
    attrs TEXT NOT NULL,
    fingerprint INTEGER,
    fingerprint_1 INTEGER,  -- by version 1 of the scheme, if that differs
    size INTEGER,  -- of the code that went into the fingerprint
    UNIQUE (file, local_id)
);

CREATE TABLE edges (
    file INTEGER,
    line INTEGER,
    col INTEGER,
    kind INTEGER,  -- a position in EDGE_KINDS
    source INTEGER,
    target INTEGER,
    inferred INTEGER NOT NULL,
    receiver INTEGER,  -- the class that a method is looked up on, if an override could run in its place
    label TEXT,  -- the text that a link shows, or the name that a note gives the code
    PRIMARY KEY (file, line, col, kind, source, target)
) WITHOUT ROWID;

CREATE TABLE unresolved (
    file INTEGER,
    line INTEGER,
    col INTEGER,
    name TEXT NOT NULL,
    source INTEGER NOT NULL,
    PRIMARY KEY (file, line, col)
) WITHOUT ROWID;

-- Of a node with no file that belongs to a service or an ecosystem. Its id shows the scope only if it has a namesake.
CREATE TABLE scoped_ids (
    id TEXT,
    scope TEXT,
    node INTEGER NOT NULL UNIQUE,
    PRIMARY KEY (id, scope)
) WITHOUT ROWID;

CREATE TABLE routes (
    file INTEGER NOT NULL,
    endpoint INTEGER NOT NULL,
    line INTEGER NOT NULL,
    col INTEGER NOT NULL,
    service TEXT NOT NULL,
    method TEXT NOT NULL,
    path TEXT NOT NULL,
    shapes TEXT NOT NULL,
    names TEXT NOT NULL,
    is_ordered INTEGER NOT NULL
);
CREATE INDEX routes_by_file ON routes (file);

CREATE TABLE requests (
    file INTEGER NOT NULL,
    source INTEGER NOT NULL,
    line INTEGER NOT NULL,
    col INTEGER NOT NULL,
    method TEXT NOT NULL,
    url TEXT NOT NULL,
    base TEXT NOT NULL,
    manner TEXT NOT NULL,
    follows_redirects INTEGER NOT NULL
);
CREATE INDEX requests_by_file ON requests (file);

-- Where each request goes. All but a guess have a `consumes` edge too.
CREATE TABLE placements (
    file INTEGER NOT NULL,
    request INTEGER NOT NULL,  -- its rowid
    endpoint INTEGER NOT NULL,
    PRIMARY KEY (file, request, endpoint)
) WITHOUT ROWID;
CREATE INDEX placements_by_endpoint ON placements (endpoint);

CREATE TABLE link_problems (
    file INTEGER,
    line INTEGER,
    col INTEGER,
    problem TEXT NOT NULL,
    written TEXT NOT NULL,
    detail TEXT NOT NULL,
    PRIMARY KEY (file, line, col)
) WITHOUT ROWID;

-- The records' file owns these two. A relationship is here even if an end is gone, and it therefore has no edge.
CREATE TABLE relationships (
    id TEXT NOT NULL,
    file INTEGER NOT NULL,
    line INTEGER NOT NULL,
    col INTEGER NOT NULL,
    kind INTEGER NOT NULL,
    evidence TEXT NOT NULL,
    evidence_offset INTEGER NOT NULL,
    owner INTEGER,  -- the record that is stale if this is
    source INTEGER,
    target INTEGER,
    cited INTEGER,  -- the node around the evidence
    from_anchor INTEGER,
    to_anchor INTEGER,
    evidence_anchor INTEGER
);

CREATE TABLE anchors (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    fingerprint TEXT,  -- as recorded
    context TEXT NOT NULL,  -- JSON, as recorded
    node INTEGER,
    seen INTEGER,  -- that node's fingerprint, by the anchor's version of the scheme
    seen_file TEXT,  -- the blob id of that node's file, if the rest of the file matters too
    is_settled INTEGER,  -- whether only a change to those two can change the outcome
    reason TEXT,  -- why it is stale
    candidates TEXT,  -- JSON: the ids of other nodes that the target may be
    unchecked TEXT,  -- why it is neither fresh nor stale
    others TEXT  -- JSON: the keys of the further nodes that the target has been split into
);
CREATE INDEX split_anchors ON anchors (others) WHERE others NOT NULL;

-- A search fills the tables from here on. This one lists the files whose words it has yet to add.
CREATE TABLE unindexed (file INTEGER PRIMARY KEY);
-- The rowid is a node's key.
CREATE VIRTUAL TABLE words USING fts5(
    name, context, doc, body, content = '', contentless_delete = 1, tokenize = 'porter ascii'
);
INSERT INTO words (words, rank) VALUES ('hashsize', 16000000);
CREATE VIRTUAL TABLE occurrences USING fts5vocab(words, instance);
CREATE TABLE passages (
    file INTEGER PRIMARY KEY,
    is_embedded INTEGER NOT NULL,
    nodes BLOB NOT NULL,  -- their keys
    lengths BLOB NOT NULL
);
CREATE TABLE vectors (file INTEGER PRIMARY KEY, vectors BLOB NOT NULL);
-- It has no owning file, so an update that changes the graph's shape empties it.
CREATE TABLE catalog (name TEXT PRIMARY KEY, value BLOB NOT NULL);
"""

# These are created after a first build has inserted its rows, which is much faster than updating them row by row.
PUBLISHED_INDEX = "CREATE INDEX IF NOT EXISTS published_by_name ON published (name);"
GRAPH_INDEXES = """
CREATE INDEX IF NOT EXISTS nodes_by_name ON nodes (name);
CREATE INDEX IF NOT EXISTS edges_by_source ON edges (source, kind);
CREATE INDEX IF NOT EXISTS edges_by_target ON edges (target, kind);
CREATE INDEX IF NOT EXISTS unresolved_by_name ON unresolved (name);
CREATE INDEX IF NOT EXISTS relationships_by_source ON relationships (source);
CREATE INDEX IF NOT EXISTS relationships_by_target ON relationships (target);
CREATE INDEX IF NOT EXISTS relationships_by_cited ON relationships (cited) WHERE cited NOT NULL;
"""

NO_FILE = 0
RECORDS_FILES = f"(SELECT key FROM files INDEXED BY records_files WHERE {_IS_RECORDS})"
EDGE_KINDS = (
    *("calls", "references", "contains", "imports", "extends", "implements", "overrides", "type_ref"),
    *("depends_on", "configures", "produces", "consumes", "relates_to"),
    *("block_ref", "doc_link", "embed", "tag", "documents"),
)
EDGE_CODES = {kind: code for code, kind in enumerate(EDGE_KINDS)}
