//! The one list of agents. Each has a folder with its layout, its dialect and its adapter, and a row in `register!`.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::{Value, to_value};

use crate::decode::{lossy, trim};
use crate::dialect::{Ceiling, Dialect, Out, Profile, Unreadable};
use crate::json::Json;
use crate::{Adapter, Facts, Host, Layout, hash};

pub(crate) enum SettingsSource<'a> {
    Host(&'a dyn Host),
    Kept(&'a Value),
}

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

            fn recognises(self, record: Json<'_>) -> bool {
                match self { $(Self::$name => $module::$name::recognises(record)),* }
            }

            /// Changes when the agent's settings for this log change in a way that matters to us.
            pub fn settings_digest(self, host: &dyn Host, log: &Path, start_folder: Option<&str>) -> u64 {
                match self { $(Self::$name => digest(&$module::$name::settings(host, log, start_folder))),* }
            }

            /// Those settings, for [`crate::Reader::with_settings`].
            pub fn settings(self, host: &dyn Host, log: &Path, start_folder: Option<&str>) -> Value {
                let settings = match self { $(Self::$name => to_value($module::$name::settings(host, log, start_folder))),* };
                settings.unwrap_or_default()
            }
        }

        /// The state and settings of whichever dialect a reader speaks.
        #[derive(Serialize, Deserialize)]
        pub(crate) enum DialectState { $($name($module::$name, <$module::$name as Dialect>::Settings)),* }

        impl DialectState {
            pub(crate) fn begin(agent: Agent, source: SettingsSource<'_>, log: &Path, facts: &mut Facts) -> Self {
                match agent {
                    $(Agent::$name => {
                        let mut dialect = $module::$name::default();
                        let settings = match source {
                            SettingsSource::Host(host) => $module::$name::settings(host, log, None),
                            SettingsSource::Kept(kept) => Deserialize::deserialize(kept).unwrap_or_default(),
                        };
                        dialect.begin(log, &settings, facts);
                        Self::$name(dialect, settings)
                    })*
                }
            }

            pub(crate) fn load_settings(&mut self, host: &dyn Host, log: &Path, start_folder: Option<&str>) {
                match self { $(Self::$name(_, settings) => *settings = $module::$name::settings(host, log, start_folder)),* }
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
    opencode::Opencode,
    gemini::Gemini,
}

fn digest(settings: &impl Serialize) -> u64 {
    hash(serde_json::to_vec(settings).unwrap_or_default())
}

impl Agent {
    pub fn name(self) -> &'static str {
        self.profile().name
    }

    pub fn layout(self) -> &'static dyn Layout {
        self.profile().layout
    }

    pub fn adapter(self) -> &'static dyn Adapter {
        self.profile().adapter
    }

    /// The agent that wrote `line`, if the line gives it away.
    pub fn of_line(line: &[u8]) -> Option<Self> {
        let line = lossy(line);
        let record = Json::leading(trim(&line))?;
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
