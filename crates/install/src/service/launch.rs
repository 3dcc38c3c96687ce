//! What the service runs, and in which environment.

use std::env;
use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result};

use crate::program::{lasting_path, search_path};

pub(super) struct Launch {
    pub(super) program: String,
    pub(super) arguments: Vec<&'static str>,
    pub(super) environment: Vec<(&'static str, String)>,
}

impl Launch {
    pub(super) fn of_this_process(is_nudging: bool) -> Result<Self> {
        let set = |name: &'static str| Some((name, env::var_os(name).filter(|value| !value.is_empty())?));
        // The manager sets `XDG_RUNTIME_DIR` and the bus address itself, anew for each login.
        let variables = settings::variables()
            .filter_map(set)
            .map(|(name, value)| (name, anchored(name, value)))
            // For the user's nudge command.
            .chain([("PATH", env::join_paths(search_path())?)]);
        Ok(Self {
            program: text("the path of agentgem", lasting_path()?.into())?,
            arguments: ["warm", "--watch"].into_iter().chain(is_nudging.then_some("--nudge")).collect(),
            environment: variables.map(|(name, value)| Ok((name, text(name, value)?))).collect::<Result<_>>()?,
        })
    }
}

/// The service does not start in our working directory.
fn anchored(name: &str, value: OsString) -> OsString {
    // An XDG variable that is not absolute counts as unset.
    let is_folder = (name.ends_with("_DIR") || name.ends_with("_HOME")) && !name.starts_with("XDG_");
    if !is_folder || Path::new(&value).starts_with("~") {
        return value;
    }
    std::path::absolute(&value).map_or(value, Into::into)
}

fn text(what: &str, value: OsString) -> Result<String> {
    let text = value.into_string().ok().filter(|text| !text.contains(char::is_control));
    text.with_context(|| {
        format!("{what} has a control character or is not UTF-8, which a unit cannot hold; change it and try again")
    })
}
