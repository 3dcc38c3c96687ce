//! How to get sessions out of an agent's SQLite database, as lines that its dialect reads.
//!
//! A session's log is called `DATABASE/ID`, and a subagent's `DATABASE/SESSION/ID`. Its first line is a header, and each
//! further one a row. While the agent is still writing a row, that comes last and as `{"open": ROW}`.

pub struct Database {
    /// Gives each session's id, and a number that every write to the session raises. Where that fails, as in an early
    /// release's database, a session is read again only when its time changes.
    pub changes: &'static str,
    /// The first that has a session counts.
    pub generations: &'static [Tables],
}

/// One set of tables that hold sessions. In the queries, `?1` is a session's id.
pub struct Tables {
    /// The database has this generation if it has a table of this name.
    pub name: &'static str,
    /// Gives `id`, the parent's id, and when the session was last written, in milliseconds.
    pub sessions: &'static str,
    /// Gives the header. A session whose header has changed is read anew.
    pub header: &'static str,
    /// Gives the rows in order, after the first `?2`: a text that changes with the row, whether the agent is done with it,
    /// and, if `?3`, its line.
    pub rows: &'static str,
}
