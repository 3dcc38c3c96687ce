//! The cache is damaged, deleted, full or closed to us.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use rustix::process::Signal;

use super::rig::{BLOATED, Rig};
use crate::support::{Claude, until};

const DATABASE: &str = "verdicts";
const REBUILDING: &str = "rebuilding the verdict cache: it is damaged";
const HISTORY: usize = 50;

/// Leaves a cache of [`HISTORY`] and one live session, which has had its first nudge.
fn fill_cache(rig: &Rig) -> Claude {
    rig.history(HISTORY);
    let daemon = rig.spawn(&mut rig.watcher());
    // No command may come before the daemon, or the cache would be opened twice.
    let log = rig.provoke("shop");
    assert!(rig.await_daemon(daemon).stop(Signal::TERM).success());
    log
}

fn assert_made_good(rig: &Rig, log: &Claude) {
    log.turn(BLOATED);
    let _daemon = rig.spawn(&mut rig.watcher());
    // A command that came before the daemon would be the one to find the damage.
    rig.await_nudge(log, "bloated");
    rig.assert_recovered(HISTORY + 1, 2);
    until("the cache to work", || rig.problem("cache").is_none());
}

fn assert_noticed_and_made_good(damage: impl Fn(&Path, &Claude)) {
    let rig = Rig::new();
    let log = fill_cache(&rig);
    // sled notes what its file holds only when it opens it. From then on it can tell damage from a torn write.
    rig.warm();
    damage(&rig.in_catalog(DATABASE), &log);
    assert_made_good(&rig, &log);
    rig.assert_logged_once(REBUILDING);
}

fn truncate(database: &Path) {
    let file = fs::File::options().write(true).open(database.join("db")).unwrap();
    file.set_len(1000).unwrap();
}

#[test]
fn a_truncated_cache_is_rebuilt() {
    assert_noticed_and_made_good(|database, _| truncate(database));
}

#[test]
fn a_cache_with_a_bad_record_is_rebuilt() {
    // A place chosen blindly may hold a page that is no longer in use.
    assert_noticed_and_made_good(|database, log| {
        let mut bytes = fs::read(database.join("db")).unwrap();
        let places: Vec<_> = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(log.id.as_bytes())).collect();
        places.into_iter().for_each(|at| bytes[at] ^= 1);
        fs::write(database.join("db"), bytes).unwrap();
    });
}

#[test]
fn a_cache_of_garbage_is_rebuilt() {
    assert_noticed_and_made_good(|database, _| {
        let files = fs::read_dir(database).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file());
        files.for_each(|file| fs::write(file, [0xa5; 10_000]).unwrap());
    });
}

/// sled takes damage to what was written since it was opened for a torn write, and drops the rest without a word.
#[test]
fn what_a_torn_write_drops_from_the_cache_is_read_again() {
    let rig = Rig::new();
    let log = fill_cache(&rig);
    truncate(&rig.in_catalog(DATABASE));
    assert_made_good(&rig, &log);
    assert!(!rig.stderr().contains(REBUILDING), "{}", rig.stderr());
}

#[test]
fn a_cache_that_is_deleted_under_the_daemon_comes_back() {
    let rig = Rig::new();
    let _daemon = rig.start();
    let log = rig.provoke("shop");
    fs::rename(rig.path(".cache"), rig.path("trash")).unwrap();
    fs::remove_dir_all(rig.path("trash")).unwrap();
    log.turn(BLOATED);
    // A live session is saved only now and then.
    rig.history(1);
    until("a new cache", || rig.catalogs().iter().any(|catalog| catalog.join(DATABASE).join("db").exists()));
    rig.assert_recovered(2, 2);
}

#[test]
fn a_cache_that_cannot_be_made_shows_with_or_without_a_daemon() {
    let rig = Rig::new();
    // Unlike a folder's mode, this stops root too.
    let obstacle = rig.write(".cache/agentgem", "");
    assert!(rig.problem("cache").is_some());
    let _daemon = rig.start();
    assert!(rig.await_problem("cache").contains("make the folder writable"));
    rig.provoke("shop");
    fs::remove_file(obstacle).unwrap();
    until("the cache to work", || rig.problem("cache").is_none());
    rig.assert_recovered(1, 1);
    rig.assert_logged_once("cannot be used");
}

#[test]
fn a_read_only_home_for_our_files_stops_no_nudge() {
    let rig = Rig::new();
    let _daemon = rig.start_confined("for d in .cache .local; do mkdir -p $d; mount -t tmpfs -o ro none $d; done");
    rig.provoke("shop");
    assert!(rig.await_problem("cache").contains("Read-only"));
    assert!(rig.await_problem("record").contains("Read-only"));
    rig.assert_recovered(1, 1);
    rig.assert_logged_once("cannot record nudges");
}

#[test]
fn a_full_disk_stops_no_nudge_and_is_caught_up_with() {
    let rig = Rig::new();
    let daemon = rig.start_confined(
        "mkdir -p disk .cache .local; mount -t tmpfs -o size=4m none disk
        for d in .cache .local; do mkdir disk/$d; mount --bind disk/$d $d; done",
    );
    let filler = rig.path_for(&daemon, "disk/filler");
    let filled = io::copy(&mut io::Read::take(io::repeat(1), 8 << 20), &mut fs::File::create(&filler).unwrap());
    assert_eq!(filled.unwrap_err().kind(), ErrorKind::StorageFull);
    rig.history(150);
    let log = rig.provoke("shop");
    assert!(rig.await_problem("record").contains("No space left"));
    assert!(rig.await_problem("cache").contains("Free some space"));
    log.turn(BLOATED);
    rig.await_nudge(&log, "bloated");
    rig.assert_agrees(151);

    fs::remove_file(filler).unwrap();
    until("the problems to end", || rig.problem("record").or_else(|| rig.problem("cache")).is_none());
    let record = rig.path_for(&daemon, ".local/share/agentgem/nudges.jsonl");
    assert_eq!(fs::read_to_string(record).unwrap().lines().count(), 2);
    rig.assert_recovered(151, 2);
    assert!(daemon.stop(Signal::TERM).success());
}
