//! `guard`.

use anyhow::Result;
use clap::Args;

#[derive(Args)]
pub(crate) struct Arguments {}

pub(super) fn run(_: &Arguments, _json: bool) -> Result<()> {
    Ok(())
}
