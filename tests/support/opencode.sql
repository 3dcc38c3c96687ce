-- The tables and indexes of both lines of OpenCode, with only the columns that agentgem may read.
PRAGMA journal_mode = WAL;
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS event_sequence (aggregate_id TEXT PRIMARY KEY, seq INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS session (
    id TEXT PRIMARY KEY, parent_id TEXT, directory TEXT, title TEXT, revert TEXT, time_created INTEGER, time_updated INTEGER
);
CREATE TABLE IF NOT EXISTS session_v2 (
    id TEXT PRIMARY KEY, parent_id TEXT, directory TEXT, title TEXT, revert TEXT, time_created INTEGER, time_updated INTEGER
);
CREATE TABLE IF NOT EXISTS message (id TEXT PRIMARY KEY, session_id TEXT, time_created INTEGER, time_updated INTEGER, data TEXT);
CREATE TABLE IF NOT EXISTS part (id TEXT PRIMARY KEY, message_id TEXT, session_id TEXT, time_updated INTEGER, data TEXT);
CREATE TABLE IF NOT EXISTS session_message (
    id TEXT PRIMARY KEY, session_id TEXT, type TEXT, seq INTEGER, time_updated INTEGER, data TEXT
);
CREATE INDEX IF NOT EXISTS message_order ON message (session_id, time_created, id);
CREATE INDEX IF NOT EXISTS part_order ON part (message_id, id);
CREATE UNIQUE INDEX IF NOT EXISTS session_message_order ON session_message (session_id, seq);
CREATE INDEX IF NOT EXISTS session_message_types ON session_message (session_id, type, seq);
