//! What is kept of an output as it arrives, when nothing is known about what the agent will need.

mod failure;
mod picker;
mod shape;
mod skim;
mod text_check;

pub use self::skim::{OVERSIZED, Skimmer};
use crate::{Excerpt, Kept, Output, asked, noted_ids};

/// What stays of the `text` that `call` gave. `None` means that it stays whole.
pub fn keep(call: &str, text: &str) -> Option<Excerpt> {
    let is_asked_for = || asked::to_see(call).is_some() || asked::quotes_a_diff(text);
    // The line numbers of a second short form would not be those of the first.
    if text.len() <= OVERSIZED || is_asked_for() || noted_ids(text).next().is_some() {
        return None;
    }
    let mut skimmer = Skimmer::new(call);
    skimmer.feed(text.as_bytes());
    Some(skimmer.finish()).filter(|excerpt| !skimmer.must_stay_whole() && excerpt.is_worth_it())
}

/// What stays if `select` chooses. The first failure lines stay whatever it says.
pub fn keep_with(select: impl FnOnce(&Output<'_>) -> Option<Kept>, output: &Output<'_>) -> Option<Excerpt> {
    const FAILURES: usize = 20;
    let reports_failure = |line: &[u8]| failure::is_certain(line) || failure::is_assertion(line);
    let failures = (1..).zip(output.text.lines()).filter(|(_, line)| reports_failure(line.as_bytes()));
    let kept: Kept = select(output)?.numbers().chain(failures.take(FAILURES).map(|(number, _)| number)).collect();
    Some(Excerpt::of(output.text, &kept)).filter(Excerpt::is_worth_it)
}

#[cfg(test)]
mod tests;
