//! Which sessions an agent may see. Only the user can widen that, so one client's text never reaches another's agent.

use anyhow::{Context, Result, ensure};
use logs::Session;
use query::Filter;
use query::choice::WRITE_DELAY;
use rmcp::RoleServer;
use rmcp::service::RequestContext;

use super::list;
use crate::app::App;

/// What a request says of the session that made it. Our environment is no help, as the server outlives a fresh start.
pub(super) enum Origin {
    /// Codex names the session.
    Thread(String),
    /// Claude Code names the call, which it also writes to the session's log.
    Call(String),
    Unknown,
}

impl Origin {
    pub(super) fn of(request: &RequestContext<RoleServer>) -> Self {
        let text = |key| request.meta.get(key)?.as_str().filter(|id| !id.is_empty()).map(str::to_owned);
        let named = text("threadId").map(Self::Thread).or_else(|| text("claudecode/toolUseId").map(Self::Call));
        named.unwrap_or(Self::Unknown)
    }
}

#[derive(Clone)]
pub(super) struct Reach {
    project: String,
    sees_all: bool,
}

impl Reach {
    pub(super) fn of_this_process(sees_all: bool) -> Result<Self> {
        let project = std::env::current_dir().context("cannot tell the current folder")?;
        Ok(Self { project: project.to_string_lossy().into_owned(), sees_all })
    }

    fn own_project(&self) -> Filter {
        Filter { project: Some(self.project.clone()), exact: true, ..Filter::default() }
    }

    pub(super) fn filter(&self) -> Filter {
        if self.sees_all { Filter::default() } else { self.own_project() }
    }

    /// Newest first.
    pub(super) fn own_sessions(&self, app: &mut App) -> Result<Vec<Session>> {
        app.sessions(self.own_project())
    }

    /// The session with the `id`, or else the caller, or else the project's newest.
    pub(super) fn session(&self, app: &mut App, id: Option<String>, origin: &Origin) -> Result<Session> {
        let found = match id {
            Some(id) => self.named(app, id)?,
            None => match self.caller(app, origin)? {
                None => self.own_sessions(app)?.into_iter().next(),
                caller => caller,
            },
        };
        found.with_context(|| format!("no such session is known in {}", self.project))
    }

    /// The session that a request came from, if that can be told.
    pub(super) fn caller(&self, app: &mut App, origin: &Origin) -> Result<Option<Session>> {
        match origin {
            Origin::Thread(id) => self.named(app, id.clone()),
            Origin::Call(id) => {
                let mut find = || {
                    anyhow::Ok(
                        self.own_sessions(app)?
                            .into_iter()
                            .find(|one| one.log(&app.settings().folders).ends_with_call(id)),
                    )
                };
                if let Some(found) = find()? {
                    return Ok(Some(found));
                }
                // After a fresh start, the whole log may be still to come.
                std::thread::sleep(WRITE_DELAY);
                find()
            }
            Origin::Unknown => Ok(None),
        }
    }

    fn named(&self, app: &mut App, id: String) -> Result<Option<Session>> {
        let mut matches = app.sessions(Filter { id: Some(id.clone()), ..self.filter() })?;
        if matches.iter().any(|session| session.id == id) {
            matches.retain(|session| session.id == id);
        }
        let is_clear = matches.iter().all(|session| session.id == matches[0].id);
        ensure!(is_clear, "several sessions begin with `{id}`; give the whole id:\n{}", list::draw(&matches, None));
        Ok(matches.into_iter().next())
    }
}
