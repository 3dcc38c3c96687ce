//! `uninstall`.

use std::fs;
use std::os::unix::fs::symlink;

use rustix::process::Signal;

use super::manager::{UNIT, home_with};
use super::names_in;
use crate::support::{Claude, Home, until_some};

#[test]
fn it_removes_the_service_and_stops_the_daemon_but_keeps_the_data() {
    let home = home_with(&["systemctl"]);
    home.text(&["service", "install", "--now"]);
    let mut daemon = home.daemon(&[]);
    home.configure(super::BROKEN_CONFIG);
    assert!(home.text(&["uninstall"]).contains("Stopped the daemon."));
    assert!(until_some("the daemon's end", || daemon.0.try_wait().unwrap()).success());
    assert!(!home.path(UNIT).exists() && home.path(".cache/agentgem").exists());
    assert!(!home.text(&["uninstall"]).contains("Stopped"));
}

#[test]
fn a_purge_needs_consent_and_leaves_only_what_is_the_users() {
    let home = home_with(&["systemctl"]);
    home.configure("");
    let log = Claude::new(&home, "/home/dev/shop");
    log.turn(20_000);
    home.text(&["service", "install", "--now"]);
    home.text(&["snooze", "1h"]);
    home.daemon(&[]).stop(Signal::KILL);
    assert!(home.error(&["uninstall", "--purge"], 1).contains("--yes"));
    assert!(home.path(UNIT).exists());

    home.text(&["uninstall", "--purge", "--yes"]);
    for folder in [".cache", ".local/share", "run", ".config/systemd/user"] {
        assert_eq!(names_in(&home.path(folder)), [""; 0], "{folder}");
    }
    assert!(log.path.exists() && home.path(".config/agentgem/config.toml").exists());
}

/// Makes us write in each of our folders.
fn use_everything(home: &Home) {
    let log = Claude::new(home, "/home/dev/shop");
    log.add(&[log.prompt(&"word ".repeat(500_000)), log.reply(140_000)]);
    for command in ["setup claude --no-carry", "warm", "run -- seq 9000", "snooze 1h", "handoff", "report", "usage"] {
        home.text(&command.split(' ').collect::<Vec<_>>());
    }
}

#[test]
fn a_purge_deletes_our_files_by_name_and_says_what_it_left() {
    let home = Home::new();
    let in_cache =
        ["notes", "verdicts/notes", "details/notes", "mine/db"].map(|name| format!(".cache/agentgem/{name}"));
    let in_data = ["outputs/notes", "carry/notes"].map(|name| format!(".local/share/agentgem/{name}"));
    let own: Vec<_> = in_cache.iter().chain(&in_data).map(|name| home.write(name, "mine")).collect();
    // Old enough to be taken for a note that has expired.
    fs::File::open(&own[5]).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    symlink(&own[0], home.path(".cache/agentgem/console.html")).unwrap();
    use_everything(&home);

    let said = home.text(&["uninstall", "--purge", "--yes"]);
    assert!(own.iter().all(|path| fs::read(path).unwrap() == b"mine"));
    assert_eq!(names_in(&home.path(".cache/agentgem")), ["console.html", "details", "mine", "notes", "verdicts"]);
    assert_eq!(names_in(&home.path(".local/share/agentgem")), ["carry", "outputs"]);
    assert_eq!(said.lines().filter(|line| line.starts_with("  /")).count(), 7, "{said}");
    assert!(said.contains("agentgem/outputs/notes\n"), "{said}");
}

#[test]
fn a_purge_follows_links_to_our_files_and_keeps_the_links() {
    let mut home = Home::new();
    home.env.insert("XDG_DATA_HOME", home.path("src").to_str().unwrap().into());
    for name in ["src/agentgem/README.md", "disk/notes", "shared/notes", ".cache/other"] {
        home.write(name, "mine");
    }
    symlink(home.path("shared"), home.path(".cache/agentgem")).unwrap();
    symlink(home.path("disk"), home.path("src/agentgem/outputs")).unwrap();
    use_everything(&home);
    assert!(names_in(&home.path("disk")).len() > 1);

    home.text(&["uninstall", "--purge", "--yes"]);
    assert_eq!(names_in(&home.path(".cache/agentgem")), ["notes"]);
    assert_eq!(names_in(&home.path("src/agentgem")), ["README.md", "outputs"]);
    assert_eq!(names_in(&home.path("disk")), ["notes"]);
}
