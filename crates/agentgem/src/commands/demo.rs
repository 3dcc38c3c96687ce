//! `demo`: plays the sample session to a daemon of its own, in a temporary folder.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Args;
use daemon::Ending;
use hygiene::Verdict;
use install::doctor::probe_desktop;
use install::service;
use jiff::Timestamp;
use logs::{Log, Session};
use nudge::{Channel, Outcome};
use query::{Client, Filter, NudgesQuery, Report, ReportQuery, SessionsQuery};
use serde_json::{Map, Value, json};
use settings::{Folders, Settings};
use transcript::Agent;

use crate::app;
use crate::sample::{self, Turn};
use crate::view::style::{self, ACCENT, DIM, Paint, STRONG, WARN};
use crate::view::{self, gauge, paragraph, words};

const LENGTH: Duration = Duration::from_secs(14);
const BRIEF_LINES: usize = 6;
const TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Args)]
pub(crate) struct Arguments {
    /// Play without pauses
    #[arg(long, hide = true)]
    fast: bool,
}

struct Stage {
    settings: Settings,
    log: PathBuf,
    daemon: JoinHandle<Result<Ending>>,
    has_desktop: bool,
    /// With `--json`, the report is all that is printed.
    is_silent: bool,
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> Result<()> {
    let folder = tempfile::Builder::new().prefix("agentgem-demo").tempdir();
    let folder = folder.context("cannot make a temporary folder; set TMPDIR to one that you can write in")?;
    let stage = Stage::set(folder.path(), json)?;
    let played = stage.play(if arguments.fast { Duration::ZERO } else { LENGTH });
    service::stop_daemon(&stage.settings.folders)?;
    let report = played?;
    if json {
        return app::print_json(&report, true);
    }
    let next = "To have this for your own sessions, run `agentgem setup`.";
    app::print(&format!(
        "\nThis was `agentgem report` just before the compaction:\n\n{}\n{}",
        view::report::draw(&report),
        paragraph("", next)
    ))
}

/// Settings that lead to nothing outside `home`, whatever the environment says.
fn isolate(home: &Path, has_desktop: bool) -> Result<Settings> {
    let [config, cache, data] = ["config", "cache", "data"].map(|name| home.join(name));
    let folders = Folders { home: home.to_owned(), config, cache, data, runtime: None };
    let roots: String = Agent::ALL.iter().map(|agent| format!("{agent} = '~/{agent}/projects'\n")).collect();
    // With a command as well, a nudge is recorded even where there is no desktop.
    let config = format!("[roots]\n{roots}[nudge]\ndesktop = {has_desktop}\ncommand = 'true'\n");
    fs::create_dir(&folders.config)?;
    fs::write(folders.config_file(), config)?;
    fs::create_dir_all(home.join("claude/projects"))?;
    // Claude Code's settings outrank its variables, which could move the limit.
    let blanks: Map<_, _> = Agent::Claude.profile().variables.iter().map(|&name| (name.into(), "".into())).collect();
    // The nudges promise what the demo then shows.
    let hook = json!([{ "hooks": [{ "type": "command", "command": "agentgem hook --carry --agent claude" }] }]);
    let settings = json!({ "env": blanks, "hooks": { "SessionStart": hook, "SessionEnd": hook } });
    fs::write(home.join("claude/settings.json"), settings.to_string())?;
    Ok(Settings::load(folders)?)
}

impl Stage {
    fn set(home: &Path, is_silent: bool) -> Result<Self> {
        let has_desktop = probe_desktop().is_ok();
        let settings = isolate(home, has_desktop)?;
        let its_settings = settings.clone();
        let daemon = thread::spawn(move || daemon::run(its_settings, true));
        let log = home.join("claude/projects").join(sample::log_name());
        Ok(Self { settings, log, daemon, has_desktop, is_silent })
    }

    /// Returns the report as it was just before the compaction.
    fn play(&self, length: Duration) -> Result<Report> {
        let sockets = self.settings.folders.socket_candidates();
        let has_started = self.wait_for(|| Ok(sockets.iter().any(|socket| socket.exists()).then_some(())))?;
        has_started.context("the demo's daemon did not start; set TMPDIR to another folder and try again")?;
        self.say(&paragraph(
            "",
            "An invented Claude Code session is played to the real watcher, in a temporary folder.",
        ))?;
        if !self.has_desktop {
            let note = "No desktop can be reached, so the nudges appear only here. `agentgem doctor` says why.";
            self.say(&paragraph(&"! ".paint(WARN), note))?;
        }

        let mut client = Client::new(self.settings.clone());
        let (turns, mut told, mut report) = (sample::turns(), Verdict::Bounded, None);
        fs::create_dir_all(self.log.with_file_name(""))?;
        let mut log = File::create(&self.log)?;
        for (turn, number) in turns.iter().zip(1..) {
            if turn.follows_compaction {
                report = Some(client.ask(&ReportQuery(Log::new(Agent::Claude, self.log.clone()).into()))?);
                self.compact(&mut log)?;
                thread::sleep(length / 5);
            }
            log.write_all(turn.lines(Timestamp::now()).as_bytes())?;
            let seen = self.wait_for(|| {
                let mut listed = client.ask(&SessionsQuery(Filter::default()))?;
                Ok(listed.sessions.pop().filter(|session| session.turns >= number))
            })?;
            let session = seen.context("the watcher did not see the demo's log; `agentgem doctor` may say why")?;
            self.say(&row(turn, &session))?;
            if session.now.verdict > told {
                told = session.now.verdict;
                self.show_nudge(told, &mut client)?;
            }
            thread::sleep(length / turns.len() as u32);
        }
        report.context("the demo's session was never compacted")
    }

    /// Plays the client's part, and has the real hook answer it.
    fn compact(&self, log: &mut File) -> Result<()> {
        log.write_all(sample::compaction_lines(Timestamp::now()).as_bytes())?;
        let input = json!({ "hook_event_name": "SessionStart", "source": "compact", "transcript_path": self.log });
        let answer = hooks::carry_hook::answer(Agent::Claude, &input.to_string(), self.settings.clone())?;
        let answer: Value = serde_json::from_str(&answer.context("the hook gave no brief")?)?;
        let brief = answer["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_default();
        log.write_all(sample::brief_line(brief, Timestamp::now()).as_bytes())?;

        let quoted = |text: &str| paragraph(&"    │ ".paint(DIM), text);
        let from_the_user = brief.lines().skip_while(|line| !line.starts_with("## ")).filter(|line| !line.is_empty());
        self.say(&format!(
            "\n{}{}\n{}{}\n",
            paragraph(
                "",
                &"The window is full, and Claude Code compacts it. Its summary has lost your rule:".paint(STRONG)
            ),
            quoted(sample::SUMMARY),
            paragraph(
                "",
                &format!("{} It begins:", answer["systemMessage"].as_str().unwrap_or_default()).paint(STRONG)
            ),
            from_the_user.take(BRIEF_LINES).map(quoted).collect::<String>(),
        ))
    }

    fn show_nudge(&self, verdict: Verdict, client: &mut Client) -> Result<()> {
        let channels = 1 + usize::from(self.has_desktop);
        let delivery = self.wait_for(|| {
            let mut nudges = client.ask(&NudgesQuery(Filter::default()))?.nudges.into_iter();
            Ok(nudges.find(|delivery| delivery.nudge.verdict == verdict && delivery.channels.len() == channels))
        })?;
        let delivery = delivery.context("the nudge did not come; `agentgem doctor --test-notification` may say why")?;
        let is_shown = delivery.channels.iter().any(|it| (it.channel, it.outcome) == (Channel::Desktop, Outcome::Sent));
        let note = if is_shown { " (sent to your desktop)" } else { "" };
        let lead = "    │ ".paint(style::of_verdict(verdict));
        let lines = textwrap::wrap(&delivery.nudge.body, view::width() - style::visible_width(&lead));
        let body: String = lines.iter().map(|line| format!("{lead}{line}\n")).collect();
        self.say(&format!("\n{lead}{}{}\n{body}\n", delivery.nudge.title.paint(STRONG), note.paint(DIM)))
    }

    /// `None` if `probe` gives nothing in time.
    fn wait_for<T>(&self, mut probe: impl FnMut() -> Result<Option<T>>) -> Result<Option<T>> {
        let start = Instant::now();
        while start.elapsed() < TIMEOUT {
            // The daemon takes Ctrl-C for the whole process, which leaves us time to delete the folder.
            ensure!(!self.daemon.is_finished(), "the demo was stopped");
            if let Some(found) = probe()? {
                return Ok(Some(found));
            }
            thread::sleep(Duration::from_millis(10));
        }
        Ok(None)
    }

    fn say(&self, text: &str) -> Result<()> {
        if self.is_silent { Ok(()) } else { app::print(text) }
    }
}

fn row(turn: &Turn, session: &Session) -> String {
    let prompt = turn.prompt.map(|prompt| format!("\n{}", paragraph(&"> ".paint(ACCENT), prompt))).unwrap_or_default();
    let verdict = format!("{:<7}", session.now.verdict).paint(style::of_verdict(session.now.verdict));
    let gauges = format!(
        "{:>3}  {} {:>5}  {verdict}  ",
        session.turns,
        gauge::fill(session, 12),
        words::tokens(&session.context)
    );
    let label = style::fit(&turn.label(), view::width().saturating_sub(style::visible_width(&gauges)));
    format!("{prompt}{gauges}{}\n", label.paint(DIM))
}
