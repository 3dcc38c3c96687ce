//! What the config leaves out of the archive, and drops from it.

use std::fs;

use super::{SHOP, age, ids, packed_files, session_of, subagent_of};
use crate::support::{Claude, Finish, Home, until};

fn copied<const N: usize>(home: &Home, logs: [&Claude; N]) -> [bool; N] {
    logs.map(|log| !packed_files(home, &log.id).is_empty())
}

#[test]
fn a_project_is_left_out_with_its_subagents_wherever_they_work() {
    let home = Home::new();
    let (mut secret, open) = (session_of(&home, "/home/dev/Secret", 0), session_of(&home, SHOP, 0));
    secret.project = SHOP.into();
    subagent_of(&secret, "Look around.");
    home.configure("[archive]\nexclude_projects = ['secret']");
    assert!(home.text(&["archive", "on"]).contains("leaves out secret"));
    assert_eq!(copied(&home, [&secret, &open]), [false, true]);
    assert!(packed_files(&home, "agent-").is_empty());
}

#[test]
fn a_broken_config_copies_nothing_since_it_may_leave_a_project_out() {
    let home = Home::new();
    home.text(&["archive", "on"]);
    home.configure("[archive]\nexclude_projects = ['secret']\nkeep_days = 0");
    assert!(home.error(&["warm"], 1).contains("archive.keep_days"));
    let (secret, open) = (session_of(&home, "/home/dev/secret", 0), session_of(&home, SHOP, 0));
    let _daemon = home.spawn(&mut home.command(&["warm", "--watch"]));
    until("the daemon to have read them", || home.stderr().contains("watching"));
    std::thread::sleep(std::time::Duration::from_secs(4));
    home.configure("[archive]\nexclude_projects = ['secret']");
    until("the copy", || copied(&home, [&open]) == [true]);
    assert_eq!(copied(&home, [&secret]), [false]);
}

#[test]
fn nothing_is_dropped_without_a_cap_and_with_one_only_what_is_too_old() {
    let home = Home::new();
    let [ancient, old, new] = [(); 3].map(|()| session_of(&home, SHOP, 0));
    let subagent = subagent_of(&new, "An old subagent of a new session.");
    [(&ancient, 4_000), (&old, 100), (&subagent, 100)].into_iter().for_each(|(log, days)| age(&log.path, days));
    home.text(&["archive", "on"]);
    fs::remove_file(&ancient.path).unwrap();
    let _daemon = home.daemon(&[]);
    home.text(&["warm"]);
    assert_eq!(ids(&home).len(), 3);

    home.configure("[archive]\nkeep_days = 90");
    home.text(&["warm"]);
    assert_eq!(copied(&home, [&ancient, &old, &new]), [false, false, true]);
    assert_eq!((ids(&home).len(), packed_files(&home, "agent-").len()), (2, 1));
}

#[test]
fn a_cap_on_the_size_drops_the_oldest_and_does_not_copy_them_again_until_it_is_raised() {
    let home = Home::new();
    let logs = [3, 2, 1].map(|days| {
        let log = session_of(&home, SHOP, 1_000_000);
        age(&log.path, days);
        log
    });
    home.text(&["archive", "on"]);
    home.configure("[archive]\nmax_mb = 1");
    home.text(&["warm"]);
    assert_eq!(copied(&home, logs.each_ref()), [false, false, true]);
    let folder_time = || home.path(super::ARCHIVE).join("claude").metadata().unwrap().modified().unwrap();
    let before = folder_time();
    home.text(&["warm"]);
    assert_eq!(folder_time(), before);
    home.configure("[archive]\nmax_mb = 2");
    home.text(&["warm"]);
    assert_eq!(copied(&home, logs.each_ref()), [true; 3]);
}

#[test]
fn a_session_that_is_past_the_cap_by_itself_goes_alone() {
    let home = Home::new();
    let (small, huge) = (session_of(&home, SHOP, 0), session_of(&home, SHOP, 3_000_000));
    age(&small.path, 3);
    home.configure("[archive]\nmax_mb = 1");
    let said = home.command(&["archive", "on"]).finish().stderr;
    assert!(String::from_utf8_lossy(&said).contains("dropped 1 session"));
    assert_eq!(copied(&home, [&small, &huge]), [true, false]);
    assert_eq!(home.command(&["warm"]).finish().stderr, b"");
}
