//! The settings that follow from the config and the environment.

use std::path::{Path, PathBuf};

use hygiene::Rules;

use serde::{Deserialize, Serialize};
use store::forgotten::ForgottenList;
use transcript::{Agent, Host};

use crate::config::{
    ArchiveSettings, CarrySettings, ConfigError, ConfigFile, GuardSettings, NudgeSettings, SearchSettings,
};
use crate::time_zone::time_zone_hash;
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
    /// `None` while a broken config hides which projects are to be left out.
    pub archive: Option<ArchiveSettings>,
    /// Changes with each `forget`, after which no cache may keep what it has.
    pub forgotten_version: u64,
    /// Stands for the time zone, which decides what some logs say and where days begin.
    pub time_zone_hash: u64,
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
                let text = ConfigFile::read_leniently(&folders.config_file());
                let (carry, nudge) = (CarrySettings::salvage(text.as_deref()), NudgeSettings::salvage(text.as_deref()));
                (Self { carry, nudge, archive: None, ..Self::defaults(folders) }, Some(error))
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
        let ConfigFile { nudge, carry, search, guard, archive, .. } = file;
        let (archive, forgotten_version) = (Some(archive), ForgottenList::in_folder(&folders.data).version());
        Self {
            folders,
            roots,
            rules,
            nudge,
            carry,
            search,
            guard,
            archive,
            forgotten_version,
            time_zone_hash: time_zone_hash(),
        }
    }

    pub fn machine(&self) -> Machine {
        Machine::new(&self.folders)
    }
}

/// People name an agent's own folder, such as `~/.claude-work`, as readily as the folder of logs inside it.
fn narrow(named: &Path, usual: &[PathBuf]) -> Vec<PathBuf> {
    let inner = usual.iter().filter_map(|root| Some(named.join(root.file_name()?)));
    let inner: Vec<_> = inner.filter(|folder| folder.is_dir()).collect();
    if inner.is_empty() { vec![named.to_owned()] } else { inner }
}
