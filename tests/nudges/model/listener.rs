//! What a person at one channel is owed, worked out from sizes alone.

use std::collections::HashMap;

use hygiene::Verdict;

use super::session::Turn;

#[derive(Default)]
pub(super) struct Listener {
    /// For each turn that is no longer new, the worst that they knew of its session by then.
    knew: HashMap<usize, Verdict>,
}

fn verdict(turn: &Turn, budget: u64) -> Verdict {
    match turn.tokens * 100 / budget {
        ..80 => Verdict::Bounded,
        80..92 => Verdict::Mixed,
        _ => Verdict::Bloated,
    }
}

/// Each turn since the last reset, with the worst that the session had been by then.
fn peaks(turns: &[Turn], budget: u64) -> Vec<(usize, Verdict)> {
    let start = turns.windows(2).rposition(|pair| pair[1].tokens * 10 <= pair[0].tokens * 6).map_or(0, |at| at + 1);
    let mut peak = Verdict::Bounded;
    let with_peak = |turn: &Turn| {
        peak = peak.max(verdict(turn, budget));
        (turn.serial, peak)
    };
    turns[start..].iter().map(with_peak).collect()
}

impl Listener {
    pub(super) fn has_met(&self, turn: &Turn) -> bool {
        self.knew.contains_key(&turn.serial)
    }

    /// The nudge that is owed for these `turns`. If the channel `is_open` they hear it, and if not it waits for a turn.
    pub(super) fn hear(&mut self, turns: &[Turn], budget: u64, is_open: bool) -> Option<Verdict> {
        let last = turns.last().filter(|last| !self.has_met(last))?;
        let (known, now) = (self.known(turns, budget), verdict(last, budget));
        let heard = (is_open && now > known).then_some(now);
        for (serial, peak) in peaks(turns, budget) {
            if peak > Verdict::Bounded || serial == last.serial {
                let knew = self.knew.entry(serial).or_default();
                *knew = heard.unwrap_or(known).min(peak).max(*knew);
            }
        }
        heard
    }

    pub(super) fn is_owed(&self, turns: &[Turn], budget: u64) -> bool {
        turns.last().is_some_and(|last| !self.has_met(last) && verdict(last, budget) > self.known(turns, budget))
    }

    /// What they were told counts as far as it is true under today's budget.
    fn known(&self, turns: &[Turn], budget: u64) -> Verdict {
        let known =
            peaks(turns, budget).into_iter().filter_map(|(serial, peak)| Some(peak.min(*self.knew.get(&serial)?)));
        known.max().unwrap_or_default()
    }
}
