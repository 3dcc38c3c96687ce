//! Works out whose log a file is, and what its scoring takes from outside it.

use std::io;

use logs::{Fold, Log};
use settings::{Machine, Settings};
use store::archive::About;
use transcript::Depth;

use crate::moves;

/// A log says where its session began, and whose subagent it is, long before this.
const LONGEST_START: u64 = 1 << 20;

/// From the start of the log. A project that cannot be looked at just now is taken from what was `known`.
pub(crate) fn read(log: &Log, known: Option<&About>, settings: &Settings, machine: &Machine) -> io::Result<About> {
    let mut fold = Fold::new(log.clone(), machine);
    fold.advance(machine, &settings.rules, Depth::Everything, &mut |step| {
        let facts = step.reader.facts();
        (facts.turns == 0 && facts.parent.is_none() || facts.start_folder.is_none())
            && step.bytes_passed < LONGEST_START
    })?;
    let (facts, checkout) = (fold.reader().facts(), fold.checkout());
    let (project, branch) = match known.filter(|_| checkout.is_some_and(|checkout| checkout.is_provisional)) {
        Some(known) => (known.project.clone(), known.branch.clone()),
        None => (checkout.map(|it| it.project.clone()), checkout.and_then(|it| it.branch.clone())),
    };
    let parent = facts.parent.clone().filter(|parent| !parent.is_empty());
    let (id, folder) = (facts.id.clone(), facts.start_folder.clone());
    Ok(renew(
        About { id, parent, folder, project, branch, name: None, folder_id: None, settings: Default::default() },
        log,
        machine,
    ))
}

/// The part that can change while the log does not.
pub(crate) fn renew(about: About, log: &Log, machine: &Machine) -> About {
    let settings = log.agent.settings(machine, &log.path, about.folder.as_deref());
    About { name: log.stored_name(machine, &about.id), folder_id: moves::folder_id(log), settings, ..about }
}
