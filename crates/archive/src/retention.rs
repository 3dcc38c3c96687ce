//! What is lost without the archive.

use settings::Settings;
use transcript::Agent;

/// The agents on this machine that delete their logs, each with the days after which it does.
pub struct Retention(Vec<(Agent, u64)>);

/// Of `only` that agent, if one is named.
pub fn retention(settings: &Settings, only: Option<Agent>) -> Retention {
    let machine = settings.machine();
    let roots = settings.roots.iter().filter(|root| only.is_none_or(|agent| agent == root.agent) && root.path.exists());
    let days = roots.filter_map(|root| Some((root.agent, root.agent.layout().retention_days(&machine, &root.path)?)));
    let mut days: Vec<_> = days.collect();
    days.sort();
    days.dedup_by_key(|(agent, _)| *agent);
    Retention(days)
}

impl Retention {
    /// Leaves the agents that keep their logs for less than `days`.
    pub fn shorter_than(mut self, days: u64) -> Self {
        self.0.retain(|&(_, kept)| kept < days);
        self
    }

    /// A sentence with no full stop; `None` if nothing is lost.
    pub fn describe(&self) -> Option<String> {
        let clause = |&(agent, days): &(Agent, u64)| {
            format!("{} deletes a session after {days} day{}", agent.profile().title, if days == 1 { "" } else { "s" })
        };
        let clauses: Vec<_> = self.0.iter().map(clause).collect();
        (!clauses.is_empty())
            .then(|| format!("{}; its cost, search hits and transcript go with it", clauses.join(", and ")))
    }
}
