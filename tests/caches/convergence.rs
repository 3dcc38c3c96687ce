//! Whatever happens to the logs or to the index, the caches equal a fresh build.

use std::fs;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::SHOP;
use crate::support::{Claude, Home, append};

fn answers(home: &Home) -> Vec<Value> {
    let commands: [&[&str]; 7] = [
        &["sessions"],
        &["usage", "--by", "session"],
        &["usage", "--by", "tool"],
        &["scorecard"],
        &["insights"],
        &["savings"],
        &["search", "needle"],
    ];
    let mut answers: Vec<Value> =
        commands.iter().map(|command| home.json(&[command, &["--limit", "0"][..]].concat())).collect();
    // Ranks depend on statistics that remember deleted text, so only the hits themselves must be equal.
    answers[6]["hits"].as_array_mut().unwrap().sort_by_key(Value::to_string);
    answers
}

/// With a cache of its own, and out of reach of any daemon.
fn fresh_answers(home: &mut Home) -> Vec<Value> {
    let usual = home.env.clone();
    let _ = fs::remove_dir_all(home.path("fresh"));
    let moved = [("XDG_CACHE_HOME", "fresh"), ("XDG_DATA_HOME", "fresh"), ("GPTME_LOGS_HOME", "none")];
    home.env.extend(moved.map(|(name, folder)| (name, home.path(folder).to_str().unwrap().to_owned())));
    let answers = answers(home);
    home.env = usual;
    answers
}

fn change(logs: &[Claude], kind: u8, which: usize, size: u64) {
    let (log, other) = (&logs[which], &logs[(which + 1) % logs.len()]);
    let content = fs::read(&log.path).unwrap_or_default();
    match kind {
        0..4 => {
            let call = log.call(size * 1_000, "Bash", json!({ "command": format!("grep needle {size}") }));
            let output = format!("<persisted-output>\nOutput too large ({size}KB).");
            log.add(&[log.prompt("Find the needle."), call.clone(), log.result(&call, &output)]);
        }
        4 => append(&other.path, content),
        5 if log.path.exists() => fs::write(&log.path, &content[..content.len() * size as usize / 170]).unwrap(),
        _ => drop(fs::remove_file(&log.path)),
    }
}

proptest! {
    #![proptest_config(Config { cases: 6, rng_seed: RngSeed::Fixed(7), failure_persistence: None, max_shrink_iters: 20, ..Config::default() })]

    #[test]
    fn after_appends_copies_rewrites_and_deletions(has_daemon: bool, steps in prop::collection::vec((0..7_u8, 0..3_usize, 5..170_u64, any::<bool>()), 15..30)) {
        let mut home = Home::new();
        let logs = [SHOP, SHOP, "/home/dev/blog"].map(|project| Claude::new(&home, project));
        let _daemon = has_daemon.then(|| home.daemon(&[]));
        for (kind, which, size, catches_up) in steps {
            change(&logs, kind, which, size);
            if catches_up {
                home.text(&["warm"]);
            }
        }
        prop_assert_eq!(answers(&home), fresh_answers(&mut home));
    }
}

#[test]
fn an_index_that_is_damaged_deleted_or_cannot_be_made_is_no_obstacle() {
    let home = Home::new();
    let logs = [Claude::new(&home, SHOP)];
    (10..60).for_each(|size| change(&logs, 0, 0, size));
    let (expected, index) = (answers(&home), home.path(".cache/agentgem/index.sqlite"));
    let bytes = fs::read(&index).unwrap();
    for kept in [10, 4_096, bytes.len() / 2] {
        fs::write(&index, [&bytes[..kept], &vec![0xa5; bytes.len() - kept]].concat()).unwrap();
        assert_eq!(answers(&home), expected, "with {kept} good bytes");
    }
    let daemon = home.daemon(&[]);
    assert_eq!(answers(&home), expected);
    fs::remove_dir_all(home.path(".cache")).unwrap();
    assert_eq!(answers(&home), expected);
    drop(daemon);
    let _ = fs::remove_dir_all(home.path(".cache"));
    home.write(".cache", "a file where the folder should be");
    assert_eq!(answers(&home), expected);
}
