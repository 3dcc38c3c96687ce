//! `demo`.

use std::fs::{self, File};

use rustix::process::Signal;

use super::names_in;
use crate::support::{Desktop, Home, until};

fn home() -> Home {
    let mut home = Home::new();
    fs::create_dir(home.path("tmp")).unwrap();
    home.env.insert("TMPDIR", home.path("tmp").to_str().unwrap().into());
    home
}

#[test]
fn it_nudges_twice_and_reports_whatever_the_users_own_settings() {
    let mut home = home();
    home.env.insert("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE", "10".into());
    home.configure(super::BROKEN_CONFIG);
    let desktop = Desktop::start(&home);
    let report = home.json(&["demo", "--fast"]);
    let shown = desktop.expect(2);
    assert!(shown[0].body.contains("Now mixed") && shown[1].body.contains("Now bloated"), "{shown:?}");

    let areas: Vec<_> = report["episodes"].as_array().unwrap().iter().map(|episode| &episode["area"]).collect();
    assert_eq!(areas, ["api", "web", "db", "e2e"]);
    assert!(report["cut"]["saved_tokens"].as_u64() > Some(0));
    assert!(report["jumps"].to_string().contains("Read web/generated/client.ts"));
    assert_eq!((&report["context"]["limit"], &report["skipped_lines"]), (&167_000.into(), &0.into()));
}

#[test]
fn with_no_desktop_it_says_so_and_it_leaves_no_file() {
    let home = home();
    let said = home.text(&["demo", "--fast"]);
    assert!(said.contains("No desktop") && said.contains("Now bloated"), "{said}");
    assert_eq!(names_in(home.root()), ["run", "tmp"]);
    assert_eq!([names_in(&home.path("run")), names_in(&home.path("tmp"))].concat(), [""; 0]);
}

#[test]
fn an_interrupted_demo_cleans_up() {
    let home = home();
    let demo = home.spawn(home.command(&["demo"]).stdout(File::create(home.path("out")).unwrap()));
    until("the first turn", || fs::read_to_string(home.path("out")).unwrap().contains("bounded"));
    assert_eq!(demo.stop(Signal::INT).code(), Some(1));
    assert_eq!(names_in(&home.path("tmp")), [""; 0]);
}

#[test]
fn each_nudge_foretells_the_compaction_and_the_brief_has_the_rule_that_the_summary_lost() {
    let said = home().text(&["demo", "--fast"]);
    let (before, after) = said.split_once("compacts it.").unwrap();
    let after = after.replace("\n    │", "");
    let turns_in = |text: &str| text.lines().filter(|line| line.contains(['█', '░'])).count();
    let forecasts: Vec<_> = before.match_indices(" turns left").map(|(at, _)| before.split_at(at)).collect();
    assert_eq!(forecasts.len(), 2, "{said}");
    for (so_far, rest) in forecasts {
        let told: usize = so_far.rsplit(' ').next().unwrap().parse().unwrap();
        assert!(told.abs_diff(turns_in(rest) + 1) <= 1, "{said}");
    }
    assert!(after.contains("carried your work over") && after.contains("Never touch"), "{said}");
}
