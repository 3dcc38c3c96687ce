//! How a command gets its answers: from the daemon if a fitting one runs, else by catching up in its own process.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail, ensure};
use catalog::{Catalog, IndexMode, IndexUnreadable, Indexer, Problem, Progress, Tracker, crash};
use logs::Details;
use serde::Deserialize;
use settings::{Settings, VERSION};

use crate::protocol::{CONSOLE_ROUTE, Failure, LIMITS_HEADER, conditions};
use crate::socket::{self, Reply, Target};
use crate::{DaemonStatus, Needs, QueryContext, Question, Status, StatusQuery, route};

/// A daemon that takes longer than this to say anything is stopped or stuck.
const REPLY_TIMEOUT: Duration = Duration::from_secs(3);
/// While an agent waits, reading the log ourselves is quicker than waiting longer.
const SUMMARY_TIMEOUT: Duration = Duration::from_millis(250);
const PROGRESS_EVERY: Duration = Duration::from_millis(100);
/// A daemon that has found nothing to read and is still not done after about twice this is stuck.
const LONGEST_SCAN: Duration = Duration::from_secs(15);
const NO_ANSWER: &str = "the daemon does not answer";
const RESTART: &str = "Restart it with `agentgem service restart`, or by hand if that is how you started it.";

/// Is told how far a long read is.
pub type OnProgress = Box<dyn FnMut(Option<Progress>)>;

pub struct Client {
    settings: Settings,
    on_progress: OnProgress,
    details: Details,
    /// Once this process has caught up by itself, it answers all further questions too.
    catalog: Option<Catalog>,
    bypassed: Option<Bypassed>,
}

/// A daemon that runs, but whose answers are of no use to us.
struct Bypassed {
    status: DaemonStatus,
    problem: Problem,
    may_share_index: bool,
}

impl Client {
    pub fn new(settings: Settings) -> Self {
        Self { settings, on_progress: Box::new(|_| {}), details: Details::default(), catalog: None, bypassed: None }
    }

    pub fn with_progress(self, on_progress: OnProgress) -> Self {
        Self { on_progress, ..self }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn ask<Q: Question>(&mut self, question: &Q) -> Result<Q::Answer> {
        let answer = self.ask_daemon(question).and_then(|body| match body {
            Some(body) => serde_json::from_str(&body).context("the answer is not what this version expects"),
            None => self.answer_here(question),
        });
        (self.on_progress)(None);
        answer
    }

    /// Also tells of a daemon that had to be passed over.
    pub fn status(&mut self) -> Result<Status> {
        let mut status = self.ask(&StatusQuery {})?;
        status.problems.extend(self.bypassed.as_ref().map(|daemon| daemon.problem.clone()));
        Ok(status)
    }

    /// Has the daemon open the console's port, and returns the address. `None` if no daemon runs.
    pub fn open_console(&self, port: u16) -> Result<Option<String>> {
        let Ok(reply) = socket::post(&self.settings.folders, &format!("{CONSOLE_ROUTE}/{port}"), REPLY_TIMEOUT) else {
            bail!("{NO_ANSWER}. {RESTART}")
        };
        let Some(reply) = reply else { return Ok(None) };
        ensure!(reply.status == 200, reply.body);
        if reply.roots_hash.is_some_and(|theirs| theirs != self.settings.roots_hash()) {
            tracing::warn!("the console shows the daemon's folders, which are not those that this shell names");
        }
        Ok(Some(reply.body))
    }

    /// `None` if the answer has to be worked out here.
    fn ask_daemon<Q: Question>(&mut self, question: &Q) -> Result<Option<String>> {
        let target =
            || route::url(question).map(|url| Target { url, conditions: conditions(&self.settings, Q::USES_LIMITS) });
        match question.needs() {
            _ if self.catalog.is_some() => Ok(None),
            Needs::Files => Ok(None),
            Needs::Summary => Ok(self.ask_for_summary(&target()?)),
            Needs::Detail => Ok(self.ask_for_detail(&target()?)),
            Needs::VerdictsSoFar | Needs::Verdicts | Needs::Index => self.ask_about_all_logs(&target()?),
        }
    }

    /// An agent waits, so whatever goes wrong is passed over in silence.
    fn ask_for_summary(&self, target: &Target) -> Option<String> {
        let reply = socket::get(&self.settings.folders, target, Duration::ZERO, SUMMARY_TIMEOUT).ok()??;
        (reply.version == VERSION && reply.status == 200).then_some(reply.body)
    }

    /// One log is quickly read here too, so a daemon that does not fit or does not follow it is worth no warning.
    fn ask_for_detail(&mut self, target: &Target) -> Option<String> {
        let Ok(reply) = socket::get(&self.settings.folders, target, Duration::ZERO, REPLY_TIMEOUT) else {
            self.bypass(None, NO_ANSWER.to_owned(), RESTART);
            return None;
        };
        let reply = reply.filter(|reply| reply.version == VERSION)?;
        if reply.status >= 500 {
            warn_of_failure(&reply);
        }
        (reply.status == 200).then_some(reply.body)
    }

    fn ask_about_all_logs(&mut self, target: &Target) -> Result<Option<String>> {
        let mut wait = PROGRESS_EVERY;
        while wait < LONGEST_SCAN {
            let reply = match socket::get(&self.settings.folders, target, wait, REPLY_TIMEOUT) {
                Ok(Some(reply)) => reply,
                Ok(None) => return Ok(None),
                Err(_) => break,
            };
            if let Some((detail, fix)) = self.misfit(&reply) {
                self.bypass(Some(&reply), detail, fix);
                return Ok(None);
            }
            if reply.status == 200 {
                return Ok(Some(reply.body));
            }
            match failure(&reply) {
                // A daemon that polls starts a scan for each request, so one request has to outlast a scan.
                Failure { progress: Some(Progress { total: 0, .. }), .. } => wait *= 2,
                Failure { progress: progress @ Some(_), .. } => (self.on_progress)(progress),
                Failure { error, .. } if reply.status < 500 => bail!(error),
                Failure { .. } => {
                    warn_of_failure(&reply);
                    return Ok(None);
                }
            }
        }
        self.bypass(None, NO_ANSWER.to_owned(), RESTART);
        Ok(None)
    }

    /// Why the daemon's answers are not those that we would give, and what mends that.
    fn misfit(&self, reply: &Reply) -> Option<(String, &'static str)> {
        if reply.version != VERSION {
            Some((format!("the daemon is version {}, and this command is {VERSION}", reply.version), RESTART))
        } else if reply.environment_hash.is_none() {
            Some(("the daemon is an earlier build than this command".to_owned(), RESTART))
        } else if reply.roots_hash != Some(self.settings.roots_hash()) {
            Some((
                "the daemon watches other folders than this shell's environment names".to_owned(),
                "Name all of them under [roots] in the config, or run `agentgem service install` from this shell.",
            ))
        } else if reply.status != 412 {
            None
        } else if failure(reply).error == LIMITS_HEADER {
            Some((
                "this shell's variables give sessions other limits than the daemon's do".to_owned(),
                "Set them in the agent's own settings, or run `agentgem service install` from this shell.",
            ))
        } else {
            Some((
                "the daemon has another config or time zone than this shell".to_owned(),
                "Run `agentgem service install` from this shell.",
            ))
        }
    }

    /// Reads only this part of the status, which every version words the same.
    fn status_of_any_daemon(&self) -> Option<DaemonStatus> {
        let target = Target { url: StatusQuery::ROUTE.into(), conditions: Vec::new() };
        let reply = socket::get(&self.settings.folders, &target, PROGRESS_EVERY, REPLY_TIMEOUT).ok()??;
        let status: serde_json::Value = serde_json::from_str(&reply.body).ok()?;
        DaemonStatus::deserialize(&status["daemon"]).ok()
    }

    /// With no `reply`, the daemon has said nothing.
    fn bypass(&mut self, reply: Option<&Reply>, detail: String, fix: &str) {
        tracing::warn!("{detail}, so the logs are read without it. {fix}");
        let status = reply.and_then(|_| self.status_of_any_daemon()).unwrap_or_default();
        let environment = reply.and_then(|reply| reply.environment_hash);
        self.bypassed = Some(Bypassed {
            status: DaemonStatus { running: true, ..status },
            problem: Problem { id: "daemon".into(), detail, fix: fix.into() },
            may_share_index: environment.is_none_or(|theirs| theirs == self.settings.environment_hash()),
        });
    }

    fn answer_here<Q: Question>(&mut self, question: &Q) -> Result<Q::Answer> {
        if question.needs().includes_all_logs() && self.catalog.is_none() {
            self.catalog = Some(self.catch_up());
        }
        match self.try_here(question) {
            // Damage to the index may show only when it is read, and the second try rebuilds it.
            Err(error) if error.is::<IndexUnreadable>() => self.try_here(question),
            answer => answer,
        }
    }

    fn catch_up(&mut self) -> Catalog {
        let tracker = Tracker::open(self.settings.clone(), Duration::ZERO, false);
        tracker.scan_all(&mut |_, _| {});
        while let Some(progress) = tracker.wait(PROGRESS_EVERY) {
            (self.on_progress)(Some(progress));
        }
        // At once, so that a daemon can start while our output is still in a pager.
        tracker.close();
        let is_taken = self.bypassed.as_ref().is_some_and(|daemon| daemon.may_share_index);
        let mode = if is_taken { IndexMode::Apart } else { IndexMode::Command };
        Catalog { indexer: Indexer::new(Arc::clone(&tracker), mode), tracker }
    }

    fn try_here<Q: Question>(&mut self, question: &Q) -> Result<Q::Answer> {
        if let Some(catalog) = self.catalog.as_ref().filter(|_| question.needs() == Needs::Index) {
            let start = Instant::now();
            catalog
                .indexer
                .update(&mut |progress| (self.on_progress)((start.elapsed() > PROGRESS_EVERY).then_some(progress)))?;
        }
        let daemon = || self.bypassed.as_ref().map(|daemon| daemon.status.clone()).unwrap_or_default();
        let context = QueryContext {
            settings: &self.settings,
            details: &self.details,
            catalog: self.catalog.as_ref(),
            daemon: &daemon,
        };
        crash::contain(|| question.answer(&context))?
    }
}

fn failure(reply: &Reply) -> Failure {
    serde_json::from_str(&reply.body)
        .unwrap_or_else(|_| Failure { error: format!("status {}", reply.status), progress: None })
}

fn warn_of_failure(reply: &Reply) {
    tracing::warn!("the daemon could not answer ({}), so the logs are read without it", failure(reply).error);
}
