//! What most commands need: the settings, someone to ask, and a way to print either JSON or a view.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use logs::{Log, Session};
use query::choice::{self, Purpose};
use query::{Client, Document, Filter, Question, SessionsQuery, StatusLineQuery, Subject};
use serde::Serialize;
use settings::{ConfigError, Folders, Settings};

use crate::arguments::SessionArg;
use crate::view;

pub(crate) struct App {
    pub(crate) client: Client,
    pub(crate) json: bool,
}

pub(crate) fn load_settings() -> Result<Settings> {
    Ok(Settings::load(Folders::of_user()?)?)
}

/// For the commands that have to work with a broken config.
pub(crate) fn settings_or_defaults() -> Result<(Settings, Option<ConfigError>)> {
    Ok(Settings::load_or_defaults(Folders::of_user()?))
}

/// Prints a view, without its colours where they are not wanted.
pub(crate) fn print(text: &str) -> Result<()> {
    let mut stdout = anstream::stdout().lock();
    stdout.write_all(text.as_bytes())?;
    Ok(stdout.flush()?)
}

/// Says something beside the answer, on standard error.
pub(crate) fn remark(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

/// Fails unless the user agrees. `why` a terminal is needed is told to one who has none.
pub(crate) fn confirm(question: &str, why: &str) -> Result<()> {
    ensure!(io::stdin().is_terminal(), "{why}, and there is no terminal; add --yes to agree");
    ensure!(
        matches!(ask(&format!("{question} [y/N] "))?.as_str(), "y" | "yes"),
        "not confirmed, so nothing was changed"
    );
    Ok(())
}

/// The answer, in lower case.
pub(crate) fn ask(question: &str) -> Result<String> {
    remark(question);
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(answer.trim().to_lowercase())
}

pub(crate) fn print_json(body: &impl Serialize, is_pretty: bool) -> Result<()> {
    let document = Document::new(body);
    let text = if is_pretty { serde_json::to_string_pretty(&document) } else { serde_json::to_string(&document) }?;
    Ok(io::stdout().write_all((text + "\n").as_bytes())?)
}

impl App {
    pub(crate) fn new(json: bool) -> Result<Self> {
        Ok(Self { client: Client::new(load_settings()?).with_progress(view::progress::bar()), json })
    }

    pub(crate) fn settings(&self) -> &Settings {
        self.client.settings()
    }

    /// Prints `answer` as JSON if that was asked for, and else as `view` draws it.
    pub(crate) fn show<T: Serialize>(&self, answer: &T, view: impl FnOnce(&T) -> String) -> Result<()> {
        if self.json { print_json(answer, true) } else { print(&view(answer)) }
    }

    /// Asks the `question` about the session that `argument` means.
    pub(crate) fn ask_about<Q: Question>(
        &mut self,
        argument: &SessionArg,
        question: fn(Subject) -> Q,
    ) -> Result<Q::Answer> {
        let log = self.find_log(argument)?;
        self.client.ask(&question(log.into()))
    }

    /// The session that a `SESSION` argument means. The `purpose` matters only if it is left out.
    pub(crate) fn find_session(&mut self, argument: &SessionArg, purpose: Purpose) -> Result<Session> {
        match argument.session {
            Some(_) => Ok(self.ask_about(argument, StatusLineQuery)?.session),
            None => self.choose(purpose),
        }
    }

    /// The log that a `SESSION` argument means.
    pub(crate) fn find_log(&mut self, argument: &SessionArg) -> Result<Log> {
        let folders = &self.settings().folders.clone();
        let Some(name) = argument.session.as_deref() else { return Ok(self.choose(Purpose::Read)?.log(folders)) };
        let path = Path::new(name);
        if path.is_file() || name.contains('/') || name.ends_with(".jsonl") {
            return Log::at(path, folders);
        }
        let mut matches = self.sessions(Filter { id: Some(name.to_owned()), limit: Some(0), ..Filter::default() })?;
        if let Some(exact) = matches.iter().find(|session| session.id == name) {
            return Ok(exact.log(folders));
        }
        match matches.len() {
            0 if path.exists() => Log::at(path, folders),
            0 => {
                bail!("no session's id begins with `{name}`, and there is no such file; `agentgem sessions` lists them")
            }
            1 => Ok(matches.remove(0).log(folders)),
            count => {
                let some: Vec<_> = matches
                    .iter()
                    .take(5)
                    .map(|session| format!("\n  {}  {}", session.id, session.project_name()))
                    .collect();
                bail!("{count} sessions begin with `{name}`; give more of the id:{}", some.concat())
            }
        }
    }

    pub(crate) fn sessions(&mut self, filter: Filter) -> Result<Vec<Session>> {
        Ok(self.client.ask(&SessionsQuery(filter))?.sessions)
    }

    /// The session that is meant when none is named.
    fn choose(&mut self, purpose: Purpose) -> Result<Session> {
        let here = std::env::current_dir().context("cannot tell the current folder")?;
        let Some(choice) = choice::choose(&mut self.client, &here, purpose)? else {
            bail!("{}", anstream::adapter::strip_str(view::nowhere(self.settings()).trim_end()));
        };
        remark(&view::choice::draw(&choice));
        Ok(choice.session)
    }
}
