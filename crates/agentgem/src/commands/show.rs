//! `show`: a session's transcript as a view, a map, events or the log's own bytes.

use std::io::{self, BufWriter, Write};
use std::ops::RangeInclusive;

use anyhow::Result;
use clap::Args;
use logs::Log;
use query::stream::{self, Selection};
use query::{Client, LookaheadQuery, MapQuery, Terms};
use settings::Settings;
use transcript::Address;

use crate::app::{self, App};
use crate::arguments::{SessionArg, misuse};
use crate::range::parse_range;
use crate::view;
use crate::view::events::JsonEvents;
use crate::view::pager::Pager;
use crate::view::transcript::{ChosenEntry, PendingLookahead, Printer};

/// A log up to this size is read ahead in less time than a person notices.
const LARGEST_AWAITED: u64 = 24 << 20;

#[derive(Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    session: SessionArg,
    /// Only this turn, or these: 12, 12-20 or 12-; 12.3 is its third entry alone, shown whole
    #[arg(long, value_name = "A-B", value_parser = parse_turns, conflicts_with_all = ["raw", "map"])]
    turn: Option<Turns>,
    /// With an entry, only its lines around these words, written as for search
    #[arg(long, value_name = "WORDS", requires = "turn", conflicts_with_all = ["full", "json"], allow_hyphen_values = true)]
    find: Option<String>,
    /// Fold nothing, and leave out no repeat
    #[arg(long, conflicts_with_all = ["raw", "map"])]
    full: bool,
    /// Show the phases of the work, with their tool and skill calls
    #[arg(long, conflicts_with_all = ["follow", "raw"])]
    map: bool,
    /// Go on printing as the session grows; with --json, one event a line
    #[arg(long, short)]
    follow: bool,
    /// Print the log's own bytes
    #[arg(long, conflicts_with = "json")]
    raw: bool,
}

#[derive(Clone)]
struct Turns {
    range: RangeInclusive<u64>,
    entry: Option<Address>,
}

fn parse_turns(text: &str) -> Result<Turns, String> {
    if !text.contains('.') {
        return Ok(Turns { range: parse_range(text)?, entry: None });
    }
    let address: Address =
        text.parse().map_err(|_| format!("`{text}` is no address; write a turn and one of its entries: 12.3"))?;
    Ok(Turns { range: address.turn.into()..=address.turn.into(), entry: Some(address) })
}

pub(crate) fn run(mut app: App, arguments: &Arguments) -> Result<()> {
    let log = app.find_log(&arguments.session)?;
    if arguments.raw {
        return stream::raw(&log, arguments.follow, &mut io::stdout().lock());
    }
    if arguments.map {
        return map(&mut app, log);
    }

    let (settings, chosen) = (app.settings(), arguments.turn.as_ref());
    let (turns, entry) = (chosen.map(|turns| turns.range.clone()), chosen.and_then(|turns| turns.entry));
    if arguments.find.is_some() && entry.is_none() {
        misuse("--find looks within one entry; give its address, as in --turn 12.3").exit();
    }
    let selection = Selection { turns, entry, follows: arguments.follow };
    if app.json {
        let mut events = JsonEvents::new(BufWriter::new(io::stdout().lock()), arguments.follow);
        let ending = stream::events(log, settings, &selection, &mut events)?;
        return events.finish(&ending);
    }
    let mut pager = Pager::open(!arguments.follow);
    let lookahead = look_ahead(log.clone(), settings.clone());
    let chosen = entry.map(|address| ChosenEntry { address, words: arguments.find.as_deref().map(Terms::parse) });
    let mut printer = Printer::new(pager.is_coloured(), &mut pager, lookahead, arguments.full, chosen);
    let ending = stream::events(log, settings, &selection, &mut printer)?;
    Ok(printer.finish(ending.skipped_lines, arguments.turn.is_none())?)
}

fn look_ahead(log: Log, settings: Settings) -> PendingLookahead {
    let is_small = log.size() <= LARGEST_AWAITED;
    let mut lookahead = PendingLookahead::start(|| Client::new(settings).ask(&LookaheadQuery(log.into())).ok());
    if is_small {
        lookahead.wait();
    }
    lookahead
}

fn map(app: &mut App, log: Log) -> Result<()> {
    let map = app.client.ask(&MapQuery(log.into()))?;
    if app.json {
        return app::print_json(&map, true);
    }
    Ok(Pager::open(true).write_all(view::map::draw(&map).as_bytes())?)
}
