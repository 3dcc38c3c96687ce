//! The queries for both lines of OpenCode. They touch no table but those named here: others hold secrets, or are huge.

use crate::{Database, Tables};

/// On its first start, 2.x copies the sessions of 1.x under the same ids.
pub(super) const DATABASE: Database =
    Database { changes: "SELECT aggregate_id, seq FROM event_sequence", generations: &[SECOND, FIRST] };

macro_rules! header {
    ($table:literal) => {
        concat!(
            "SELECT json_object('opencode', '",
            $table,
            "', 'id', id, 'directory', directory, 'title', title, 'created', time_created,
                'revert', iif(json_valid(revert), revert ->> 'messageID', NULL))
            FROM ",
            $table,
            " WHERE id = ?1"
        )
    };
}

/// A reply that was cut off is never completed, so a later one closes it too.
const SECOND: Tables = Tables {
    name: "session_v2",
    sessions: "SELECT id, parent_id, time_updated FROM session_v2",
    header: header!("session_v2"),
    rows: r#"
        SELECT
            concat_ws(' ', id, time_updated, octet_length(data)),
            CASE
                WHEN type NOT IN ('assistant', 'compaction') THEN 1
                WHEN EXISTS (
                    SELECT 1 FROM session_message later
                    WHERE later.session_id = ?1 AND later.type IN ('assistant', 'idle') AND later.seq > own.seq
                ) OR NOT json_valid(data) THEN 1
                WHEN type = 'compaction' THEN data ->> 'status' IS NOT 'running'
                ELSE data ->> '$.time.completed' IS NOT NULL
            END,
            iif(?3, concat('{"id":', json_quote(id), ',"type":', json_quote(type), ',"data":', data, '}'), NULL)
        FROM session_message own WHERE session_id = ?1 ORDER BY seq LIMIT -1 OFFSET ?2"#,
};

/// A prompt's row comes before its parts, and gets the diffs of its turn long after them. Those are left out.
const FIRST: Tables = Tables {
    name: "session",
    sessions: "SELECT id, parent_id, time_updated FROM session",
    header: header!("session"),
    rows: r#"
        WITH messages AS NOT MATERIALIZED (
            SELECT id, time_created, iif(json_valid(data), data ->> 'role', NULL) AS role, data
            FROM message WHERE session_id = ?1
        )
        SELECT
            concat_ws(' ', id, iif(role = 'user', '', data), (
                SELECT concat_ws(' ', total(time_updated), total(octet_length(data))) FROM part WHERE message_id = own.id
            )),
            CASE
                WHEN role IS NULL THEN 1
                WHEN role = 'user' AND EXISTS (SELECT 1 FROM part WHERE message_id = own.id) THEN 1
                WHEN data ->> '$.time.completed' IS NOT NULL THEN 1
                ELSE EXISTS (
                    SELECT 1 FROM messages later
                    WHERE (later.time_created, later.id) > (own.time_created, own.id) AND later.role = 'assistant'
                )
            END,
            iif(?3, concat(
                '{"id":', json_quote(id), ',"data":', iif(role = 'user', json_remove(data, '$.summary'), data), ',"parts":[',
                (SELECT group_concat(data) FROM (SELECT data FROM part WHERE message_id = own.id ORDER BY id)), ']}'
            ), NULL)
        FROM messages own ORDER BY time_created, id LIMIT -1 OFFSET ?2"#,
};
