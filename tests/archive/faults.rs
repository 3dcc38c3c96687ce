//! Kills, a full disk and damage.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;

use rustix::process::Signal;

use super::{ARCHIVE, SHOP, assert_copied, files_under, ids, noise, packed_files, session_of, unpacked};
use crate::support::{Finish, Home, append, until};

#[test]
fn a_kill_during_a_write_leaves_the_finished_copies_whole_and_the_next_pass_finishes() {
    let home = Home::new();
    home.text(&["archive", "on"]);
    let logs: Vec<_> = (0..4).map(|_| session_of(&home, SHOP, 3_000_000)).collect();
    let size = || store::files::size_of(&home.path(ARCHIVE));
    for round in 0..8 {
        for log in &logs {
            log.add(&[log.prompt(&noise(&round.to_string(), 600_000))]);
        }
        let (before, mut copier) = (size(), home.spawn(&mut home.command(&["archive", "on"])));
        until("a write", || size() > before + 100_000 * round || copier.0.try_wait().unwrap().is_some());
        drop(copier);
        for log in &logs {
            let Some(copy) = packed_files(&home, &log.id).pop() else { continue };
            // What a kill tears off is past what the manifest names.
            let mut whole = Vec::new();
            let _ = zstd::stream::copy_decode(File::open(copy).unwrap(), &mut whole);
            assert!(whole.len() >= 3_000_000 && fs::read(&log.path).unwrap().starts_with(&whole));
        }
    }
    home.text(&["archive", "on"]);
    logs.iter().for_each(|log| assert_copied(&home, log));
    assert_eq!(files_under(&home.path(ARCHIVE)).len(), 2 * logs.len() + 1, "no draft is left");
}

#[test]
fn the_torn_end_of_a_copy_costs_nothing_and_is_cut_off_even_after_its_log_has_gone() {
    let home = Home::new();
    let log = session_of(&home, SHOP, 0);
    home.text(&["archive", "on"]);
    let (content, copy) = (fs::read(&log.path).unwrap(), packed_files(&home, &log.id).remove(0));
    append(&copy, &fs::read(&copy).unwrap()[..20]);
    fs::remove_file(&log.path).unwrap();
    assert_eq!(home.text(&["show", &log.id, "--raw"]).as_bytes(), content);
    home.text(&["warm"]);
    assert!(unpacked(&copy) == content);
}

#[test]
fn a_full_disk_is_named_harms_no_copy_and_is_caught_up_with() {
    let home = Home::new();
    let log = session_of(&home, SHOP, 100_000);
    let held = fs::read(&log.path).unwrap();
    home.write("more", format!("{}\n", log.prompt(&noise("more", 900_000))));
    let script = r#"
        mkdir .local; mount -t tmpfs -o size=1m none .local
        "$0" archive on
        head -c 800000 /dev/zero > .local/filler
        cat more >> "$1"
        cp "$1" "${1%/*}/another.jsonl"
        if "$0" warm; then exit 1; fi
        cp -r .local when-full
        rm .local/filler "${1%/*}/another.jsonl"
        "$0" warm
        cp -r .local afterwards"#;
    let binary = home.command(&[]).get_program().to_owned();
    let output = home.program("unshare").args(["-rm", "sh", "-ec", script]).arg(binary).arg(&log.path).finish();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && said.contains("No space left"), "{said}");

    fs::rename(home.path("when-full"), home.path(".local/x")).unwrap();
    fs::rename(home.path(".local/x/share"), home.path(".local/share")).unwrap();
    assert!(unpacked(&packed_files(&home, &log.id)[0]) == held);
    assert_eq!(files_under(&home.path(ARCHIVE)).len(), 3);
    fs::remove_dir_all(home.path(".local")).unwrap();
    fs::rename(home.path("afterwards"), home.path(".local")).unwrap();
    assert_copied(&home, &log);
}

#[test]
fn a_daemon_that_cannot_write_says_so_and_goes_on() {
    let home = Home::new();
    home.text(&["archive", "on"]);
    home.write(&format!("{ARCHIVE}/claude"), "in the way");
    let log = session_of(&home, SHOP, 0);
    let daemon = home.daemon(&[]);
    until("the problem", || home.json(&["status"])["problems"][0]["id"] == "archive");
    assert_eq!(ids(&home), [log.id]);
    assert!(daemon.stop(Signal::TERM).success());
}

#[test]
fn a_damaged_copy_is_named_and_the_rest_open_and_one_whose_log_is_there_is_made_again() {
    let home = Home::new();
    let [flipped, cut, senseless, mended, sound] = [(); 5].map(|()| session_of(&home, SHOP, 10_000));
    home.text(&["archive", "on"]);
    let copy = |log: &crate::support::Claude| packed_files(&home, &log.id).remove(0);
    let open = |log| File::options().write(true).open(copy(log)).unwrap();
    [&flipped, &mended].into_iter().for_each(|log| open(log).write_all_at(b"damage", 900).unwrap());
    open(&cut).set_len(900).unwrap();
    fs::write(copy(&senseless).with_file_name("manifest.json"), "{").unwrap();
    assert_eq!(home.json(&["archive", "status"])["damaged"].as_array().unwrap().len(), 4);

    [&flipped, &cut, &senseless, &sound].into_iter().for_each(|log| fs::remove_file(&log.path).unwrap());
    home.text(&["warm"]);
    assert_copied(&home, &mended);
    let mut expected = [mended.id, sound.id];
    expected.sort();
    assert_eq!(ids(&home), expected);
    let (survey, unreadable) =
        (home.text(&["archive", "status"]), home.json(&["status"])["reading"]["unreadable"].to_string());
    for log in [&flipped, &cut, &senseless] {
        assert!(survey.contains(&log.id) && unreadable.contains(&log.id), "{survey}");
    }
    assert!(home.error(&["archive", "restore", &flipped.id, "--to", "out"], 1).contains("is damaged"));
    assert!(files_under(&home.path("out")).is_empty());
    for log in [&flipped, &senseless] {
        home.text(&["forget", &log.id, "--yes"]);
        assert!(packed_files(&home, &log.id).is_empty());
    }
}

#[test]
fn a_copy_of_a_later_release_is_named_and_left_as_it_is() {
    let home = Home::new();
    let log = session_of(&home, SHOP, 0);
    home.text(&["archive", "on"]);
    let manifest = packed_files(&home, &log.id)[0].with_file_name("manifest.json");
    fs::write(&manifest, r#"{"format": 2}"#).unwrap();
    log.turn(12_000);
    assert!(home.error(&["warm"], 1).contains("a later release"));
    assert_eq!(fs::read(manifest).unwrap(), br#"{"format": 2}"#);
}
