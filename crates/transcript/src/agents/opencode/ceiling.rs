//! Where OpenCode compacts. Its rows name no window, so that comes from its config, its catalogue or our table.

use std::sync::LazyLock;

use super::settings::{Limits, Settings};
use crate::dialect::{may_bound, window_for};
use crate::table::Table;
use crate::{Ceiling, Facts, models};

static CATALOGUE: LazyLock<Table> = LazyLock::new(|| Table::new("", include_str!("limits.tsv")));

const USUAL_MAX_OUTPUT: u64 = 32_000;
const USUAL_RESERVE: u64 = 20_000;
const BUFFER_PERCENT: u64 = 15;
const LEAST_BUFFER: u64 = 16_000;

pub(super) fn of(facts: &Facts, provider: &str, is_second_line: bool, settings: &Settings) -> Ceiling {
    let model = facts.model.as_deref().unwrap_or_default();
    let route = format!("{provider}/{model}");
    let listed = in_catalogue(&route).unwrap_or(Limits { context: models::window(model), ..Limits::default() });
    let configured = settings.limits.get(&route);
    let known = configured.map_or(listed, |limits| limits.or(listed));
    let (limits, window, source) = match known.context.filter(|&size| may_bound(size, facts.peak)) {
        Some(size) if configured.is_some() => (known, size, "the window in your OpenCode config"),
        Some(size) => (known, size, "the model's window"),
        None => (Limits::default(), window_for(facts.peak), "a likely window for an unknown model"),
    };
    let guessed = limits.context.is_none();

    // Without limits, 1.x goes on until a request is refused.
    if settings.never_compacts || guessed && !is_second_line {
        let point = limits.input.unwrap_or(window);
        return Ceiling { window, point, source: format!("{source}, as OpenCode does not compact it").into(), guessed };
    }
    let room = limits.input.map_or(window, |input| input.min(window));
    let reserve = if is_second_line { buffer(room, settings) } else { reserve(limits, settings) };
    let point = room.checked_sub(reserve).filter(|&point| point > 0).unwrap_or(room);
    Ceiling { window, point, source: format!("{source}, less OpenCode's reserve").into(), guessed }
}

/// That of 1.x.
fn reserve(limits: Limits, settings: &Settings) -> u64 {
    let max_output = settings.max_output.unwrap_or(USUAL_MAX_OUTPUT);
    let output = limits.output.map_or(max_output, |output| output.min(max_output));
    if limits.input.is_some() { settings.reserved.unwrap_or(output.min(USUAL_RESERVE)) } else { output }
}

/// That of 2.x.
fn buffer(room: u64, settings: &Settings) -> u64 {
    let share = |percent: u64| room * percent.min(100) / 100;
    let least = if room >= 2 * LEAST_BUFFER { LEAST_BUFFER } else { 0 };
    let chosen = settings.reserved.or(settings.buffer_tokens).or(settings.buffer_percent.map(share));
    chosen.unwrap_or(share(BUFFER_PERCENT).max(least))
}

fn in_catalogue(route: &str) -> Option<Limits> {
    let mut columns = CATALOGUE.get(route)?.1.last()?.split('\t').map(|size| size.parse().ok());
    Some(Limits { context: columns.next()?, input: columns.next()?, output: columns.next()? })
}
