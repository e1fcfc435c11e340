CREATE SCHEMA kengraph;
SET search_path = kengraph;
CREATE TABLE version (number integer NOT NULL);

CREATE TABLE repositories (
    key serial PRIMARY KEY,
    name text NOT NULL UNIQUE,
    origin text,
    graph bigint UNIQUE
);
CREATE TABLE graphs (
    key bigserial PRIMARY KEY,
    repository integer NOT NULL REFERENCES repositories,
    commit text NOT NULL,
    published_at timestamptz NOT NULL DEFAULT now(),
    kg_version text NOT NULL,
    import_roots text[] NOT NULL
);
CREATE INDEX ON graphs (repository);
ALTER TABLE repositories ADD FOREIGN KEY (graph) REFERENCES graphs;

CREATE TABLE graph_files (
    graph bigint NOT NULL,
    path text COLLATE "C" NOT NULL,
    is_manifest boolean NOT NULL,
    is_test boolean NOT NULL,
    code text NOT NULL,
    PRIMARY KEY (graph, path)
);
CREATE TABLE graph_nodes (
    graph bigint NOT NULL,
    key integer NOT NULL,
    id text COLLATE "C" NOT NULL,
    kind text COLLATE "C" NOT NULL,
    name text COLLATE "C" NOT NULL,
    fqn text NOT NULL,
    path text COLLATE "C",
    line integer,
    col integer,
    end_line integer,
    attrs jsonb NOT NULL,
    role text,
    site jsonb,
    meaning bigint,
    PRIMARY KEY (graph, key)
);
CREATE INDEX ON graph_nodes (graph, id);
CREATE INDEX ON graph_nodes (name, graph);
CREATE INDEX ON graph_nodes (kind, graph);
CREATE TABLE graph_edges (
    graph bigint NOT NULL,
    source integer NOT NULL,
    target integer NOT NULL,
    receiver integer,
    line integer NOT NULL,
    col integer NOT NULL,
    inferred boolean NOT NULL,
    is_called boolean NOT NULL,
    kind text COLLATE "C" NOT NULL,
    path text COLLATE "C" NOT NULL
);
CREATE INDEX ON graph_edges (graph, target);
CREATE TABLE graph_overrides (
    graph bigint NOT NULL,
    method integer NOT NULL,
    base integer NOT NULL,
    receivers integer[]
);
CREATE INDEX ON graph_overrides (graph, method);
CREATE TABLE graph_unresolved (
    graph bigint NOT NULL,
    source integer NOT NULL,
    line integer NOT NULL,
    col integer NOT NULL,
    name text COLLATE "C" NOT NULL,
    path text COLLATE "C" NOT NULL
);
CREATE INDEX ON graph_unresolved (graph, name);

CREATE TABLE packages (graph bigint NOT NULL, ecosystem text NOT NULL, name text NOT NULL, manifest text NOT NULL,
    folder text NOT NULL);
CREATE INDEX ON packages (graph);
CREATE INDEX ON packages (name);
CREATE TABLE requirements (graph bigint NOT NULL, ecosystem text NOT NULL, name text NOT NULL, manifest text NOT NULL,
    folder text NOT NULL, is_own boolean NOT NULL);
CREATE INDEX ON requirements (graph);
CREATE INDEX ON requirements (name);
CREATE TABLE external_modules (graph bigint NOT NULL, ecosystem text NOT NULL, name text NOT NULL);
CREATE INDEX ON external_modules (graph);
CREATE INDEX ON external_modules (name);

CREATE TABLE routes (graph bigint NOT NULL, endpoint text NOT NULL, path text NOT NULL, line integer NOT NULL,
    col integer NOT NULL, service text NOT NULL, method text NOT NULL, pattern text NOT NULL, shapes text NOT NULL,
    names text NOT NULL, is_ordered boolean NOT NULL);
CREATE INDEX ON routes (graph);
CREATE TABLE requests (graph bigint NOT NULL, path text NOT NULL, source integer NOT NULL, line integer NOT NULL,
    col integer NOT NULL, method text NOT NULL, url text NOT NULL, base text NOT NULL, manner text NOT NULL);
CREATE INDEX ON requests (graph);
CREATE TABLE service_names (graph bigint NOT NULL, name text NOT NULL, folder text NOT NULL, is_host boolean NOT NULL);
CREATE INDEX ON service_names (graph);

CREATE TABLE linkings (
    graph bigint NOT NULL,
    provider integer NOT NULL,
    against bigint NOT NULL,
    folders text[] NOT NULL,
    users text[] NOT NULL,
    consulted jsonb NOT NULL,
    relied_on text[] NOT NULL,
    PRIMARY KEY (graph, provider)
);
CREATE INDEX ON linkings (provider);
CREATE TABLE links (
    graph bigint NOT NULL,
    source integer NOT NULL,
    provider integer NOT NULL,
    line integer NOT NULL,
    col integer NOT NULL,
    inferred boolean NOT NULL,
    is_called boolean NOT NULL,
    kind text COLLATE "C" NOT NULL,
    path text COLLATE "C" NOT NULL,
    target text COLLATE "C" NOT NULL,
    receiver text COLLATE "C"
);
CREATE INDEX ON links (provider, target);
CREATE INDEX ON links (graph, path, line);

CREATE VIEW current_graphs AS
    SELECT r.key AS repository_key, r.name AS repository, r.origin, r.graph, g.commit, g.published_at
    FROM repositories r JOIN graphs g ON g.key = r.graph;
CREATE VIEW nodes AS
    SELECT c.repository || '//' || n.id AS id, n.kind, n.name, n.fqn, n.path, n.line, n.col AS "column", n.end_line,
        n.attrs, coalesce(f.is_test::integer, 0) AS in_tests, c.repository, c.commit
    FROM current_graphs c JOIN graph_nodes n USING (graph) LEFT JOIN graph_files f USING (graph, path);
CREATE VIEW edges AS
    SELECT c.repository || '//' || s.id AS source, c.repository || '//' || t.id AS target, e.kind, e.path, e.line,
        CASE WHEN e.inferred THEN 'inferred' ELSE 'exact' END AS confidence, e.col AS "column", c.repository, c.commit
    FROM current_graphs c JOIN graph_edges e USING (graph)
    JOIN graph_nodes s ON (s.graph, s.key) = (e.graph, e.source)
    JOIN graph_nodes t ON (t.graph, t.key) = (e.graph, e.target)
    UNION ALL
    SELECT c.repository || '//' || s.id, p.name || '//' || l.target, l.kind, l.path, l.line,
        CASE WHEN l.inferred THEN 'inferred' ELSE 'exact' END, l.col, c.repository, c.commit
    FROM current_graphs c JOIN links l USING (graph)
    JOIN graph_nodes s ON (s.graph, s.key) = (l.graph, l.source)
    JOIN repositories p ON p.key = l.provider;
CREATE VIEW calls AS
    SELECT c.repository || '//' || s.id AS source, e.target, e.via, e.path, e.line,
        CASE WHEN e.inferred THEN 'inferred' ELSE 'exact' END AS confidence, e.col AS "column", c.repository, c.commit
    FROM (
        SELECT e.graph, e.source, c.repository || '//' || t.id AS target, NULL AS via, e.path, e.line, e.col, e.inferred
        FROM current_graphs c JOIN graph_edges e USING (graph)
        JOIN graph_nodes t ON (t.graph, t.key) = (e.graph, e.target)
        WHERE e.kind = 'calls' OR e.kind = 'consumes' AND e.is_called
        UNION ALL
        SELECT e.graph, e.source, c.repository || '//' || t.id, c.repository || '//' || b.id, e.path, e.line, e.col,
            e.inferred
        FROM current_graphs c JOIN graph_overrides o USING (graph)
        JOIN graph_edges e ON (e.graph, e.target) = (o.graph, o.base)
        JOIN graph_nodes t ON (t.graph, t.key) = (o.graph, o.method)
        JOIN graph_nodes b ON (b.graph, b.key) = (o.graph, o.base)
        WHERE e.kind = 'calls' AND e.receiver IS NOT NULL AND (o.receivers IS NULL OR e.receiver = ANY(o.receivers))
        UNION ALL
        SELECT l.graph, l.source, p.name || '//' || l.target, NULL, l.path, l.line, l.col, l.inferred
        FROM links l JOIN repositories p ON p.key = l.provider WHERE l.kind = 'calls'
        UNION ALL
        SELECT l.graph, l.source, p.name || '//' || t.id, p.name || '//' || b.id, l.path, l.line, l.col, l.inferred
        FROM links l JOIN repositories p ON p.key = l.provider
        JOIN graph_nodes b ON (b.graph, b.id) = (p.graph, l.target)
        JOIN graph_overrides o ON (o.graph, o.base) = (b.graph, b.key)
        JOIN graph_nodes t ON (t.graph, t.key) = (o.graph, o.method)
        WHERE l.kind = 'calls' AND l.receiver IS NOT NULL AND (o.receivers IS NULL OR EXISTS (
            SELECT FROM graph_nodes r WHERE (r.graph, r.id) = (p.graph, l.receiver) AND r.key = ANY(o.receivers)))
    ) e JOIN current_graphs c USING (graph) JOIN graph_nodes s ON (s.graph, s.key) = (e.graph, e.source);
CREATE VIEW unresolved AS
    SELECT c.repository || '//' || s.id AS source, u.name, u.path, u.line, u.col AS "column", c.repository, c.commit
    FROM current_graphs c JOIN graph_unresolved u USING (graph)
    JOIN graph_nodes s ON (s.graph, s.key) = (u.graph, u.source);

INSERT INTO version SELECT * FROM jsonb_populate_recordset(NULL::version, $rows$[
{"number": 1}
]$rows$);
INSERT INTO repositories SELECT * FROM jsonb_populate_recordset(NULL::repositories, $rows$[
{"key": 1, "name": "acme", "graph": null, "origin": null},
{"key": 2, "name": "shop", "graph": null, "origin": null}
]$rows$);
INSERT INTO graphs SELECT * FROM jsonb_populate_recordset(NULL::graphs, $rows$[
{"key": 1, "commit": "38ce866fd8acc44d672d0c53c18f328e96816908", "kg_version": "0.1.0", "repository": 1, "import_roots": [], "published_at": "2026-12-31T21:33:46.707415+00:00"},
{"key": 2, "commit": "423632f30fd5b6a2ffe60e323672a1eda789ae62", "kg_version": "0.1.0", "repository": 2, "import_roots": [], "published_at": "2026-12-31T21:33:48.021219+00:00"}
]$rows$);
INSERT INTO graph_files SELECT * FROM jsonb_populate_recordset(NULL::graph_files, $rows$[
{"code": "import flask\napp = flask.Flask(__name__)\nclass Client:\n    def send(self): ...\nclass Loud(Client):\n    def send(self): ...\ndef connect() -> Client: return Client()\n@app.get(\"/orders\")\ndef orders(): ...\n", "path": "acme/__init__.py", "graph": 1, "is_test": false, "is_manifest": false},
{"code": "[project]\nname = \"acme\"\ndependencies = [\"flask\"]\n", "path": "pyproject.toml", "graph": 1, "is_test": false, "is_manifest": true},
{"code": "acme\n", "path": "requirements.txt", "graph": 2, "is_test": false, "is_manifest": true},
{"code": "import acme, requests\ndef notify(order):\n    acme.connect().send()\n    order.close()\ndef recent(): return requests.get(\"__________________\")\n", "path": "shop.py", "graph": 2, "is_test": false, "is_manifest": false}
]$rows$);
INSERT INTO graph_nodes SELECT * FROM jsonb_populate_recordset(NULL::graph_nodes, $rows$[
{"id": "acme/__init__.py", "col": 1, "fqn": "acme", "key": 4, "kind": "module", "line": 1, "name": "acme", "path": "acme/__init__.py", "role": null, "site": null, "attrs": {"language": "python"}, "graph": 1, "meaning": null, "end_line": 9},
{"id": "acme/__init__.py::Client", "col": 7, "fqn": "acme.Client", "key": 6, "kind": "class", "line": 3, "name": "Client", "path": "acme/__init__.py", "role": null, "site": null, "attrs": {"signature": "class Client"}, "graph": 1, "meaning": 3899253346, "end_line": 4},
{"id": "acme/__init__.py::Client.send", "col": 9, "fqn": "acme.Client.send", "key": 7, "kind": "function", "line": 4, "name": "send", "path": "acme/__init__.py", "role": null, "site": null, "attrs": {"signature": "def send(self)"}, "graph": 1, "meaning": 1993851922, "end_line": 4},
{"id": "acme/__init__.py::Loud", "col": 7, "fqn": "acme.Loud", "key": 8, "kind": "class", "line": 5, "name": "Loud", "path": "acme/__init__.py", "role": null, "site": null, "attrs": {"signature": "class Loud(Client)"}, "graph": 1, "meaning": 4114170166, "end_line": 6},
{"id": "acme/__init__.py::Loud.send", "col": 9, "fqn": "acme.Loud.send", "key": 9, "kind": "function", "line": 6, "name": "send", "path": "acme/__init__.py", "role": null, "site": null, "attrs": {"signature": "def send(self)"}, "graph": 1, "meaning": 1993851922, "end_line": 6},
{"id": "acme/__init__.py::app", "col": 1, "fqn": "acme.app", "key": 5, "kind": "variable", "line": 2, "name": "app", "path": "acme/__init__.py", "role": null, "site": null, "attrs": {}, "graph": 1, "meaning": 665151308, "end_line": 2},
{"id": "acme/__init__.py::connect", "col": 5, "fqn": "acme.connect", "key": 10, "kind": "function", "line": 7, "name": "connect", "path": "acme/__init__.py", "role": null, "site": null, "attrs": {"signature": "def connect() -> Client"}, "graph": 1, "meaning": 3361292850, "end_line": 7},
{"id": "acme/__init__.py::import:flask", "col": 8, "fqn": "acme.import:flask", "key": 12, "kind": "import", "line": 1, "name": "flask", "path": "acme/__init__.py", "role": null, "site": null, "attrs": {}, "graph": 1, "meaning": 3565084368, "end_line": 1},
{"id": "acme/__init__.py::orders", "col": 5, "fqn": "acme.orders", "key": 11, "kind": "function", "line": 9, "name": "orders", "path": "acme/__init__.py", "role": null, "site": null, "attrs": {"signature": "def orders()"}, "graph": 1, "meaning": 183814622, "end_line": 9},
{"id": "api_endpoint:GET /orders", "col": null, "fqn": "GET /orders", "key": 13, "kind": "api_endpoint", "line": null, "name": "GET /orders", "path": null, "role": null, "site": {"kind": "calls", "line": 8, "path": "acme/__init__.py", "column": 10, "source": "api_endpoint:GET /orders", "target": "acme/__init__.py::orders", "confidence": "exact"}, "attrs": {"scope": "."}, "graph": 1, "meaning": null, "end_line": null},
{"id": "class:flask.Flask", "col": null, "fqn": "flask.Flask", "key": 15, "kind": "class", "line": null, "name": "Flask", "path": null, "role": null, "site": null, "attrs": {"scope": "pypi", "is_external": true}, "graph": 1, "meaning": null, "end_line": null},
{"id": "function:flask.Flask.get", "col": null, "fqn": "flask.Flask.get", "key": 16, "kind": "function", "line": null, "name": "get", "path": null, "role": null, "site": null, "attrs": {"scope": "pypi", "is_external": true}, "graph": 1, "meaning": null, "end_line": null},
{"id": "module:flask", "col": null, "fqn": "flask", "key": 14, "kind": "module", "line": null, "name": "flask", "path": null, "role": null, "site": null, "attrs": {"scope": "pypi", "is_external": true}, "graph": 1, "meaning": null, "end_line": null},
{"id": "package:acme", "col": null, "fqn": "acme", "key": 2, "kind": "package", "line": null, "name": "acme", "path": null, "role": null, "site": {"kind": "contains", "line": 2, "path": "pyproject.toml", "column": 1, "source": "pyproject.toml", "target": "package:acme", "confidence": "exact"}, "attrs": {"scope": "pypi"}, "graph": 1, "meaning": null, "end_line": null},
{"id": "package:flask", "col": null, "fqn": "flask", "key": 3, "kind": "package", "line": null, "name": "flask", "path": null, "role": null, "site": {"kind": "depends_on", "line": 3, "path": "pyproject.toml", "column": 17, "source": "package:acme", "target": "package:flask", "confidence": "exact"}, "attrs": {"scope": "pypi"}, "graph": 1, "meaning": null, "end_line": null},
{"id": "pyproject.toml", "col": 1, "fqn": "pyproject.toml", "key": 1, "kind": "file", "line": 1, "name": "pyproject.toml", "path": "pyproject.toml", "role": null, "site": null, "attrs": {}, "graph": 1, "meaning": null, "end_line": 3},
{"id": "function:acme.connect", "col": null, "fqn": "acme.connect", "key": 10, "kind": "function", "line": null, "name": "connect", "path": null, "role": null, "site": null, "attrs": {"scope": "pypi", "is_external": true}, "graph": 2, "meaning": null, "end_line": null},
{"id": "function:requests.get", "col": null, "fqn": "requests.get", "key": 11, "kind": "function", "line": null, "name": "get", "path": null, "role": null, "site": null, "attrs": {"scope": "pypi", "is_external": true}, "graph": 2, "meaning": null, "end_line": null},
{"id": "module:acme", "col": null, "fqn": "acme", "key": 8, "kind": "module", "line": null, "name": "acme", "path": null, "role": null, "site": null, "attrs": {"scope": "pypi", "is_external": true}, "graph": 2, "meaning": null, "end_line": null},
{"id": "module:requests", "col": null, "fqn": "requests", "key": 9, "kind": "module", "line": null, "name": "requests", "path": null, "role": null, "site": null, "attrs": {"scope": "pypi", "is_external": true}, "graph": 2, "meaning": null, "end_line": null},
{"id": "package:acme", "col": null, "fqn": "acme", "key": 2, "kind": "package", "line": null, "name": "acme", "path": null, "role": null, "site": {"kind": "depends_on", "line": 1, "path": "requirements.txt", "column": 1, "source": "requirements.txt", "target": "package:acme", "confidence": "exact"}, "attrs": {"scope": "pypi"}, "graph": 2, "meaning": null, "end_line": null},
{"id": "requirements.txt", "col": 1, "fqn": "requirements.txt", "key": 1, "kind": "file", "line": 1, "name": "requirements.txt", "path": "requirements.txt", "role": null, "site": null, "attrs": {}, "graph": 2, "meaning": null, "end_line": 1},
{"id": "shop.py", "col": 1, "fqn": "shop", "key": 3, "kind": "module", "line": 1, "name": "shop", "path": "shop.py", "role": null, "site": null, "attrs": {"language": "python"}, "graph": 2, "meaning": null, "end_line": 5},
{"id": "shop.py::import:acme", "col": 8, "fqn": "shop.import:acme", "key": 6, "kind": "import", "line": 1, "name": "acme", "path": "shop.py", "role": null, "site": null, "attrs": {}, "graph": 2, "meaning": null, "end_line": 1},
{"id": "shop.py::import:requests", "col": 14, "fqn": "shop.import:requests", "key": 7, "kind": "import", "line": 1, "name": "requests", "path": "shop.py", "role": null, "site": null, "attrs": {}, "graph": 2, "meaning": null, "end_line": 1},
{"id": "shop.py::notify", "col": 5, "fqn": "shop.notify", "key": 4, "kind": "function", "line": 2, "name": "notify", "path": "shop.py", "role": null, "site": null, "attrs": {"signature": "def notify(order)"}, "graph": 2, "meaning": null, "end_line": 4},
{"id": "shop.py::recent", "col": 5, "fqn": "shop.recent", "key": 5, "kind": "function", "line": 5, "name": "recent", "path": "shop.py", "role": null, "site": null, "attrs": {"signature": "def recent()"}, "graph": 2, "meaning": null, "end_line": 5}
]$rows$);
INSERT INTO graph_edges SELECT * FROM jsonb_populate_recordset(NULL::graph_edges, $rows$[
{"col": 1, "kind": "contains", "line": 2, "path": "pyproject.toml", "graph": 1, "source": 1, "target": 2, "inferred": false, "receiver": null, "is_called": false},
{"col": 17, "kind": "depends_on", "line": 3, "path": "pyproject.toml", "graph": 1, "source": 2, "target": 3, "inferred": false, "receiver": null, "is_called": false},
{"col": 2, "kind": "references", "line": 8, "path": "acme/__init__.py", "graph": 1, "source": 11, "target": 5, "inferred": false, "receiver": null, "is_called": false},
{"col": 1, "kind": "contains", "line": 2, "path": "acme/__init__.py", "graph": 1, "source": 4, "target": 5, "inferred": false, "receiver": null, "is_called": false},
{"col": 33, "kind": "calls", "line": 7, "path": "acme/__init__.py", "graph": 1, "source": 10, "target": 6, "inferred": false, "receiver": null, "is_called": true},
{"col": 33, "kind": "references", "line": 7, "path": "acme/__init__.py", "graph": 1, "source": 10, "target": 6, "inferred": false, "receiver": null, "is_called": true},
{"col": 7, "kind": "contains", "line": 3, "path": "acme/__init__.py", "graph": 1, "source": 4, "target": 6, "inferred": false, "receiver": null, "is_called": false},
{"col": 12, "kind": "extends", "line": 5, "path": "acme/__init__.py", "graph": 1, "source": 8, "target": 6, "inferred": false, "receiver": null, "is_called": false},
{"col": 18, "kind": "type_ref", "line": 7, "path": "acme/__init__.py", "graph": 1, "source": 10, "target": 6, "inferred": false, "receiver": null, "is_called": false},
{"col": 9, "kind": "contains", "line": 4, "path": "acme/__init__.py", "graph": 1, "source": 6, "target": 7, "inferred": false, "receiver": null, "is_called": false},
{"col": 9, "kind": "overrides", "line": 6, "path": "acme/__init__.py", "graph": 1, "source": 9, "target": 7, "inferred": false, "receiver": null, "is_called": false},
{"col": 7, "kind": "contains", "line": 5, "path": "acme/__init__.py", "graph": 1, "source": 4, "target": 8, "inferred": false, "receiver": null, "is_called": false},
{"col": 9, "kind": "contains", "line": 6, "path": "acme/__init__.py", "graph": 1, "source": 8, "target": 9, "inferred": false, "receiver": null, "is_called": false},
{"col": 5, "kind": "contains", "line": 7, "path": "acme/__init__.py", "graph": 1, "source": 4, "target": 10, "inferred": false, "receiver": null, "is_called": false},
{"col": 10, "kind": "calls", "line": 8, "path": "acme/__init__.py", "graph": 1, "source": 13, "target": 11, "inferred": false, "receiver": null, "is_called": true},
{"col": 5, "kind": "contains", "line": 9, "path": "acme/__init__.py", "graph": 1, "source": 4, "target": 11, "inferred": false, "receiver": null, "is_called": false},
{"col": 8, "kind": "contains", "line": 1, "path": "acme/__init__.py", "graph": 1, "source": 4, "target": 12, "inferred": false, "receiver": null, "is_called": false},
{"col": 10, "kind": "contains", "line": 8, "path": "acme/__init__.py", "graph": 1, "source": 4, "target": 13, "inferred": false, "receiver": null, "is_called": true},
{"col": 8, "kind": "imports", "line": 1, "path": "acme/__init__.py", "graph": 1, "source": 4, "target": 14, "inferred": false, "receiver": null, "is_called": false},
{"col": 13, "kind": "calls", "line": 2, "path": "acme/__init__.py", "graph": 1, "source": 5, "target": 15, "inferred": false, "receiver": null, "is_called": true},
{"col": 6, "kind": "calls", "line": 8, "path": "acme/__init__.py", "graph": 1, "source": 11, "target": 16, "inferred": true, "receiver": null, "is_called": true},
{"col": 1, "kind": "depends_on", "line": 1, "path": "requirements.txt", "graph": 2, "source": 1, "target": 2, "inferred": false, "receiver": null, "is_called": false},
{"col": 5, "kind": "contains", "line": 2, "path": "shop.py", "graph": 2, "source": 3, "target": 4, "inferred": false, "receiver": null, "is_called": false},
{"col": 5, "kind": "contains", "line": 5, "path": "shop.py", "graph": 2, "source": 3, "target": 5, "inferred": false, "receiver": null, "is_called": false},
{"col": 8, "kind": "contains", "line": 1, "path": "shop.py", "graph": 2, "source": 3, "target": 6, "inferred": false, "receiver": null, "is_called": false},
{"col": 14, "kind": "contains", "line": 1, "path": "shop.py", "graph": 2, "source": 3, "target": 7, "inferred": false, "receiver": null, "is_called": false},
{"col": 8, "kind": "imports", "line": 1, "path": "shop.py", "graph": 2, "source": 3, "target": 8, "inferred": false, "receiver": null, "is_called": false},
{"col": 14, "kind": "imports", "line": 1, "path": "shop.py", "graph": 2, "source": 3, "target": 9, "inferred": false, "receiver": null, "is_called": false},
{"col": 10, "kind": "calls", "line": 3, "path": "shop.py", "graph": 2, "source": 4, "target": 10, "inferred": false, "receiver": null, "is_called": true},
{"col": 31, "kind": "calls", "line": 5, "path": "shop.py", "graph": 2, "source": 5, "target": 11, "inferred": false, "receiver": null, "is_called": true}
]$rows$);
INSERT INTO graph_overrides SELECT * FROM jsonb_populate_recordset(NULL::graph_overrides, $rows$[
{"base": 7, "graph": 1, "method": 9, "receivers": [8, 6]}
]$rows$);
INSERT INTO graph_unresolved SELECT * FROM jsonb_populate_recordset(NULL::graph_unresolved, $rows$[
{"col": 20, "line": 3, "name": "send", "path": "shop.py", "graph": 2, "source": 4},
{"col": 11, "line": 4, "name": "close", "path": "shop.py", "graph": 2, "source": 4}
]$rows$);
INSERT INTO packages SELECT * FROM jsonb_populate_recordset(NULL::packages, $rows$[
{"name": "acme", "graph": 1, "folder": "", "manifest": "pyproject.toml", "ecosystem": "pypi"}
]$rows$);
INSERT INTO requirements SELECT * FROM jsonb_populate_recordset(NULL::requirements, $rows$[
{"name": "flask", "graph": 1, "folder": "", "is_own": false, "manifest": "pyproject.toml", "ecosystem": "pypi"},
{"name": "acme", "graph": 2, "folder": "", "is_own": false, "manifest": "requirements.txt", "ecosystem": "pypi"}
]$rows$);
INSERT INTO external_modules SELECT * FROM jsonb_populate_recordset(NULL::external_modules, $rows$[
{"name": "flask", "graph": 1, "ecosystem": "pypi"},
{"name": "acme", "graph": 2, "ecosystem": "pypi"},
{"name": "requests", "graph": 2, "ecosystem": "pypi"}
]$rows$);
INSERT INTO routes SELECT * FROM jsonb_populate_recordset(NULL::routes, $rows$[
{"col": 10, "line": 8, "path": "acme/__init__.py", "graph": 1, "names": "orders", "method": "GET", "shapes": "/orders", "pattern": "/orders", "service": "", "endpoint": "api_endpoint:GET /orders", "is_ordered": false}
]$rows$);
INSERT INTO requests SELECT * FROM jsonb_populate_recordset(NULL::requests, $rows$[
{"col": 31, "url": "http://acme/orders", "base": "", "line": 5, "path": "shop.py", "graph": 2, "manner": "network", "method": "GET", "source": 5}
]$rows$);
INSERT INTO service_names SELECT * FROM jsonb_populate_recordset(NULL::service_names, $rows$[
{"name": "acme", "graph": 1, "folder": "", "is_host": false}
]$rows$);
INSERT INTO linkings SELECT * FROM jsonb_populate_recordset(NULL::linkings, $rows$[
{"graph": 2, "users": ["shop.py"], "against": 1, "folders": [""], "provider": 1, "consulted": {"0": ["shop.py"], "1": ["acme/__init__.py"]}, "relied_on": ["acme/__init__.py", "acme/__init__.py::Client", "acme/__init__.py::Client.send", "acme/__init__.py::connect"]}
]$rows$);
INSERT INTO links SELECT * FROM jsonb_populate_recordset(NULL::links, $rows$[
{"col": 8, "kind": "imports", "line": 1, "path": "shop.py", "graph": 2, "source": 3, "target": "acme/__init__.py", "inferred": false, "provider": 1, "receiver": null, "is_called": false},
{"col": 20, "kind": "calls", "line": 3, "path": "shop.py", "graph": 2, "source": 4, "target": "acme/__init__.py::Client.send", "inferred": false, "provider": 1, "receiver": "acme/__init__.py::Client", "is_called": true},
{"col": 10, "kind": "calls", "line": 3, "path": "shop.py", "graph": 2, "source": 4, "target": "acme/__init__.py::connect", "inferred": false, "provider": 1, "receiver": null, "is_called": true}
]$rows$);
UPDATE repositories SET graph = 1 WHERE key = 1;
UPDATE repositories SET graph = 2 WHERE key = 2;
SELECT setval('repositories_key_seq', max(key)) FROM repositories;
SELECT setval('graphs_key_seq', max(key)) FROM graphs;
