//! The session whose agent is running this command.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::Result;
use jiff::Timestamp;
use logs::Session;
use transcript::{Agent, Host};

use crate::{Client, Filter, SessionsQuery};

pub(super) struct Caller {
    pub(super) agent: Agent,
    id: String,
    /// `None` until its log has a prompt.
    pub(super) session: Option<Session>,
}

impl Caller {
    pub(super) fn of_this_process(client: &mut Client) -> Result<Option<Self>> {
        let is_live = |session: &Session| session.is_live(Timestamp::now());
        let mut named = Self::named_by_variables(client)?;
        // A terminal that was opened from an agent's shell keeps its variables long after the session has ended.
        if io::stdin().is_terminal() {
            named.retain(|caller| caller.session.as_ref().is_some_and(is_live));
        }
        // An agent that another one started has the variables of both, and is the one at work.
        Ok(named.into_iter().max_by_key(|caller| caller.session.as_ref().map(|own| own.last_active)))
    }

    fn named_by_variables(client: &mut Client) -> Result<Vec<Self>> {
        let (machine, mut callers) = (client.settings().machine(), Vec::new());
        for &agent in Agent::ALL {
            let mut named = Vec::new();
            for id in agent.profile().launch.id_variables.iter().filter_map(|name| machine.var(name)) {
                let filter = Filter { agent: Some(agent), id: Some(id.clone()), ..Filter::default() };
                let session = client.ask(&SessionsQuery(filter))?.sessions.into_iter().find(|found| found.id == id);
                named.push(Self { agent, id, session });
            }
            // A subagent is no session, so the next variable is tried.
            callers.extend(named.into_iter().min_by_key(|caller| caller.session.is_none()));
        }
        Ok(callers)
    }

    /// The path of its log, or else the id, after which a log may be named.
    pub(super) fn log(&self) -> PathBuf {
        self.session.as_ref().map_or(&self.id, |session| &session.path).into()
    }
}
