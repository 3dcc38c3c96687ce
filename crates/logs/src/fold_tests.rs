//! However a log arrives, and however often the daemon restarts, the result is that of one pass over the file.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::time::Duration;

use jiff::Timestamp;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use settings::{Folders, Settings};

use store::verdicts::{SavedLog, VerdictCache};
use transcript::{Agent, Depth};

use crate::detail::DetailObservers;
use crate::details::{files, fingerprint};
use crate::{Detail, Details, Fold, Log};

const MODEL: &str = "claude-sonnet-4-5";
const TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Clone, Debug)]
enum Act {
    Prompt,
    Read { growth: u64, area: u8 },
    Compaction,
    TornLine,
}

#[derive(Clone, Debug)]
enum Change {
    Grow(Index),
    Restart,
    /// A copy takes the log's place, with the first year after the index changed.
    Copy(Option<Index>),
    Truncate(Index),
    Rewrite {
        length: Index,
        by_rename: bool,
    },
}

fn acts() -> impl Strategy<Value = Vec<Act>> {
    let act = prop_oneof![
        6 => Just(Act::Prompt),
        40 => (0..12_000_u64, 0..6_u8).prop_map(|(growth, area)| Act::Read { growth, area }),
        1 => Just(Act::Compaction),
        1 => Just(Act::TornLine),
    ];
    // The long logs fill more than one chunk of the cache's columns.
    prop_oneof![7 => prop::collection::vec(act.clone(), 1..60), 1 => prop::collection::vec(act, 700..800)]
}

fn change() -> impl Strategy<Value = Change> {
    prop_oneof![
            10 => any::<Index>().prop_map(Change::Grow),
            4 => Just(Change::Restart),
    2 => any::<Option<Index>>().prop_map(Change::Copy),
            1 => any::<Index>().prop_map(Change::Truncate),
            1 => any::<(Index, bool)>().prop_map(|(length, by_rename)| Change::Rewrite { length, by_rename }),
        ]
}

/// What an agent writes for one act. `spent` sums the sizes so far; `id` and `parent` name this act and the one before it.
fn records(agent: Agent, act: &Act, tokens: u64, spent: u64, id: &str, parent: &str) -> Vec<Value> {
    let (prompt, output) = (format!("Carry on with {id}, s'il vous plaît."), "é line\n".repeat(12));
    let path = if let Act::Read { area, .. } = act { format!("/srv/area{area}/file.rs") } else { String::new() };
    let (call, written) = (format!("call-{id}"), tokens / 10);
    let records = match (agent, act) {
        (_, Act::TornLine) => json!([]),
        (Agent::Claude, Act::Prompt) => {
            json!([{ "type": "user", "uuid": id, "cwd": "/srv", "message": { "content": prompt } }])
        }
        (Agent::Claude, Act::Compaction) => json!([{ "type": "system", "uuid": id, "subtype": "compact_boundary",
            "compactMetadata": { "trigger": "auto", "preTokens": tokens } }]),
        (Agent::Claude, Act::Read { .. }) => {
            let part = |uuid: &str, block| {
                json!({ "type": "assistant", "uuid": uuid, "cwd": "/srv", "message": {
                "id": id, "model": MODEL, "content": [block],
                "usage": { "input_tokens": tokens - written, "cache_creation_input_tokens": written } } })
            };
            json!([
                part(&call, json!({ "type": "text", "text": "Reading." })),
                part(&format!("{call}b"), json!({ "type": "tool_use", "id": call, "name": "Read", "input": { "file_path": path } })),
                { "type": "user", "uuid": id, "message": { "content": [{ "type": "tool_result", "tool_use_id": call, "content": output }] } },
            ])
        }
        (Agent::Gptme, Act::Prompt | Act::Compaction) => json!([{ "role": "user", "content": prompt }]),
        (Agent::Gptme, Act::Read { .. }) => json!([
            { "role": "assistant", "content": format!("{id}\n```read {path}\n```"), "metadata": { "model": MODEL,
                "usage": { "input_tokens": tokens - written, "cache_creation_tokens": written } } },
            { "role": "system", "content": output },
        ]),
        (Agent::Codex, Act::Prompt) => json!([{ "type": "response_item",
            "payload": { "type": "message", "role": "user", "content": [{ "type": "input_text", "text": prompt }] } }]),
        (Agent::Codex, Act::Compaction) => json!([{ "type": "compacted", "payload": { "message": id } }]),
        (Agent::Codex, Act::Read { .. }) => {
            let usage = |input: u64| json!({ "input_tokens": input, "output_tokens": 9, "total_tokens": input + 9 });
            json!([
                { "type": "response_item", "payload": { "type": "function_call", "name": "exec_command", "call_id": call,
                    "arguments": json!({ "cmd": format!("cat {path}") }).to_string() } },
                { "type": "response_item", "payload": { "type": "function_call_output", "call_id": call, "output": output } },
                { "type": "event_msg", "payload": { "type": "token_count",
                    "info": { "last_token_usage": usage(tokens), "total_token_usage": usage(spent), "model_context_window": 258_400 } } },
            ])
        }
        (Agent::Pi, Act::Prompt) => {
            json!([{ "type": "message", "id": id, "parentId": parent, "message": { "role": "user", "content": prompt } }])
        }
        (Agent::Pi, Act::Compaction) => {
            json!([{ "type": "compaction", "id": id, "parentId": parent, "summary": "So far.", "tokensBefore": tokens }])
        }
        (Agent::Pi, Act::Read { .. }) => json!([
            { "type": "message", "id": call, "parentId": parent, "message": { "role": "assistant", "model": MODEL, "stopReason": "toolUse",
                "content": [{ "type": "toolCall", "id": call, "name": "read", "arguments": { "path": path } }],
                "usage": { "input": tokens - written, "cacheWrite": written, "output": 9 } } },
            { "type": "message", "id": id, "parentId": call, "message": { "role": "toolResult", "toolCallId": call,
                "toolName": "read", "content": [{ "type": "text", "text": output }] } },
        ]),
        (Agent::Gemini, Act::Prompt) => json!([{ "id": id, "type": "user", "content": [{ "text": prompt }] }]),
        (Agent::Gemini, Act::Compaction) => json!([
            { "$set": { "sessionId": "one" } },
            { "id": id, "type": "user", "content": [{ "text": "<state_snapshot>So far.</state_snapshot>" }] },
            { "id": call, "type": "gemini", "content": [{ "text": "Got it." }] },
            { "id": format!("{call}b"), "type": "user", "content": [{ "text": prompt }] },
            { "$patch": { "removeIds": [parent] } },
        ]),
        (Agent::Gemini, Act::Read { .. }) => {
            let result =
                json!([{ "functionResponse": { "id": call, "name": "read_file", "response": { "output": output } } }]);
            let reply = |calls| json!({ "id": id, "type": "gemini", "model": MODEL, "tokens": { "input": tokens }, "toolCalls": calls });
            let calls =
                |result| json!([{ "id": call, "name": "read_file", "args": { "file_path": path }, "result": result }]);
            json!([reply(json!([])), reply(calls(&Value::Null)), reply(calls(&result)), { "id": call, "type": "user", "content": result }])
        }
        (Agent::Opencode, _) => unreachable!("its rows have a test of their own"),
    };
    serde_json::from_value(records).unwrap()
}

/// Each `edition` has other ids and sizes, as a log has after its agent rewrote it.
fn render(agent: Agent, acts: &[Act], edition: u64) -> Vec<u8> {
    let mut text = match agent {
        Agent::Codex => format!("{}\n", json!({ "type": "session_meta", "payload": { "id": "one", "cwd": "/srv" } })),
        Agent::Pi => format!("{}\n", json!({ "type": "session", "version": 3, "id": "one", "cwd": "/srv" })),
        Agent::Gemini => format!("{}\n", json!({ "sessionId": "one", "projectHash": "5f18" })),
        Agent::Claude | Agent::Gptme | Agent::Opencode => String::new(),
    };
    let (mut tokens, mut spent, mut parent) = (20_000 + edition, 0, String::new());
    for (number, act) in [Act::Prompt].iter().chain(acts).enumerate() {
        let id = format!("{edition}-{number}");
        tokens += if let Act::Read { growth, .. } = act { growth + 1 } else { 0 };
        spent += tokens;
        for mut record in records(agent, act, tokens, spent, &id, &parent) {
            record["timestamp"] = json!(Timestamp::from_second(1_700_000_000 + number as i64).unwrap());
            text += &format!("{record}\n");
            parent.clone_from(&id);
        }
        match act {
            Act::Compaction => tokens = 20_000,
            Act::TornLine => text += "{\"type\":\"assi\n",
            _ => {}
        }
    }
    text.into_bytes()
}

/// Saves `fold` in the real cache, closes that, and takes the fold out of it again.
pub(crate) fn restart(mut fold: Fold, settings: &Settings) -> Fold {
    let (open, key) = (|| VerdictCache::open(&settings.folders.cache, 1, TIMEOUT).0, fold.log().identity());
    let cache = open();
    assert!(fold.save(|bytes, columns| cache.save(SavedLog { key, summary: vec![0], state: Some((bytes, columns)) })));
    cache.close();
    let cache = open();
    // A load gives up early on a busy machine.
    let state = (0..100).find_map(|_| cache.load(key)).expect("the state was saved");
    cache.close();
    Fold::restore(state).expect("the state is whole")
}

/// All that a detail can tell.
fn answers(detail: &Detail, settings: &Settings) -> Value {
    let (fold, rules) = (detail.fold(), &settings.rules);
    let (timeline, window) = (detail.timeline(rules), fold.scorer().window().largest());
    json!([
        fold.session(settings),
        timeline,
        window,
        detail.process(),
        detail.phases(),
        detail.brief(brief::MAX_BYTES),
        detail.savings()
    ])
}

pub(crate) fn assert_detail_is_whole(details: &Details, log: &Log, settings: &Settings) {
    let mut whole = Detail::new(log, settings);
    whole.read_on(settings).unwrap();
    assert_eq!(details.with(log, settings, |detail| answers(detail, settings)).unwrap(), answers(&whole, settings));
}

/// As a new process finds it: what `details` holds is on disk, however small the log.
pub(crate) fn restart_details(details: &Details, log: &Log, settings: &Settings) -> Details {
    let state = details.with(log, settings, |detail| detail.to_bytes().unwrap()).unwrap();
    files::<DetailObservers>(settings).save(log.identity(), fingerprint(settings), state).unwrap();
    Details::default()
}

fn follows_like_one_pass(agent: Agent, acts: &[Act], changes: &[Change]) {
    let scratch = tempfile::tempdir().unwrap();
    let home = scratch.path().to_owned();
    let folders = Folders { config: home.clone(), cache: home.clone(), data: home.clone(), runtime: None, home };
    let (settings, log) = (Settings::defaults(folders), Log::new(agent, scratch.path().join("conversation.jsonl")));
    let fresh = || Fold::new(log.clone(), &settings.machine());
    let read = |mut fold: Fold| {
        fold.advance(&settings.machine(), &settings.rules, Depth::Verdicts, &mut |_| true).unwrap();
        fold
    };
    let catch_up = |fold: Fold| {
        let fold = read(if fold.can_resume(&settings.machine()).unwrap() { fold } else { fresh() });
        let whole = read(fresh());
        assert_eq!(fold.summary(&settings.rules), whole.summary(&settings.rules));
        assert_eq!(fold.columns(), whole.columns());
        assert_eq!(fold.scorer().window().largest(), whole.scorer().window().largest());
        fold
    };
    let file = || File::options().write(true).open(&log.path).unwrap();

    fs::write(&log.path, "").unwrap();
    let (mut content, mut written, mut fold) = (render(agent, acts, 0), 0, fresh());
    let mut details = Details::default();
    for (edition, change) in (1..).zip(changes) {
        match change {
            Change::Grow(amount) => {
                let end = written + amount.index((content.len() - written) / 2 + 1);
                file().write_all_at(&content[written..end], written as u64).unwrap();
                assert!(end == written || fold.can_resume(&settings.machine()).unwrap(), "an append is no rewrite");
                written = end;
            }
            Change::Restart => (fold, details) = (restart(fold, &settings), restart_details(&details, &log, &settings)),
            Change::Copy(edit) => {
                let from = edit.map_or(written, |edit| edit.index(written + 1));
                let year = memchr::memmem::find(&content[from..written], b"2023-");
                if let Some(year) = year {
                    content[from + year + 3] = b'2';
                }
                fs::write(log.path.with_extension("draft"), &content[..written]).unwrap();
                fs::rename(log.path.with_extension("draft"), &log.path).unwrap();
                let goes_on = fold.bytes_read() == 0
                    || agent == Agent::Gptme && year.is_none_or(|year| (from + year) as u64 >= fold.bytes_read());
                assert_eq!(fold.can_resume(&settings.machine()).unwrap(), goes_on);
            }
            Change::Truncate(length) => {
                written = length.index(written + 1);
                file().set_len(written as u64).unwrap();
            }
            Change::Rewrite { length, by_rename } => {
                content = render(agent, acts, edition);
                written = length.index(content.len() + 1);
                let target = if *by_rename { log.path.with_extension("draft") } else { log.path.clone() };
                fs::write(&target, &content[..written]).unwrap();
                fs::rename(target, &log.path).unwrap();
            }
        }
        fold = catch_up(fold);
        details.with(&log, &settings, |_| ()).unwrap();
    }
    file().write_all_at(&content[written..], written as u64).unwrap();
    assert_detail_is_whole(&details, &log, &settings);
    let summary = catch_up(fold).summary(&settings.rules);
    let count = |is_wanted: fn(&&Act) -> bool| acts.iter().filter(is_wanted).count() as u64;
    assert_eq!(u64::from(summary.turns), count(|act| matches!(act, Act::Read { .. })));
    assert_eq!(summary.omissions.skipped_lines, count(|act| matches!(act, Act::TornLine)));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        max_shrink_iters: 20,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_splitting_with_restarts_equals_one_pass(
        agent in prop::sample::select(&[Agent::Claude, Agent::Gptme, Agent::Codex, Agent::Pi, Agent::Gemini][..]),
        acts in acts(),
        changes in prop::collection::vec(change(), 1..20),
    ) {
        follows_like_one_pass(agent, &acts, &changes);
    }
}
