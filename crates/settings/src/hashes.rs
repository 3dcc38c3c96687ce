//! What tells whether two processes, or a process and a cache, would give the same answers.

use store::catalogs::CatalogFolder;
use transcript::{Agent, Host, hash};

use crate::{Folders, Root, Settings};

impl Settings {
    /// Differs between any two configs or time zones under which the same log could be scored or priced differently,
    /// and after a `forget`.
    pub fn rules_hash(&self) -> u64 {
        hash(format!("{:?}", self.rules)) ^ self.time_zone_hash ^ self.forgotten_version
    }

    /// As comparing [`Self::rules_hash`], and quicker.
    pub fn has_rules_of(&self, other: &Self) -> bool {
        (&self.rules, self.time_zone_hash, self.forgotten_version)
            == (&other.rules, other.time_zone_hash, other.forgotten_version)
    }

    /// Of the time zone, and of all in the config that an answer depends on, apart from the roots.
    pub fn config_hash(&self) -> u64 {
        hash(format!("{:?}", (&self.carry, &self.search, &self.guard))) ^ self.rules_hash()
    }

    /// Differs between two processes that would not find the same logs.
    pub fn roots_hash(&self) -> u64 {
        hash(format!("{:?}", self.roots))
    }

    /// Differs between two processes whose variables would give a session different limits.
    ///
    /// An agent hands the variables in its settings on to what it starts. Those change nothing, so they do not count.
    pub fn limits_hash(&self) -> u64 {
        let (machine, bare) = (self.machine(), self.machine().without_variables());
        let has_variables =
            |root: &&Root| root.agent.profile().variables.iter().any(|name| machine.var(name).is_some());
        let roots = self.roots.iter().filter(has_variables);
        let digests = roots.map(|root| (root.settings_digest(&machine), root.settings_digest(&bare)));
        let changed: Vec<u64> = digests.filter(|(with, without)| with != without).map(|(with, _)| with).collect();
        hash(format!("{changed:?}"))
    }

    /// Of all that these settings follow from, apart from what files say. So an edit of the config does not change it.
    pub fn environment_hash(&self) -> u64 {
        let (machine, Folders { home, config, data, .. }) = (self.machine(), &self.folders);
        let names = Agent::ALL.iter().flat_map(|agent| agent.profile().variables).chain(&["TZ"]);
        let variables: Vec<_> = names.filter_map(|name| Some((name, machine.var(name)?))).collect();
        hash(format!("{:?}", (home, config, data, variables)))
    }

    pub fn catalog_folder(&self) -> CatalogFolder {
        CatalogFolder::new(&self.folders.cache, self.environment_hash())
    }
}

impl Root {
    /// Of its agent's settings for a session in no project.
    pub fn settings_digest(&self, host: &dyn Host) -> u64 {
        self.agent.settings_digest(host, &self.path.join("any/any.jsonl"), None)
    }
}
