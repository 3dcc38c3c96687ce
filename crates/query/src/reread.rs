//! Reads the passages that a search found from their logs again, since the index knows only where words are.
//!
//! What a record means can depend on those before it: a command that a script ran needs the script's call. So a passage
//! is sought in its record alone, then with the records just before it, and at last by reading the log from its start.

use std::collections::HashMap;

use logs::{Bookmark, Log, Position};
use settings::Settings;
use store::index::{IndexedLog, Passage};
use transcript::{Depth, Host};

use crate::snippet::{Fit, best_stretch};
use crate::terms::Terms;

/// How many bytes before its record each short attempt at a passage begins.
const LEADS: [u64; 2] = [0, 256 << 10];

/// A passage whose snippet is being sought.
struct Sought<'a> {
    passage: &'a Passage,
    /// The best so far.
    snippet: Option<(Fit, String)>,
    /// Whether a text was read that has all the terms, as the indexed one did.
    is_found: bool,
}

impl Sought<'_> {
    /// One record can hold several texts of a kind, such as parallel calls.
    fn consider(&mut self, text: &str, terms: &Terms) {
        let (is_found, (fit, stretch)) = (terms.are_all_in(text), best_stretch(text, terms));
        if self.snippet.as_ref().is_none_or(|&(best, _)| (is_found, fit) > (self.is_found, best)) {
            (self.is_found, self.snippet) = (is_found, Some((fit, stretch)));
        }
    }
}

/// The snippet of each passage, in order. One has none only if its log has changed since it was indexed.
pub(crate) fn snippets(found: &[(&IndexedLog, Passage)], terms: &Terms, settings: &Settings) -> Vec<Option<String>> {
    let mut sought: Vec<Sought<'_>> =
        found.iter().map(|(_, passage)| Sought { passage, snippet: None, is_found: false }).collect();
    let mut by_log: HashMap<Log, Vec<&mut Sought<'_>>> = HashMap::new();
    for ((log, _), one) in found.iter().zip(&mut sought) {
        by_log.entry(Log::new(log.agent, log.path.clone())).or_default().push(one);
    }
    let machine = settings.machine();
    for (log, of_log) in by_log {
        if let Some(log) = log.located(&settings.folders) {
            seek(&log, of_log, terms, &machine);
        }
    }
    sought.into_iter().map(|one| one.snippet.map(|(_, snippet)| snippet)).collect()
}

fn seek(log: &Log, mut sought: Vec<&mut Sought<'_>>, terms: &Terms, host: &dyn Host) {
    // A compressed log would be unpacked from its start for each attempt, so it gets only the one pass.
    if log.source().can_seek(log) {
        for lead in LEADS {
            for one in sought.chunks_mut(1) {
                let start = log.source().position_before(Bookmark(one[0].passage.bookmark), lead);
                read(log, start, one, terms, host);
            }
            sought.retain(|one| !one.is_found);
        }
    }
    sought.sort_by_key(|one| one.passage.bookmark);
    read(log, Position::default(), &mut sought, terms, host);
}

/// Reads from `start` to the last of `sought`, which are in the log's order.
fn read(log: &Log, mut start: Position, sought: &mut [&mut Sought<'_>], terms: &Terms, host: &dyn Host) {
    let Some(last) = sought.last().map(|one| one.passage.bookmark) else { return };
    let mut reader = log.reader(host);
    // A log that cannot be read any more costs only its own hits.
    let _ = log.source().read(log, &mut start, &mut |record| {
        let Bookmark(here) = record.bookmark;
        let first = sought.partition_point(|one| one.passage.bookmark < here);
        reader.read_line(record.bytes.unwrap_or_default(), host, &log.path, Depth::Everything, &mut |event, _| {
            for one in sought[first..].iter_mut().take_while(|one| one.passage.bookmark == here) {
                if let Some((_, text)) = catalog::passage(event).filter(|(kind, _)| *kind == one.passage.kind) {
                    one.consider(&text, terms);
                }
            }
        });
        here < last
    });
}
