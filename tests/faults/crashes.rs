//! Our own code panics. No known input makes it, so a debug build is told where to.
#![cfg(debug_assertions)]

use rustix::process::Signal;

use super::rig::{MIXED, Rig};
use crate::support::{Claude, Socket, until};

/// `order` is the place, and a word of the log's path, the project or the search that is to crash there.
fn rig_crashing_at(order: &str) -> Rig {
    let mut rig = Rig::new();
    rig.0.env.insert("AGENTGEM_CRASH", order.into());
    rig
}

/// Asks the daemon itself, since a command would do without it.
fn requests_in_index(rig: &Rig) -> u64 {
    let (status, usage) = Socket::of(rig).get("/v1/usage");
    assert_eq!(status, 200, "{usage}");
    usage["totals"]["requests"].as_u64().unwrap()
}

#[track_caller]
fn assert_only_this_log_crashed(rig: &Rig, log: &Claude) {
    let problem = rig.await_problem("logs");
    assert!(problem.starts_with("1 log ") && problem.contains(&log.id) && problem.contains("crashed"), "{problem}");
}

#[test]
fn a_panic_in_the_index_costs_one_log_also_after_a_restart() {
    let rig = rig_crashing_at("index:cursed");
    let cursed = rig.session("cursed", MIXED);
    rig.session("shop", 20_000);
    for _ in 0..2 {
        let daemon = rig.start();
        assert_eq!(requests_in_index(&rig), 1);
        assert_only_this_log_crashed(&rig, &cursed);
        rig.await_nudge(&cursed, "mixed");

        // A new verdict mends nothing in the index.
        cursed.turn(MIXED);
        assert_only_this_log_crashed(&rig, &cursed);
        assert!(daemon.stop(Signal::TERM).success());
    }

    let output = rig.run(&["usage"]);
    assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains(&cursed.id), "{output:?}");
}

#[test]
fn a_panic_in_a_verdict_or_in_the_backlog_costs_one_log() {
    for order in ["verdict:cursed", "backlog:cursed"] {
        let rig = rig_crashing_at(order);
        let cursed = rig.session("cursed", 20_000);
        rig.history(5);
        let _daemon = rig.start();
        assert_eq!(requests_in_index(&rig), 5, "{order}");
        assert_only_this_log_crashed(&rig, &cursed);
        rig.provoke("afterwards");
    }
}

#[test]
fn a_panic_in_a_search_costs_that_request() {
    let rig = rig_crashing_at("search:cursed");
    let log = rig.session("shop", 20_000);
    let _daemon = rig.start();
    let socket = Socket::of(&rig);

    let (status, failure) = socket.get("/v1/search?q=cursed");
    assert!(status == 500 && failure["error"].as_str().unwrap().contains("crashed"), "{failure}");
    let problem = rig.await_problem("crash");
    assert!(problem.contains("/v1/search") && !problem.contains("cursed"), "{problem}");

    assert_eq!(socket.get("/v1/search?q=carry").1["hits"][0]["session"], log.id);
    assert!(rig.error(&["search", "cursed"], 1).contains("the daemon could not answer (agentgem crashed"));
}

#[test]
fn a_panic_in_a_send_keeps_no_other_nudge_waiting() {
    let rig = rig_crashing_at("send:cursed");
    let _daemon = rig.start();
    // More than can be under way at once.
    for number in 0..6 {
        rig.session(&format!("cursed{number}"), MIXED);
    }
    until("each to be recorded as missed", || rig.json(&["nudges"])["nudges"].as_array().unwrap().len() == 6);

    rig.provoke("shop");
    assert_eq!(rig.received().len(), 1);
    assert!(rig.await_problem("crash").contains("sending a nudge"));
}
