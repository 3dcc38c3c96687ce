//! `console`: has the daemon open its port, or serves the page itself.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::Result;
use clap::Args;
use serde_json::json;

use crate::app::{self, App};

const OPENER: &str = if cfg!(target_os = "macos") { "open" } else { "xdg-open" };

#[derive(Args)]
pub(crate) struct Arguments {
    /// Only print the address
    #[arg(long)]
    no_open: bool,
    /// The port on 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

pub(super) fn run(app: App, arguments: &Arguments) -> Result<()> {
    let (settings, port, json) = (app.settings().clone(), arguments.port.unwrap_or(0), app.json);
    let launcher = settings.folders.cache.join("console.html");
    let announce = |address: &str| {
        if json { app::print_json(&json!({ "url": address }), false) } else { app::print(&format!("{address}\n")) }?;
        if !arguments.no_open
            && let Err(error) = open(address, &launcher)
        {
            tracing::warn!("cannot start a browser with {OPENER}: {error}. Open the address yourself.");
        }
        Ok(())
    };
    if let Some(address) = app.client.open_console(port)? {
        return announce(&address);
    }
    daemon::server::serve_console(settings, port, |address| {
        announce(address)?;
        let _ = io::Write::write_all(&mut io::stderr(), b"Serving until Ctrl-C.\n");
        Ok(())
    })
}

/// Other users can read a process's arguments, so the browser is given a private file that leads to the address.
fn open(address: &str, launcher: &Path) -> io::Result<()> {
    let page = format!(
        r#"<!doctype html><meta http-equiv="refresh" content="0;url={address}"><a href="{address}">agentgem</a>"#
    );
    store::files::replace(launcher, page.as_bytes())?;
    let mut opener = Command::new(OPENER);
    opener.arg(launcher).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // A browser that we started must outlive a Ctrl-C.
    std::os::unix::process::CommandExt::process_group(&mut opener, 0).spawn().map(drop)
}
