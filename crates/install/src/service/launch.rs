//! What the service runs, and in which environment.

use std::env;
use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result};
use transcript::Agent;

use crate::program::{lasting_path, search_path};

/// The manager sets `XDG_RUNTIME_DIR` and the bus address itself, anew for each login.
const OWN_VARIABLES: [&str; 5] = ["XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "TZ", "AGENTGEM_LOG"];

pub(super) struct Launch {
    pub(super) program: String,
    pub(super) arguments: Vec<&'static str>,
    pub(super) environment: Vec<(&'static str, String)>,
}

impl Launch {
    pub(super) fn of_this_process(is_nudging: bool) -> Result<Self> {
        let set = |name: &'static str| Some((name, env::var_os(name).filter(|value| !value.is_empty())?));
        let agents = Agent::ALL.iter().flat_map(|agent| agent.profile().variables).copied().filter_map(set);
        let variables = agents
            .map(|(name, value)| (name, anchored(name, value)))
            .chain(OWN_VARIABLES.into_iter().filter_map(set))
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
    let is_folder = name.ends_with("_DIR") || name.ends_with("_HOME");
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
