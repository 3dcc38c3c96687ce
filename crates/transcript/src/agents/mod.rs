//! The agents that we read. To add one, write its module and name it in `register!` below.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::dialect::{Ceiling, Dialect, Facts, Out, Profile, Role, Unreadable};
use crate::json::{Json, lossy};
use crate::{Host, hash};

macro_rules! register {
    ($($module:ident :: $name:ident),* $(,)?) => {
        $(mod $module;)*

        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "lowercase")]
        pub enum Agent { $($name),* }

        impl Agent {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            pub fn profile(self) -> &'static Profile {
                match self { $(Self::$name => &$module::$name::PROFILE),* }
            }

            /// The folders in which the agent keeps its logs on this machine.
            pub fn roots(self, host: &dyn Host) -> Vec<PathBuf> {
                match self { $(Self::$name => $module::$name::roots(host)),* }
            }

            /// What the file at `path`, relative to a root, is to us.
            pub fn role(self, path: &Path) -> Option<Role> {
                match self { $(Self::$name => $module::$name::role(path)),* }
            }

            fn recognises(self, record: Json<'_>) -> bool {
                match self { $(Self::$name => $module::$name::recognises(record)),* }
            }

            /// Changes when the agent's settings for this log change in a way that matters to us.
            pub fn settings_digest(self, host: &dyn Host, log: &Path, project: Option<&str>) -> u64 {
                match self { $(Self::$name => digest(&$module::$name::settings(host, log, project))),* }
            }
        }

        /// The state and settings of whichever dialect a reader speaks.
        #[derive(Serialize, Deserialize)]
        pub(crate) enum State { $($name($module::$name, <$module::$name as Dialect>::Settings)),* }

        impl State {
            pub(crate) fn begin(agent: Agent, host: &dyn Host, log: &Path, facts: &mut Facts) -> Self {
                match agent {
                    $(Agent::$name => {
                        let (mut dialect, settings) = ($module::$name::default(), $module::$name::settings(host, log, None));
                        dialect.begin(log, &settings, facts);
                        Self::$name(dialect, settings)
                    })*
                }
            }

            pub(crate) fn load_settings(&mut self, host: &dyn Host, log: &Path, project: Option<&str>) {
                match self { $(Self::$name(_, settings) => *settings = $module::$name::settings(host, log, project)),* }
            }

            pub(crate) fn settings_digest(&self) -> u64 {
                match self { $(Self::$name(_, settings) => digest(settings)),* }
            }

            pub(crate) fn read<'a>(&mut self, record: &'a str, out: &mut Out<'a, '_>) -> Result<(), Unreadable> {
                match self { $(Self::$name(dialect, settings) => dialect.read(record, settings, out)),* }
            }

            pub(crate) fn ceiling(&self, facts: &Facts) -> Ceiling {
                match self { $(Self::$name(dialect, settings) => dialect.ceiling(facts, settings)),* }
            }
        }
    };
}

register! {
    claude::Claude,
    gptme::Gptme,
    codex::Codex,
    pi::Pi,
}

fn digest(settings: &impl Serialize) -> u64 {
    hash(serde_json::to_vec(settings).unwrap_or_default())
}

impl Agent {
    pub fn name(self) -> &'static str {
        self.profile().name
    }

    /// The agent that wrote `line`, if the line gives it away.
    pub fn of_line(line: &[u8]) -> Option<Self> {
        let line = lossy(line);
        let record = Json::leading(crate::reader::trim(&line))?;
        Self::ALL.iter().copied().find(|agent| agent.recognises(record))
    }
}

impl fmt::Display for Agent {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Agent {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.iter().copied().find(|agent| agent.name() == name).ok_or_else(|| {
            let known: Vec<_> = Self::ALL.iter().map(|agent| agent.name()).collect();
            format!("`{name}` is no agent; use one of {}", known.join(", "))
        })
    }
}
