//! The settings that follow from the config and the environment.

use std::path::{Path, PathBuf};

use hygiene::Rules;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};
use transcript::{Agent, Host, hash};

use crate::config::{CarrySettings, ConfigError, ConfigFile, GuardSettings, NudgeSettings, SearchSettings};
use crate::{Folders, Machine};

/// A folder in which one agent keeps logs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Root {
    pub agent: Agent,
    pub path: PathBuf,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub folders: Folders,
    pub roots: Vec<Root>,
    pub rules: Rules,
    pub nudge: NudgeSettings,
    pub carry: CarrySettings,
    pub search: SearchSettings,
    pub guard: GuardSettings,
}

impl Settings {
    pub fn load(folders: Folders) -> Result<Self, ConfigError> {
        let file = ConfigFile::read(&folders.config_file())?;
        Ok(Self::from_file(folders, file))
    }

    /// For what has to go on with a broken config: the defaults then stand in, and the error comes with them.
    pub fn load_or_defaults(folders: Folders) -> (Self, Option<ConfigError>) {
        match Self::load(folders.clone()) {
            Ok(settings) => (settings, None),
            Err(error) => {
                let carry = CarrySettings::salvage(&folders.config_file());
                (Self { carry, ..Self::defaults(folders) }, Some(error))
            }
        }
    }

    /// The settings of someone who has no config file.
    pub fn defaults(folders: Folders) -> Self {
        Self::from_file(folders, ConfigFile::default())
    }

    fn from_file(folders: Folders, file: ConfigFile) -> Self {
        let machine = Machine::new(&folders);
        let mut roots = Vec::new();
        for &agent in Agent::ALL {
            let usual = agent.layout().roots(&machine);
            let named =
                |paths: &Vec<String>| paths.iter().flat_map(|path| narrow(&machine.expand(path), &usual)).collect();
            for path in file.roots.get(&agent).map_or_else(|| usual.clone(), named) {
                let root = Root { agent, path: std::path::absolute(&path).unwrap_or(path) };
                if !roots.contains(&root) {
                    roots.push(root);
                }
            }
        }
        let rules = file.rules();
        let ConfigFile { nudge, carry, search, guard, .. } = file;
        Self { folders, roots, rules, nudge, carry, search, guard }
    }

    pub fn machine(&self) -> Machine {
        Machine::new(&self.folders)
    }

    /// Differs between any two configs under which the same log could be scored differently.
    pub fn rules_hash(&self) -> u64 {
        hash(format!("{:?}", self.rules))
    }

    /// Differs between two processes that could score the same log differently, by their config or their environment.
    pub fn scoring_hash(&self) -> u64 {
        let machine = self.machine();
        let names = Agent::ALL.iter().flat_map(|agent| agent.profile().variables);
        let values: Vec<_> = names.map(|name| machine.var(name)).collect();
        self.rules_hash() ^ time_zone_hash() ^ hash(format!("{values:?}"))
    }

    /// Differs between two processes that would not find the same logs.
    pub fn roots_hash(&self) -> u64 {
        hash(format!("{:?}", self.roots))
    }
}

/// Some logs have local times, so the zone decides what they say.
pub fn time_zone_hash() -> u64 {
    hash(TimeZone::system().to_offset(Timestamp::now()).to_string())
}

/// People name an agent's own folder, such as `~/.claude-work`, as readily as the folder of logs inside it.
fn narrow(named: &Path, usual: &[PathBuf]) -> Vec<PathBuf> {
    let inner = usual.iter().filter_map(|root| Some(named.join(root.file_name()?)));
    let inner: Vec<_> = inner.filter(|folder| folder.is_dir()).collect();
    if inner.is_empty() { vec![named.to_owned()] } else { inner }
}
