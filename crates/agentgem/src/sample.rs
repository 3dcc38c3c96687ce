//! An invented Claude Code session: it fixes one bug, then takes on three more tasks in the same window, until that
//! is full and the client compacts it.

use jiff::Timestamp;
use serde_json::{Value, json};

use self::Work::{Bash, Delegate, Edit, Fail, Read, Say, Skill};

const ID: &str = "5a3e91c4-7b20-4d6f-9c18-0e2f4a6b8d13";
const PROJECT: &str = "/home/dev/shop";
const MODEL: &str = "claude-sonnet-4-6";
const FIRST_TOKENS: u64 = 19_400;
const COMPACTS_AT: u64 = 167_000;
const TOKENS_AFTER_COMPACTION: u64 = 24_000;
/// It has lost the user's rule, as summaries do.
pub(crate) const SUMMARY: &str = "The user wants the end-to-end tests fixed. One coupon test still fails.";
const REPLY_TOKENS: u64 = 240;
const TOKENS_PER_LINE: u64 = 15;

#[derive(Clone, Copy)]
enum Work {
    Read(&'static str),
    Edit(&'static str),
    Bash(&'static str),
    /// A command that fails.
    Fail(&'static str),
    Skill(&'static str),
    Delegate(&'static str),
    Say(&'static str),
}

/// Each prompt, and the turns that answer it with the tokens that their results add.
const STORY: &[(&str, &[(Work, u64)])] = &[
    (
        "Fix the rounding of checkout totals",
        &[
            (Read("api/checkout.py"), 3_100),
            (Read("api/money.py"), 1_400),
            (Fail("pytest api -k totals"), 1_900),
            (Edit("api/money.py"), 200),
            (Edit("api/checkout.py"), 200),
            (Bash("pytest api -k totals"), 400),
            (Say("Totals are now rounded once, after tax."), 0),
        ],
    ),
    (
        "While you are here, add a coupon field to the cart page. Never touch the vendor folder.",
        &[
            (Skill("design-system"), 4_200),
            (Read("web/Cart.tsx"), 3_800),
            (Read("web/generated/client.ts"), 23_500),
            (Edit("web/Cart.tsx"), 300),
            (Read("web/cart.css"), 2_100),
            (Edit("web/cart.css"), 200),
            (Bash("npm run build"), 2_600),
            (Say("The cart has a coupon field."), 0),
        ],
    ),
    (
        "Now find out why the orders report is slow",
        &[
            (Delegate("Find the queries behind the orders report"), 3_400),
            (Read("db/schema.sql"), 19_800),
            (Read("db/reports/orders.sql"), 2_700),
            (Bash("psql -f db/explain.sql"), 8_900),
            (Edit("db/reports/orders.sql"), 300),
            (Edit("db/schema.sql"), 200),
            (Bash("make migrate"), 1_800),
            (Say("An index on orders.created_at removes the full scan."), 0),
        ],
    ),
    (
        "And the end-to-end tests are red, please fix them too",
        &[
            (Read("e2e/checkout.spec.ts"), 4_300),
            (Fail("npx playwright test"), 14_600),
            (Read("e2e/fixtures.ts"), 2_200),
            (Edit("e2e/fixtures.ts"), 300),
            (Read("e2e/pages/cart.ts"), 2_400),
            (Edit("e2e/pages/cart.ts"), 300),
            (Fail("npx playwright test cart"), 2_900),
            (Read("e2e/coupon.spec.ts"), 2_600),
            (Edit("e2e/coupon.spec.ts"), 300),
            (Fail("npx playwright test coupon"), 1_500),
            (Read("e2e/pages/coupon.ts"), 1_360),
            (Read("e2e/pages/checkout.ts"), 1_200),
            (Read("e2e/pages/payment.ts"), 1_060),
            (Edit("e2e/pages/checkout.ts"), 300),
            (Fail("npx playwright test checkout"), 1_500),
            (Read("e2e/pages/summary.ts"), 1_260),
            (Read("e2e/pages/login.ts"), 2_100),
            (Edit("e2e/checkout.spec.ts"), 300),
            (Read("e2e/seed.ts"), 2_700),
            (Edit("e2e/seed.ts"), 300),
            (Fail("npx playwright test coupon"), 2_900),
            (Read("e2e/helpers.ts"), 2_300),
            (Read("e2e/prices.ts"), 1_900),
            (Edit("e2e/prices.ts"), 300),
            (Fail("npx playwright test coupon"), 2_800),
            (Edit("e2e/helpers.ts"), 300),
            (Edit("e2e/coupon.spec.ts"), 900),
            (Bash("npx playwright test"), 400),
            (Say("All tests pass, and the vendor folder is as it was."), 0),
        ],
    ),
];

pub(crate) struct Turn {
    number: usize,
    pub(crate) prompt: Option<&'static str>,
    work: Work,
    tokens: u64,
    /// How many of `tokens` are new since the turn before.
    growth: u64,
    result_tokens: u64,
    pub(crate) follows_compaction: bool,
}

/// Where the log belongs, below Claude Code's folder of projects.
pub(crate) fn log_name() -> String {
    format!("{}/{ID}.jsonl", PROJECT.replace('/', "-"))
}

pub(crate) fn turns() -> Vec<Turn> {
    let mut turns: Vec<Turn> = Vec::new();
    for &(prompt, steps) in STORY {
        for (index, &(work, result_tokens)) in steps.iter().enumerate() {
            let growth = turns.last().map_or(FIRST_TOKENS, |last| REPLY_TOKENS + last.result_tokens);
            let tokens = turns.last().map_or(0, |last| last.tokens) + growth;
            let follows_compaction = tokens >= COMPACTS_AT;
            let tokens = if follows_compaction { TOKENS_AFTER_COMPACTION } else { tokens };
            let prompt = (index == 0).then_some(prompt);
            turns.push(Turn {
                number: turns.len() + 1,
                prompt,
                work,
                tokens,
                growth,
                result_tokens,
                follows_compaction,
            });
        }
    }
    turns
}

/// `number` and `index` make its id.
fn line(number: usize, index: usize, at: Timestamp, mut record: Value) -> String {
    let common = json!({
        "uuid": format!("{}{number:010}{index:02}", &ID[..24]), "sessionId": ID, "isSidechain": false, "cwd": PROJECT,
        "gitBranch": "main", "version": "2.1.358", "timestamp": at,
    });
    common.as_object().into_iter().flatten().for_each(|(key, value)| record[key] = value.clone());
    format!("{record}\n")
}

pub(crate) fn compaction_lines(at: Timestamp) -> String {
    let metadata = json!({ "trigger": "auto", "preTokens": COMPACTS_AT });
    line(0, 1, at, json!({ "type": "system", "subtype": "compact_boundary", "compactMetadata": metadata }))
        + &line(
            0,
            2,
            at,
            json!({ "type": "user", "isCompactSummary": true, "message": { "role": "user", "content": SUMMARY } }),
        )
}

/// How the client logs what our hook has given it.
pub(crate) fn brief_line(brief: &str, at: Timestamp) -> String {
    let attachment = json!({ "type": "hook_additional_context", "hookEvent": "SessionStart", "content": [brief] });
    line(0, 3, at, json!({ "type": "attachment", "attachment": attachment }))
}

impl Turn {
    /// What the agent does, in a few words.
    pub(crate) fn label(&self) -> String {
        match self.work {
            Read(path) => format!("Read {path}"),
            Edit(path) => format!("Edit {path}"),
            Bash(command) => format!("$ {command}"),
            Fail(command) => format!("$ {command} (fails)"),
            Skill(name) => format!("Skill {name}"),
            Delegate(task) => format!("Subagent: {task}"),
            Say(text) => text.to_owned(),
        }
    }

    /// The turn's lines in the log.
    pub(crate) fn lines(&self, at: Timestamp) -> String {
        let usage = json!({
            "input_tokens": 3, "cache_creation_input_tokens": self.growth - 3,
            "cache_read_input_tokens": self.tokens - self.growth, "output_tokens": REPLY_TOKENS,
        });
        let reply = json!({
            "id": format!("msg_{:03}", self.number), "role": "assistant", "model": MODEL, "content": [self.block()], "usage": usage,
        });
        let result = json!([{
            "type": "tool_result", "tool_use_id": self.call_id(), "content": self.output(), "is_error": matches!(self.work, Fail(_)),
        }]);
        let from_user = |content: Value| json!({ "role": "user", "content": content });
        let prompt = self.prompt.map(|prompt| from_user(prompt.into()));
        let messages = [prompt, Some(reply), (!matches!(self.work, Say(_))).then(|| from_user(result))];
        let line = |(index, message): (usize, Value)| {
            line(self.number, index, at, json!({ "type": message["role"], "message": message }))
        };
        messages.into_iter().flatten().enumerate().map(line).collect()
    }

    fn call_id(&self) -> String {
        format!("toolu_{:03}", self.number)
    }

    fn block(&self) -> Value {
        let file = |path| format!("{PROJECT}/{path}");
        let (name, input) = match self.work {
            Read(path) => ("Read", json!({ "file_path": file(path) })),
            Edit(path) => ("Edit", json!({ "file_path": file(path), "old_string": "before", "new_string": "after" })),
            Bash(command) | Fail(command) => ("Bash", json!({ "command": command })),
            Skill(name) => ("Skill", json!({ "skill": name })),
            Delegate(task) => ("Agent", json!({ "description": task, "prompt": task, "subagent_type": "Explore" })),
            Say(text) => return json!({ "type": "text", "text": text }),
        };
        json!({ "type": "tool_use", "id": self.call_id(), "name": name, "input": input })
    }

    /// Filler of about the size that the story gives the result.
    fn output(&self) -> String {
        let head = if matches!(self.work, Fail(_)) { "Exit code 1\n1 failed: expected 19.99, got 20.00\n" } else { "" };
        let line = |number| format!("{number:>5}  an invented line, standing in for real output\n");
        head.to_owned() + &(1..=self.result_tokens / TOKENS_PER_LINE).map(line).collect::<String>()
    }
}
