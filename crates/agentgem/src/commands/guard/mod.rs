//! `guard`: judging the guard on past sessions, and the part of it that Pi's extension calls.

mod pi_pass;
mod replay;
mod view;

use analysis::prompt_cache::CacheWatcher;
use anyhow::Result;
use clap::{Args, Subcommand};
use guard::aging::Setting;
use transcript::{Event, Reader};

use crate::app::App;

#[derive(Args)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Show what the guard would have saved, lost and cost; changes nothing
    Replay(replay::Arguments),
    #[command(hide = true)]
    PiPass,
}

pub(super) fn run(arguments: &Arguments, json: bool) -> Result<()> {
    match &arguments.action {
        Action::Replay(arguments) => replay::run(App::new(json)?, arguments),
        Action::PiPass => pi_pass::run(),
    }
}

/// What the planner has to know at `event`, which `cache` takes in first.
fn setting<'a>(event: &Event<'_>, reader: &'a Reader, cache: &mut CacheWatcher) -> Setting<'a> {
    cache.observe(event);
    Setting {
        model: reader.facts().model.as_deref().unwrap_or_default(),
        limit: reader.ceiling().point,
        cache_life: cache.finish(0, None).map(|_| cache.lifetime()),
    }
}
