//! An earlier brief is merged and never nested, however it got there.

use serde_json::json;

use super::{RULE, SHOP, Work, brief_of, mending_the_checkout, section, users_words};
use crate::support::{Codex, Gptme, Home, Pi};

#[test]
fn all_that_a_brief_says_lasts_through_many_fresh_starts() {
    let home = Home::new();
    let first = mending_the_checkout(&home).brief();
    let (mut brief, mut last_id) = (first.clone(), String::new());
    for _ in 0..6 {
        let mut work = Work::new(&home);
        let next = work.gets("SessionStart", &brief).user("Go on.").says("Done.").brief();
        assert!(next.contains(&format!("It follows: {last_id}")), "{next}");
        (brief, last_id) = (next, work.log.id);
    }
    assert_eq!((users_words(&brief), brief.matches("agentgem brief").count()), (users_words(&first), 2));
    for heading in ["Open to-dos", "Files edited", "Files read"] {
        assert_eq!(section(&brief, heading), section(&first, heading));
    }
    for kept in [
        "$ pytest -q (earlier session)\n| ",
        "- ruff check src (earlier",
        "~ Paid orders are totalled",
        "CENTS_PER_UNIT",
    ] {
        assert!(brief.contains(kept), "{kept}: {brief}");
    }
}

#[test]
fn the_next_session_can_finish_what_it_was_handed() {
    let home = Home::new();
    let mut work = Work::new(&home);
    work.gets("SessionStart", &mending_the_checkout(&home).brief()).user("Go on.").run("pytest", "3 passed");
    work.run("git commit -am done", "[main 2b3c4d5] done");
    let brief = work.call("TaskCreate", json!({ "subject": "Tell support" }), "Task #1 created").brief();
    assert_eq!((section(&brief, "Failed"), section(&brief, "Open to-dos")), ("", "- Tell support"));
    assert_eq!(section(&brief, "Files edited"), "Committed or clean:\n- src/cart.py\n- src/money.py");
}

#[test]
fn a_sessions_own_brief_changes_nothing() {
    let home = Home::new();
    let mut work = mending_the_checkout(&home);
    let before = work.brief();
    assert_eq!(work.add(work.log.compaction(160_000)).gets("SessionStart", &before).brief(), before);
}

#[test]
fn a_paste_merges_as_people_really_paste_it() {
    let home = Home::new();
    let brief = mending_the_checkout(&home).brief();
    let indented: String = brief.lines().map(|line| format!("  {line} \r\n")).collect();
    let wrapped = brief.replace("Find out why", "Find\nout why");
    for pasted in [
        format!("Take this up:\n{brief}\nand hurry"),
        format!("Take this up: {brief}\n\nand hurry"),
        format!("Take this up:\n```text\n{brief}\n```\nand hurry"),
        format!("Take this up:\r\n{indented}and hurry"),
        format!("Take this up:\n{wrapped}\nand hurry"),
        format!("<file name=\"/tmp/brief.md\">\n{brief}\n</file>\nTake this up:\nand hurry"),
    ] {
        let merged = Work::new(&home).user(&pasted).says("Done.").brief();
        assert_eq!(
            users_words(&merged),
            [users_words(&brief), vec!["Take this up:", "and hurry"]].concat(),
            "{pasted}"
        );
        assert_eq!(section(&merged, "Open to-dos"), section(&brief, "Open to-dos"));
    }
}

#[test]
fn our_own_tool_and_command_hand_a_brief_on() {
    let home = Home::new();
    let brief = mending_the_checkout(&home).brief();
    assert!(Work::new(&home).user("Go on.").call("mcp__agentgem__handoff", json!({}), &brief).brief().contains(RULE));
    assert!(Work::new(&home).user("Go on.").run("agentgem handoff 5f0c", &brief).brief().contains(RULE));
}

#[test]
fn each_agent_merges_a_delivered_brief_and_shows_it_as_ours() {
    let home = Home::new();
    let brief = mending_the_checkout(&home).brief();
    let mut claude = Work::new(&home);
    claude.gets("SessionStart", &brief).user("Go on.").says("Done.");
    let codex = Codex::new(&home, SHOP).begin(json!({}));
    codex.add(&[codex.message("developer", &brief)]);
    codex.turn(20_000);
    let mut pi = Pi::new(&home, SHOP);
    pi.add("custom_message", json!({ "customType": "agentgem-brief", "content": brief }));
    pi.turn(20_000);
    let mut gptme = Gptme::new(&home, "delivered", "markdown");
    gptme.say("system", &brief)["hide"] = json!(true);
    gptme.reply(20_000, "Done.").replace();
    let mut attached = Gptme::new(&home, "attached", "markdown");
    attached.say("user", &format!("Go on. /tmp/brief.md\n\n````/tmp/brief.md\n{brief}\n````"));
    attached.reply(20_000, "Done.").replace();

    for log in [&claude.log.path, &codex.path, &pi.path, &gptme.path, &attached.path] {
        let (merged, log) = (brief_of(&home, log), log.to_str().unwrap());
        assert!(users_words(&merged).iter().any(|line| line.ends_with(RULE)), "{merged}");
        assert_eq!(merged.matches("agentgem brief").count(), 2, "{merged}");
        assert!(home.text(&["context", log]).contains("Brief from agentgem"), "{log}");
        assert!(home.text(&["show", log]).contains("· agentgem brief (~"), "{log}");
    }
}

#[test]
fn a_fetched_brief_does_not_replace_the_task_at_hand() {
    let home = Home::new();
    let (brief, mut work) = (mending_the_checkout(&home).brief(), Work::new(&home));
    work.user("Get the handoff, but write the docs first.").todos(&[("Write the docs", "pending")]);
    let merged = work.call("mcp__agentgem__handoff", json!({}), &brief).brief();
    assert_eq!(section(&merged, "The user's latest request"), "> Get the handoff, but write the docs first.");
    assert!(section(&merged, "Open to-dos") == "- Write the docs" && merged.contains(RULE), "{merged}");

    let mut busy = Work::new(&home);
    assert!(!busy.user("Fix it.").edit("a.rs", "", "a").run("agentgem handoff 5f0c", &brief).brief().contains(RULE));
}

#[test]
fn words_after_a_mention_or_a_torn_paste_stay_the_users() {
    let home = Home::new();
    let mention = "Why does \"# agentgem brief of Claude\" show up?\nRename it.";
    assert_eq!(users_words(&Work::new(&home).user(mention).says("Done.").brief()).join("\n"), mention);

    let brief = mending_the_checkout(&home).brief();
    let torn = format!("{}\nRename it.\nThen:\n- test it", brief.split("\n## The last calls").next().unwrap());
    let merged = Work::new(&home).user(&torn).says("Done.").brief();
    assert_eq!(users_words(&merged), [users_words(&brief), vec!["Rename it.", "Then:", "- test it"]].concat());
}
