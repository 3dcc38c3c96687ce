//! What OpenCode's rows mean.

use std::os::unix::fs::MetadataExt;
use std::thread::sleep;
use std::time::Duration;

use serde_json::json;

use super::{PROJECT, carried, curve_of};
use crate::support::{Desktop, Home, Line, Opencode, until};

const LINES: [Line; 2] = [Line::First, Line::Second];

fn session(home: &Home, line: Line, sizes: &[u64]) -> Opencode {
    let session = Opencode::new(home.root(), line, PROJECT);
    session.prompt("\"Never touch the \\\"vendor\\\" folder.\"");
    sizes.iter().for_each(|&tokens| _ = session.turn(tokens, "an okapi"));
    session
}

fn requests(home: &Home) -> serde_json::Value {
    home.json(&["usage", "--agent", "opencode"])["totals"]["requests"].clone()
}

#[test]
fn both_lines_share_a_database_and_a_session_that_both_have_is_the_seconds() {
    let home = Home::new();
    let (moved, left) = (session(&home, Line::First, &[9_000]), session(&home, Line::First, &[8_000]));
    let copy = Opencode::with_id(home.root(), Line::Second, PROJECT, &moved.id);
    copy.turn(7_000, "ok");
    assert_eq!((curve_of(&home, &moved.id), curve_of(&home, &left.id)), (vec![7_000], vec![8_000]));
    assert_eq!(home.report(&left.path)["title"], "Never touch the \"vendor\" folder.");
    assert_eq!(requests(&home), 2);
}

#[test]
fn each_line_compacts_where_its_config_says() {
    let limit = |line, config: &str| {
        let home = Home::new();
        home.write(".config/opencode/opencode.jsonc", format!("// Mine.\n{{ {config} }}"));
        home.report(&session(&home, line, &[9_000]).path)["curve"][0]["limit"].as_u64().unwrap()
    };
    let model =
        |limit| format!("provider: {{ anthropic: {{ models: {{ 'claude-haiku-4-5': {{ limit: {limit} }} }} }} }}");
    for (config, expected) in [
        (String::new(), [168_000, 170_000]),
        ("compaction: { reserved: 5000 }".into(), [168_000, 195_000]),
        ("compaction: { buffer: '10%' }".into(), [168_000, 180_000]),
        ("compaction: { auto: false }".into(), [200_000, 200_000]),
        (model("{ context: 64000, output: 8000 }"), [56_000, 48_000]),
        (model("{ context: 400000, input: 272000 }"), [252_000, 231_200]),
    ] {
        assert_eq!(LINES.map(|line| limit(line, &config)), expected, "{config}");
    }
}

#[test]
fn a_reply_counts_once_its_tools_are_done_and_until_then_shows_what_the_session_does() {
    for line in LINES {
        let home = Home::new();
        let session = session(&home, line, &[9_000]);
        let _daemon = home.daemon(&[]);
        let state = || {
            let listed = &home.json(&["sessions"])["sessions"][0];
            json!([listed["turns"], listed["state"], listed["waiting_for"]])
        };
        assert_eq!(state(), json!([1, "waiting", "prompt"]));
        let row = session.begin("bash");
        assert_eq!(state(), json!([1, "working", null]));
        session.finish(row, 10_000, "ok");
        session.begin("question");
        assert_eq!(state(), json!([2, "waiting", "answer"]));
        // That one is never completed, as after a crash.
        session.turn(11_000, "ok");
        assert_eq!(curve_of(&home, &session.id), [9_000, 10_000, 11_000]);
    }
}

#[test]
fn a_revert_takes_turns_out_at_once_and_their_cost_only_with_their_rows() {
    for line in LINES {
        let home = Home::new();
        let session = session(&home, line, &[9_000]);
        let row = session.prompt("A quagga.");
        session.turn(50_000, "ok");
        let _daemon = home.daemon(&[]);
        assert_eq!(home.json(&["search", "quagga"])["hits"].as_array().unwrap().len(), 1);
        session.revert(row);
        assert_eq!((curve_of(&home, &session.id), requests(&home)), (vec![9_000], json!(2)));
        assert!(!home.text(&["handoff", &session.id]).contains("quagga"));
        session.delete_from(row);
        session.turn(9_500, "ok");
        assert_eq!((curve_of(&home, &session.id), requests(&home)), (vec![9_000, 9_500], json!(2)));
        assert_eq!(home.json(&["search", "quagga"])["hits"], json!([]));
    }
}

#[test]
fn a_fork_pays_only_for_its_own_turns_and_a_subagent_counts_toward_its_session() {
    for line in LINES {
        let home = Home::new();
        let (first, subagent) = (session(&home, line, &[9_000, 9_100]), session(&home, line, &[5_000]));
        subagent.set("parent_id", Some(&first.id));
        let fork = first.fork(home.root(), PROJECT);
        fork.turn(9_200, "ok");
        let usage = home.json(&["usage", "--by", "session"]);
        let of = |id: &str| {
            usage["rows"].as_array().unwrap().iter().find(|row| row["key"] == id).unwrap()["requests"].clone()
        };
        assert_eq!([of(&first.id), of(&fork.id), home.json(&["sessions"])["total"].clone()], [3, 1, 2]);
    }
}

#[test]
fn a_filling_session_gets_one_nudge_and_after_its_compaction_a_brief() {
    for line in LINES {
        let home = Home::new();
        let (desktop, _daemon) = (Desktop::start(&home), home.daemon(&["--nudge"]));
        let session = session(&home, line, &[20_000]);
        let input = json!({ "session": session.id });
        assert_eq!(carried(&home, "opencode", &input), "");
        session.turn(140_000, "ok");
        desktop.expect(1);
        session.set("title", Some("A new name"));
        session.turn(141_000, "ok");
        home.settle(&session.id, 141_000);
        assert_eq!(home.json(&["nudges"])["nudges"].as_array().unwrap().len(), 1);
        session.compact();
        assert!(carried(&home, "opencode", &input).contains("> Never touch the"));
    }
}

/// As root, each opening changes the `-wal` file's change time and raises an event.
#[test]
fn a_look_at_the_database_is_no_reason_for_another() {
    let home = Home::new();
    let session = session(&home, Line::Second, &[9_000]);
    let _daemon = home.daemon(&[]);
    let wal = session.path.parent().unwrap().with_extension("db-wal");
    let changed = || wal.metadata().map(|found| (found.ctime(), found.ctime_nsec())).unwrap();
    until("the daemon to leave the database alone", || {
        let before = changed();
        sleep(Duration::from_millis(1_500));
        changed() == before
    });
}

#[test]
fn a_deleted_session_goes_unless_the_archive_has_it() {
    for line in LINES {
        let home = Home::new();
        let (gone, kept) = (session(&home, line, &[8_000]), session(&home, line, &[9_000, 9_500]));
        let _daemon = home.daemon(&[]);
        gone.delete();
        until("the session to go", || home.json(&["sessions"])["total"] == 1);
        home.text(&["archive", "on"]);
        let answers = || [home.text(&["show", &kept.id]), home.text(&["handoff", &kept.id]), home.text(&["usage"])];
        let before = answers();
        kept.delete();
        assert_eq!((answers(), &home.json(&["sessions"])["sessions"][0]["archived"]), (before, &json!(true)));
        assert!(home.text(&["search", "okapi"]).contains("an okapi"));
        home.text(&["archive", "restore", &kept.id, "--to", "out"]);
        assert_eq!(home.report(&home.path("out").join(format!("{}.jsonl", kept.id)))["turns"], 2);
    }
}

#[test]
fn setup_adds_one_plugin_and_uninstall_takes_it_out() {
    let home = Home::new();
    assert!(home.text(&["setup", "opencode"]).contains("carries over every compaction"));
    let plugin = home.path(".config/opencode/plugins/agentgem.ts");
    assert!(std::fs::read_to_string(&plugin).unwrap().contains("const PROGRAM = \"/"));
    home.text(&["uninstall"]);
    assert!(!plugin.exists());
}
