//! The register lists the files that were set up under any environment, and does not say whose each is.

use std::path::Path;

use transcript::{Agent, Host, Integration};

/// Whether `listed` is to another account of `agent` what `usual` is to this one. Two agents can give their files one name.
pub(super) fn is_of_kind(listed: &Path, usual: &Path, agent: Agent, host: &dyn Host) -> bool {
    let ending = |agent: Agent| match agent.adapter().integration(host) {
        Integration::HookFile(file) => file.ending,
        _ => None,
    };
    let is_its = |&agent: &Agent| ending(agent).is_some_and(|ending| listed.ends_with(ending));
    if ending(agent).is_some() {
        is_its(&agent)
    } else {
        listed.file_name() == usual.file_name() && !Agent::ALL.iter().any(is_its)
    }
}
