//! Rewinds, branches and forks: a brief quotes the conversation as it now stands.

use serde_json::json;

use super::{RULE, SHOP, Work, brief_of, users_words};
use crate::support::{Codex, Gptme, Home, Pi, lines};

#[test]
fn claude_code_forgets_all_of_a_branch_that_was_rewound() {
    let home = Home::new();
    let mut work = Work::new(&home);
    work.user(RULE).todos(&[("Pick a store", "pending")]);
    let fork = work.add(work.log.record("progress", json!({}))).leaf.clone();
    work.user("Use walrus_db.").todos(&[("Port to walrus", "pending")]).edit(
        "walrus.rs",
        "",
        "fn walrus_open(walrus_path)",
    );
    work.run("cargo test walrus", "Exit code 1\nwalrus failed")
        .says("The walrus store does not open, for want of a lock.");
    let tip = std::mem::replace(&mut work.leaf, fork);
    let brief = work.user("Use zebra_db.").says("Done.").brief();
    assert_eq!(users_words(&brief), [RULE, "Use zebra_db."]);
    assert!(brief.contains("- Pick a store") && !brief.contains("walrus"), "{brief}");

    work.leaf = tip;
    let brief = work.user("Try it again.").says("Done.").brief();
    assert_eq!(users_words(&brief), [RULE, "Use walrus_db.", "Try it again."]);

    work.leaf = json!(null);
    assert_eq!(users_words(&work.user("Something else.").says("Done.").brief()), ["Something else."]);
}

#[test]
fn parallel_calls_and_compactions_are_no_rewinds() {
    let home = Home::new();
    let mut work = Work::new(&home);
    let calls = ["a.rs", "b.rs"].map(|file| work.log.call(20_000, "Write", json!({ "file_path": file })));
    work.user(RULE).add(calls[0].clone()).add(calls[1].clone());
    for call in calls.iter().rev() {
        work.leaf = call["uuid"].clone();
        work.add(work.log.result(call, "ok"));
    }
    let mut boundary = work.log.compaction(160_000);
    boundary["logicalParentUuid"] = work.leaf.take();
    let brief = work.add(boundary).user("Now test them.").says("Done.").brief();
    assert!(brief.contains(RULE) && brief.contains("- a.rs\n- b.rs\n"), "{brief}");
}

#[test]
fn pi_follows_its_tree() {
    let home = Home::new();
    let mut log = Pi::new(&home, SHOP);
    let say = |log: &mut Pi, text: &str| {
        log.add("message", json!({ "message": { "role": "user", "content": text } }));
        log.reply(20_000, "stop", json!({ "type": "text", "text": "Done." }))
    };
    let fork = say(&mut log, RULE);
    let tip = say(&mut log, "Use the walrus.");
    log.leaf = fork;
    log.add("model_change", json!({}));
    say(&mut log, "Use the zebra.");
    assert_eq!(users_words(&brief_of(&home, &log.path)), [RULE, "Use the zebra."]);

    log.leaf = tip;
    say(&mut log, "Back to it.");
    assert_eq!(users_words(&brief_of(&home, &log.path)), [RULE, "Use the walrus.", "Back to it."]);
}

fn ask(log: &Codex, text: &str) {
    log.add(&[log.message("user", text), log.message("assistant", "Done."), log.usage(20_000)]);
}

#[test]
fn codex_rolls_back_by_turns() {
    let home = Home::new();
    let log = Codex::new(&home, SHOP).begin(json!({}));
    [RULE, "Use the walrus.", "Feed the walrus."].iter().for_each(|text| ask(&log, text));
    log.add(&[log.event("thread_rolled_back", json!({ "num_turns": 2 }))]);
    ask(&log, "Use the zebra.");
    assert_eq!(users_words(&brief_of(&home, &log.path)), [RULE, "Use the zebra."]);
}

#[test]
fn a_codex_fork_begins_in_the_logs_that_it_points_into() {
    let home = Home::new();
    let fork = |from: &Codex| {
        let base = json!({ "thread_id": from.id, "end_byte_offset": from.path.metadata().unwrap().len() });
        Codex::new(&home, SHOP).begin(json!({ "history_base": base }))
    };
    let first = Codex::new(&home, SHOP).begin(json!({}));
    ask(&first, RULE);
    let second = fork(&first);
    ask(&first, "Use the walrus.");
    ask(&second, "Use the zebra.");
    let third = fork(&second);
    ask(&third, "Feed it.");
    assert_eq!(users_words(&brief_of(&home, &third.path)), [RULE, "Use the zebra.", "Feed it."]);

    std::fs::remove_file(&first.path).unwrap();
    assert_eq!(users_words(&brief_of(&home, &third.path)), ["Use the zebra.", "Feed it."]);
}

#[test]
fn gptme_is_read_from_its_full_history_less_what_was_undone() {
    let home = Home::new();
    let mut chat = Gptme::new(&home, "blog", "markdown");
    chat.reply(20_000, "Done.").say("user", "Use the walrus.");
    chat.reply(21_000, "Done.").say("user", "/tokens");
    chat.say("user", "/undo 2");
    chat.say("user", "Use the zebra.");
    chat.reply(21_000, "Done.");
    std::fs::write(chat.path.with_file_name("lossless.jsonl"), lines(&chat.messages)).unwrap();
    chat.messages.drain(2..8);
    chat.replace();
    let brief = brief_of(&home, &chat.path);
    assert_eq!(users_words(&brief), ["Tidy the blog.", "Use the zebra."]);
    assert!(brief.starts_with("# agentgem brief of gptme session blog\n"), "{brief}");
}
