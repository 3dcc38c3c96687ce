-- `id` is the log's key in the catalog, which it keeps when it is moved.
CREATE TABLE logs (
    id INTEGER PRIMARY KEY,
    path BLOB NOT NULL,
    agent TEXT NOT NULL,
    own_id TEXT NOT NULL,
    -- For a subagent, its parent's id.
    session TEXT NOT NULL,
    project TEXT,
    digest TEXT NOT NULL
);

-- How far each log is indexed. It is a table of its own, since a changed setting rewrites all of it.
CREATE TABLE reads (
    log INTEGER PRIMARY KEY,
    -- Stands for the files and the settings as they were at the last read to the end; 0 while a read is under way.
    signature INTEGER NOT NULL,
    -- Where that read ended, for a log that has a state.
    position BLOB
);

-- What is needed to go on reading a large log. Parts 0 and 1 are rewritten; the others only grow.
CREATE TABLE state (
    log INTEGER NOT NULL,
    part INTEGER NOT NULL,
    chunk INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (log, part, chunk)
);

-- Requests, calls, saves and compactions. Forks copy them, so one key can be in several logs.
CREATE TABLE facts (
    log INTEGER NOT NULL,
    key INTEGER NOT NULL,
    kind INTEGER NOT NULL,
    at INTEGER NOT NULL,
    origin INTEGER NOT NULL,
    name TEXT,
    tool TEXT,
    skill TEXT,
    server TEXT,
    input INTEGER NOT NULL,
    output INTEGER NOT NULL,
    cache_write INTEGER NOT NULL,
    cache_read INTEGER NOT NULL,
    cost REAL,
    is_undercounted INTEGER NOT NULL,
    -- The record that first gave it.
    bookmark INTEGER NOT NULL,
    PRIMARY KEY (log, key)
) WITHOUT ROWID;
CREATE INDEX facts_by_key ON facts (key);

-- Each fact once: its fullest copy, and among equals the original.
CREATE VIEW counted AS
SELECT fact.* FROM facts fact JOIN logs own ON own.id = fact.log
WHERE NOT EXISTS (
    SELECT 1 FROM facts rival JOIN logs other ON other.id = rival.log
    WHERE rival.key = fact.key AND rival.log <> fact.log
        AND (-rival.output, rival.origin, other.session, other.path)
            < (-fact.output, fact.origin, own.session, own.path)
);

-- `counted`, added up by the quarter of an hour, since every time zone's days begin on one.
CREATE TABLE sums (
    log INTEGER NOT NULL,
    kind INTEGER NOT NULL,
    quarter INTEGER NOT NULL,
    name TEXT,
    tool TEXT,
    skill TEXT,
    server TEXT,
    count INTEGER NOT NULL,
    input INTEGER NOT NULL,
    output INTEGER NOT NULL,
    cache_write INTEGER NOT NULL,
    cache_read INTEGER NOT NULL,
    cost REAL,
    largest INTEGER NOT NULL,
    is_undercounted INTEGER NOT NULL
);
CREATE INDEX sums_by_log ON sums (log, quarter);

-- The text itself is not kept: a hit is read again from its log, at `bookmark`.
CREATE TABLE passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    log INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    entry INTEGER NOT NULL,
    bookmark INTEGER NOT NULL,
    at INTEGER NOT NULL,
    kind TEXT NOT NULL,
    -- Of the kind and the text, by which a log that is read again keeps its words.
    hash INTEGER NOT NULL
);
CREATE INDEX passages_by_log ON passages (log, bookmark);
CREATE VIRTUAL TABLE words USING fts5 (text, content = '', contentless_delete = 1);
-- With the defaults, a first pass spends ever more of its time merging small segments again and again.
INSERT INTO words (words, rank) VALUES ('hashsize', 4194304), ('automerge', 16), ('crisismerge', 32);
-- A deleted text's words stay until their segment is merged, which is worth it once a fifth of them is deleted.
INSERT INTO words (words, rank) VALUES ('deletemerge', 20), ('usermerge', 16);
