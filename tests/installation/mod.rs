//! Installing it, silencing it, diagnosing it and removing it.

mod demo;
mod doctor;
mod everything;
#[cfg(target_os = "linux")]
mod live_systemd;
mod manager;
mod others_entries;
mod others_files;
#[cfg(target_os = "linux")]
mod privacy;
mod service;
mod settings;
mod silence;
mod stored;
mod uninstall;

use std::path::Path;

use crate::support::{Finish, Home};

const BROKEN_CONFIG: &str = "[nudge]\nminimal = 'perhaps'";

/// The names in a folder, sorted; none if there is no such folder.
fn names_in(folder: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder).into_iter().flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn completions_and_man_pages_cover_the_commands() {
    let home = Home::new();
    let script = home.write("completions", home.text(&["completions", "bash"]));
    let complete =
        "source $0; COMP_WORDS=(agentgem sno); COMP_CWORD=1; _agentgem agentgem sno agentgem; echo $COMPREPLY";
    assert_eq!(home.program("bash").args(["-c", complete]).arg(script).finish().stdout, b"snooze\n");

    home.text(&["man", "pages"]);
    let pages = names_in(&home.path("pages"));
    assert!(pages.contains(&"agentgem.1".into()) && pages.contains(&"agentgem-service-install.1".into()), "{pages:?}");
}
