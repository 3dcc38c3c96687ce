//! A mistake in the config lifts no mute and no quiet hours.

use super::rig::{BY_COMMAND, Rig};
use crate::support::{Claude, until};

const MISTAKES: [&str; 3] = ["bogus = 1", "minimal = 3", "[guard"];

fn await_silenced(rig: &Rig, reason: &str) {
    let record = || std::fs::read_to_string(rig.path(".local/share/agentgem/nudges.jsonl")).unwrap_or_default();
    until("the nudge to be silenced", || record().contains(reason));
}

/// `status` stops at a broken config, so it cannot tell that the daemon is ready.
fn start(rig: &Rig) -> crate::support::Process {
    let daemon = rig.spawn(&mut rig.command(&["warm", "--watch", "--nudge"]));
    until("the daemon", || rig.stderr().contains("watching"));
    daemon
}

fn heavy(rig: &Rig) -> Claude {
    let log = Claude::new(rig, "/home/dev/shop");
    log.turn(140_000);
    log
}

#[test]
fn a_mute_holds_from_the_start_and_other_projects_are_still_nudged() {
    let mutes = MISTAKES.map(|mistake| format!("mute_projects = ['shop']\n{mistake}"));
    for mute in mutes.iter().map(String::as_str).chain(["mute_projects = 'shop'", "mute_projects = [\"shop\""]) {
        let rig = Rig::new();
        rig.configure(format!("{BY_COMMAND}{mute}"));
        let _daemon = start(&rig);
        assert!(!rig.hook(&heavy(&rig)), "{mute}");
        await_silenced(&rig, "the project is muted");
        rig.expect(&[]);
    }
}

#[test]
fn quiet_hours_hold_from_the_start_and_all_day_if_they_cannot_be_read() {
    let all_day = MISTAKES.map(|mistake| (format!("quiet_hours = '00:00-24:00'\n{mistake}"), "quiet hours"));
    for (hours, reason) in all_day.into_iter().chain([("quiet_hours = 22".into(), "too broken")]) {
        let rig = Rig::new();
        rig.configure(format!("{BY_COMMAND}{hours}"));
        let _daemon = start(&rig);
        assert!(!rig.hook(&heavy(&rig)), "{hours}");
        await_silenced(&rig, reason);
    }
}

#[test]
fn a_running_daemon_keeps_its_mutes_and_takes_those_that_come_with_the_mistake() {
    let rig = Rig::new();
    rig.configure(format!("{BY_COMMAND}mute_projects = ['blog']"));
    let _daemon = rig.start();
    rig.configure("[nudge]\nmute_projects = ['shop']\nbogus = 1");
    until("the reload", || rig.stderr().contains("the settings have changed"));
    heavy(&rig);
    Claude::new(&rig, "/home/dev/blog").turn(140_000);
    rig.expect(&[]);
}

#[test]
fn a_link_to_a_config_that_has_gone_lifts_no_mute() {
    let rig = Rig::new();
    let (target, link) = (rig.write("dotfiles/config.toml", ""), rig.path(".config/agentgem/config.toml"));
    std::fs::write(&target, format!("{BY_COMMAND}mute_projects = ['shop']")).unwrap();
    std::fs::remove_file(&link).unwrap();
    std::os::unix::fs::symlink(&target, link).unwrap();
    let _daemon = rig.start();
    std::fs::remove_file(target).unwrap();
    assert!(rig.error(&["sessions"], 1).contains("a link to a file that is gone"));
    until("the daemon to notice", || rig.stderr().contains("a link to a file that is gone"));
    assert!(!rig.hook(&heavy(&rig)));
    rig.expect(&[]);
}
