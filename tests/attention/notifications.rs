//! What a notification says and offers, and when it goes away.

use std::fs;

use rustix::process::Signal;

use super::{BLOATED, LEAN, MIXED, SHOP, client, event, stand_in, tell, text_of};
use crate::support::{Claude, Desktop, Home, until};

fn heavy(home: &Home, desktop: &Desktop, count: usize) -> Claude {
    let log = Claude::new(home, SHOP);
    log.turn(BLOATED);
    desktop.expect(count);
    log
}

#[test]
fn the_size_comes_first_and_a_bloated_nudge_lasts_in_place_of_the_mixed_one() {
    let home = Home::new();
    let (desktop, _daemon, log) = (Desktop::start(&home), home.daemon(&["--nudge"]), Claude::new(&home, SHOP));
    log.turn(MIXED);
    desktop.expect(1);
    log.turn(BLOATED);
    let shown = desktop.expect(2);
    assert!(shown[0].body.starts_with("Now mixed: 140k of 167k"), "{shown:?}");
    assert!(shown.iter().flat_map(|shown| shown.body.lines()).all(|line| line.ends_with('.')), "{shown:?}");
    assert_eq!([shown[0].is_lasting, shown[1].is_lasting], [false, true]);
    assert_eq!(shown[1].replaces, 0);
    desktop.expect_closed(&[1]);
}

#[test]
fn a_nudge_is_withdrawn_when_its_session_compacts_or_ends_and_no_other_is() {
    let home = Home::new();
    let (desktop, daemon, process) = (Desktop::start(&home), home.daemon(&["--nudge"]), client(&home));
    let [compacted, cleared, killed, deleted, later, moved] =
        [1, 2, 3, 4, 5, 6].map(|count| heavy(&home, &desktop, count));
    tell(&home, "claude", Some(process.0.id()), event("SessionStart", &killed.path));
    fs::rename(&moved.path, home.write(&format!(".claude/projects/elsewhere/{}.jsonl", moved.id), "")).unwrap();

    compacted.add(&[compacted.compaction(BLOATED)]);
    desktop.expect_closed(&[1]);
    tell(&home, "claude", None, event("SessionEnd", &cleared.path));
    desktop.expect_closed(&[1, 2]);
    process.stop(Signal::KILL);
    desktop.expect_closed(&[1, 2, 3]);
    fs::remove_file(&deleted.path).unwrap();
    desktop.expect_closed(&[1, 2, 3, 4]);

    daemon.stop(Signal::TERM);
    later.add(&[later.compaction(BLOATED), later.reply(LEAN)]);
    let _daemon = home.daemon(&["--nudge"]);
    desktop.expect_closed(&[1, 2, 3, 4, 5]);
}

#[test]
fn a_nudge_stays_for_a_session_that_only_looks_ended() {
    let home = Home::new();
    let (desktop, _daemon) = (Desktop::start(&home), home.daemon(&["--nudge"]));
    home.write(".claude/sessions/1.json", "{}");
    heavy(&home, &desktop, 1);
    let closed = Claude::new(&home, SHOP);
    closed.add(&[closed.reply(BLOATED), serde_json::json!({ "type": "cost-state" })]);
    desktop.expect_closed(&[2]);
}

#[test]
fn its_buttons_copy_the_handoff_and_mute_and_a_failure_is_shown() {
    let mut home = Home::new();
    stand_in(&mut home, "wl-copy", "test ! -e ~/broken && cat > ~/clipboard");
    home.env.insert("WAYLAND_DISPLAY", "wayland-0".into());
    let (desktop, _daemon) = (Desktop::start(&home), home.daemon(&["--nudge"]));
    let (log, _other) = (heavy(&home, &desktop, 1), heavy(&home, &desktop, 2));
    let shown = &desktop.expect(2)[0];
    assert_eq!(shown.actions.iter().step_by(2).collect::<Vec<_>>(), ["default", "copy", "mute"]);

    desktop.click(shown, "copy");
    until("the brief", || text_of(&home, "clipboard").contains(&log.id));
    desktop.click(shown, "mute");
    until("the mute", || home.json(&["status"])["muted"] == serde_json::json!([log.id]));
    home.write("broken", "");
    desktop.click(shown, "copy");
    assert!(desktop.expect(3)[2].body.contains("agentgem handoff --copy"));
}

#[test]
fn a_click_opens_the_sessions_page_where_no_terminal_is_known() {
    let mut home = Home::new();
    stand_in(&mut home, "xdg-open", "cat \"$1\" > ~/opened");
    let (desktop, _daemon) = (Desktop::start(&home), home.daemon(&["--nudge"]));
    let log = heavy(&home, &desktop, 1);
    desktop.click(&desktop.expect(1)[0], "default");
    until("the page", || text_of(&home, "opened").contains(&format!("#/sessions/claude/{}", log.id)));
}
