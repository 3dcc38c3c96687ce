//! A search of sessions that only the archive has, against the same search with their logs.

use std::fs;
use std::time::Duration;

use anyhow::Result;

use crate::corpus::Corpus;
use crate::row::Row;
use crate::support::Home;
use crate::{Options, daemon, run};

/// A word that a few of the generated sessions have.
const WORD: &str = "wbeef";

pub(crate) fn measure(options: &Options) -> Result<Vec<Row>> {
    let mut rows = compare(&Corpus::generated(5_000, 40_000)?, WORD, "5,000 archived sessions")?;
    if options.logs.is_some() {
        let corpus = Corpus::chosen(options)?;
        rows.extend(compare(&corpus, "error", "the given logs, archived")?);
        let share = store::files::size_of(&corpus.home.path(".local/share/agentgem")) as f64 / corpus.bytes as f64;
        rows.push(Row::at_most("the archive's size, against that of the given logs", share * 100.0, 16.6, "%"));
    }
    Ok(rows)
}

fn compare(Corpus { home, .. }: &Corpus, word: &str, what: &str) -> Result<Vec<Row>> {
    let with_logs = search_times(home, word)?;
    run::once(&mut home.command(&["archive", "on"]))?;
    for folder in [".claude", ".codex", ".pi", ".local/share/gptme"] {
        let _ = fs::remove_dir_all(home.path(folder));
    }
    let times = ["no daemon", "a daemon"].into_iter().zip(search_times(home, word)?).zip(with_logs);
    Ok(times
        .map(|((how, time), base)| Row::ratio(&format!("a search of {what}, with {how}"), time, base, 2.0))
        .collect())
}

/// With no daemon, and with one.
fn search_times(home: &Home, word: &str) -> Result<[Duration; 2]> {
    let time = || run::repeatedly(home.command(&["search", word]), || ()).map(|cost| cost.time);
    let alone = time()?;
    let daemon = daemon::start_warm(home)?;
    let served = time()?;
    daemon.stop(rustix::process::Signal::TERM);
    Ok([alone, served])
}
