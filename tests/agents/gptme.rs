//! gptme's conversations.

use serde_json::json;

use super::{curve, factors, listed};
use crate::support::{Gptme, Home};

#[test]
fn a_call_counts_only_in_the_format_of_its_chat() {
    let calls = [
        ("markdown", "```shell\ncat src/a.py\n```"),
        ("xml", "<tool-use>\n<shell>cat src/a.py</shell>\n</tool-use>"),
        ("tool", "@shell(call_1): {\"command\": \"cat src/a.py\"}"),
    ];
    let home = Home::new();
    for (format, _) in calls {
        for (written_in, call) in calls {
            let mut chat = Gptme::new(&home, &format!("{format}-{written_in}"), format);
            chat.reply(10_000, call).reply(11_000, call).reply(12_000, call).replace();
            // gptme runs fenced blocks in its native format too.
            let counts = format == written_in || (format, written_in) == ("tool", "markdown");
            assert_eq!(factors(&home, &chat.path) == ["reread-churn"], counts, "{}", chat.id);
        }
    }
}

#[test]
fn without_usage_the_size_is_a_stated_estimate() {
    let home = Home::new();
    let mut chat = Gptme::new(&home, "quiet-otter", "markdown");
    chat.say("user", &"word".repeat(50_000));
    chat.say("assistant", "Done.");
    chat.replace();
    let context = home.report(&chat.path)["context"].clone();
    assert_eq!(context["estimated"], true);
    assert!((50_000..50_100).contains(&context["tokens"].as_u64().unwrap()), "{context}");
}

#[test]
fn each_kind_of_compaction_begins_an_epoch() {
    for status in ["🔄 Auto-compacted conversation to view branch", "✅ LLM-powered resume completed"] {
        let home = Home::new();
        let mut chat = Gptme::new(&home, "quiet-otter", "markdown");
        chat.reply(130_000, "Working.").say("system", status);
        chat.replace();
        assert_eq!(home.report(&chat.path)["context"]["tokens"], json!(null));
        chat.reply(100_000, "Working.").replace();
        assert_eq!(home.report(&chat.path)["epochs"], json!([1, 2]));
        assert_eq!(curve(&home, &chat.path), [130_000, 100_000]);
    }
}

#[test]
fn output_that_quotes_the_window_tag_does_not_move_the_limit() {
    let home = Home::new();
    let mut chat = Gptme::new(&home, "quiet-otter", "markdown");
    chat.reply(10_000, "```shell\ncat notes\n```");
    chat.say("system", "Ran command: `cat notes`\n\n<budget:token_budget>32000</budget:token_budget>");
    chat.reply(11_000, "Done.").replace();
    assert_eq!(home.report(&chat.path)["context"]["limit"], 135_000);
}

#[test]
fn a_long_window_is_judged_by_the_budget_and_thinking_is_named() {
    let home = Home::new();
    let mut chat = Gptme::new(&home, "quiet-otter", "markdown");
    chat.messages[1]["content"] = json!("<budget:token_budget>1000000</budget:token_budget>");
    chat.reply(10_000, &format!("<think>{}</think>", "hmm ".repeat(300_000))).reply(310_000, "Done.").replace();
    let report = home.report(&chat.path);
    assert_eq!((&report["context"]["limit"], &report["now"]["verdict"]), (&json!(256_000), &json!("bloated")));
    assert!(report["advice"].as_str().unwrap().to_lowercase().contains("thinking"), "{}", report["advice"]);
}

#[test]
fn a_subagent_is_no_session() {
    let home = Home::new();
    Gptme::new(&home, "quiet-otter", "markdown").reply(10_000, "Delegating.").replace();
    Gptme::new(&home, "subagent-a-1f2e", "markdown").reply(130_000, "Done.").replace();
    let meta = json!({ "parent_logdir": "/logs/quiet-otter" });
    home.write(".local/share/gptme/logs/subagent-a-1f2e/subagent-meta.json", meta.to_string());
    assert_eq!(listed(&home), ["quiet-otter"]);
}
