//! `report`: one session as a view, as JSON, or as a file to share.

use std::path::PathBuf;

use anyhow::Result;
use clap::{ArgGroup, Args};
use console::{Chart, Findings, Sheet};
use hygiene::counted;
use query::{Contents, ContentsQuery, Report, ReportQuery, TranscriptQuery};

use crate::app::{self, App};
use crate::arguments::{SessionArg, misuse};
use crate::export::Destination;
use crate::view::{self, style, words};

#[derive(Args)]
#[command(group(ArgGroup::new("export").multiple(true)))]
pub(crate) struct Arguments {
    #[command(flatten)]
    session: SessionArg,
    /// Write the timeline as a picture; - is standard output
    #[arg(long, value_name = "FILE", group = "export")]
    svg: Option<PathBuf>,
    /// Write the timeline and its findings as one page; - is standard output
    #[arg(long, value_name = "FILE", group = "export")]
    html: Option<PathBuf>,
    /// Put the title and the whole transcript in that page, secrets and all
    #[arg(long, requires = "html")]
    transcript: bool,
    /// Write over a file that is no earlier export; never over a log
    #[arg(long, requires = "export")]
    force: bool,
}

pub(crate) fn run(mut app: App, arguments: &Arguments) -> Result<()> {
    // Both are checked before either is written.
    let check =
        |path: &Option<PathBuf>| path.as_deref().map(|path| Destination::check(path, arguments.force)).transpose();
    let (svg, html) = (check(&arguments.svg)?, check(&arguments.html)?);
    let uses_stdout = [&svg, &html].contains(&&Some(Destination::Stdout));
    if svg.is_some() && svg == html {
        misuse("--svg and --html name the same place; give each a file of its own").exit();
    }
    if uses_stdout && app.json {
        misuse("--json and - both write to standard output; give the export a file").exit();
    }

    let log = app.find_log(&arguments.session)?;
    let report = app.client.ask(&ReportQuery(log.clone().into()))?;
    if let Some(destination) = &svg {
        destination.write(&sheet(&report, false).svg(), false)?;
    }
    if let Some(destination) = &html {
        let contents = app.client.ask(&ContentsQuery(log.clone().into()))?;
        let whole = TranscriptQuery::whole(log.into());
        let turns = if arguments.transcript { app.client.ask(&whole)?.turns } else { Vec::new() };
        let entries: Vec<_> = turns.into_iter().flat_map(|turn| turn.entries).collect();
        let page = sheet(&report, arguments.transcript).html(&findings(&report, &contents), &entries);
        destination.write(&page, arguments.transcript)?;
    }
    if uses_stdout {
        return Ok(());
    }
    let paths = [&arguments.svg, &arguments.html].into_iter().flatten();
    let written: String = paths.map(|path| format!("Wrote {}.\n", style::safe(&path.to_string_lossy()))).collect();
    if written.is_empty() || app.json { app.show(&report, view::report::draw) } else { app::print(&written) }
}

/// A session's title is its first prompt, so it counts as a quote.
fn sheet(Report { session, timeline, .. }: &Report, quotes: bool) -> Sheet<'_> {
    let byline = [
        Some(format!("{} {}", session.agent.profile().title, session.short_id())),
        session.archived.then(|| "archived".to_owned()),
        session.model.clone(),
        Some(counted(session.turns, "turn")),
        Some(words::local(session.last_active, "%Y-%m-%d")),
    ];
    Sheet {
        heading: session.title.clone().filter(|_| quotes).unwrap_or_else(|| view::sessions::place(session)),
        byline: byline.into_iter().flatten().collect::<Vec<_>>().join(" · "),
        now: &session.now,
        worst: &session.worst,
        chart: Chart { timeline, context: &session.context, quotes },
    }
}

fn findings<'a>(report: &'a Report, Contents { categories, largest, saved, .. }: &'a Contents) -> Findings<'a> {
    Findings {
        advice: report.session.advice.as_deref(),
        skipped_lines: report.skipped_lines,
        categories: categories.iter().map(|share| (share.name, share.tokens)).collect(),
        largest,
        saved_by_agents: &saved.saved_by_agents,
        saved_by_agentgem: &saved.saved_by_agentgem,
        compaction_freed_tokens: saved.compaction_freed_tokens,
    }
}
