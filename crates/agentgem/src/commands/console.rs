//! `console`: has the daemon open its port, or serves the page itself.

use std::io::{self, Write};

use anyhow::Result;
use clap::Args;
use daemon::{OPENER, open_in_browser};
use serde_json::json;

use crate::app::{self, App};

#[derive(Args, Default)]
pub(crate) struct Arguments {
    /// Only print the address
    #[arg(long)]
    no_open: bool,
    /// The port on 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

pub(crate) fn run(app: App, arguments: &Arguments) -> Result<()> {
    open(&app, arguments, "")
}

/// `page` is the end of an address, from its `#`.
pub(super) fn open(app: &App, arguments: &Arguments, page: &str) -> Result<()> {
    let (settings, port, json) = (app.settings().clone(), arguments.port.unwrap_or(0), app.json);

    let announce = |address: &str| {
        let address = &format!("{address}{page}");
        if json { app::print_json(&json!({ "url": address }), false) } else { app::print(&format!("{address}\n")) }?;
        if !arguments.no_open
            && let Err(error) = open_in_browser(address, &app.settings().folders)
        {
            tracing::warn!("cannot start a browser with {OPENER}: {error}. Open the address yourself.");
        }
        Ok(())
    };
    if let Some(address) = app.client.open_console(port)? {
        return announce(&address);
    }
    daemon::serve_console(settings, port, |address| {
        announce(address)?;
        let _ = io::stderr().write_all(b"Serving until Ctrl-C.\n");
        Ok(())
    })
}
