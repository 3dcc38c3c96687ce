//! What a brief holds, and what it must not.

mod branches;
mod merging;
mod prompts;
mod safety;
mod standing;

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Claude, Home};

const SHOP: &str = "/home/dev/shop";
const RULE: &str = "Never touch the vendor folder.";

fn brief_of(home: &Home, log: &Path) -> String {
    home.json(&["handoff", log.to_str().unwrap()])["text"].as_str().unwrap().to_owned()
}

/// The lines under the heading that begins so; none if there is no such heading.
fn section<'b>(brief: &'b str, heading: &str) -> &'b str {
    let rest = brief.split_once(&format!("\n## {heading}")).map_or("", |(_, rest)| rest.split_once('\n').unwrap().1);
    rest.split("\n#").next().unwrap().trim_end()
}

/// All that the brief gives as the user's words.
fn users_words(brief: &str) -> Vec<&str> {
    brief.lines().filter_map(|line| line.strip_prefix("> ")).collect()
}

/// A Claude Code session in which each record names its parent.
struct Work<'h> {
    home: &'h Home,
    log: Claude,
    /// The parent of the next record. Set it to an earlier one to rewind.
    leaf: Value,
}

impl<'h> Work<'h> {
    fn new(home: &'h Home) -> Self {
        Self { home, log: Claude::new(home, SHOP), leaf: Value::Null }
    }

    fn add(&mut self, mut record: Value) -> &mut Self {
        record["parentUuid"] = std::mem::replace(&mut self.leaf, record["uuid"].clone());
        self.log.add(&[record]);
        self
    }

    fn user(&mut self, text: &str) -> &mut Self {
        self.add(self.log.prompt(text))
    }

    fn says(&mut self, text: &str) -> &mut Self {
        let mut reply = self.log.reply(20_000);
        reply["message"]["content"][0]["text"] = json!(text);
        self.add(reply)
    }

    /// Output that begins with "Exit code" or "The user doesn't" is an error. `details` are the client's own copy.
    fn call_with(&mut self, tool: &str, input: Value, output: &str, details: Value) -> &mut Self {
        let call = self.log.call(20_000, tool, input);
        let mut result = self.log.result(&call, output);
        let is_error = output.starts_with("Exit code") || output.starts_with("The user doesn't");
        (result["message"]["content"][0]["is_error"], result["toolUseResult"]) = (json!(is_error), details);
        self.add(call).add(result)
    }

    fn call(&mut self, tool: &str, input: Value, output: &str) -> &mut Self {
        self.call_with(tool, input, output, json!({}))
    }

    fn run(&mut self, command: &str, output: &str) -> &mut Self {
        self.call("Bash", json!({ "command": command }), output)
    }

    fn read(&mut self, file: &str, content: &str) -> &mut Self {
        self.call("Read", json!({ "file_path": format!("{SHOP}/{file}") }), content)
    }

    fn edit(&mut self, file: &str, old: &str, new: &str) -> &mut Self {
        self.call("Edit", json!({ "file_path": format!("{SHOP}/{file}"), "old_string": old, "new_string": new }), "ok")
    }

    fn todos(&mut self, items: &[(&str, &str)]) -> &mut Self {
        let todos: Vec<_> = items.iter().map(|(text, status)| json!({ "content": text, "status": status })).collect();
        self.call("TodoWrite", json!({ "todos": todos }), "ok")
    }

    /// What Claude Code logs of a hook's text.
    fn gets(&mut self, event: &str, text: &str) -> &mut Self {
        let attachment = json!({ "type": "hook_additional_context", "content": [text], "hookEvent": event });
        let rendered = json!([{ "content": format!("<system-reminder>\n{event} hook additional context: {text}\n</system-reminder>") }]);
        self.add(self.log.record("attachment", json!({ "attachment": attachment, "rendered": rendered })))
    }

    fn brief(&self) -> String {
        brief_of(self.home, &self.log.path)
    }
}

/// A session with something for each part of a brief.
fn mending_the_checkout(home: &Home) -> Work<'_> {
    let mut work = Work::new(home);
    work.user(&format!("The checkout total is a cent off for some carts. Find out why and fix it. {RULE}"));
    work.todos(&[("Find the cause", "in_progress")]);
    work.read("src/cart.py", "     1→def cart_total(line_items, tax_rate):\n     2→    return sum(round_cents(item.net_price * tax_rate) for item in line_items)");
    work.read("src/money.py", "     1→CENTS_PER_UNIT = 100\n     2→def round_cents(amount, mode=ROUND_HALF_EVEN):\n     3→class MoneyError(ValueError):");
    work.says(
        "The cause is in `cart_total`: it rounds the tax of each line, so the errors add up. The invoice rounds once, on the \
         sum.\nI can round once in the cart too, or round each line on the invoice. Which do you want?",
    );
    work.user("Round once. Keep the old behaviour for orders that are paid already.");
    work.todos(&[
        ("Find the cause", "completed"),
        ("Round once", "in_progress"),
        ("Keep paid orders as they are", "pending"),
    ]);
    work.edit("src/money.py", "CENTS_PER_UNIT = 100", "CENTS_PER_UNIT = 100\ndef add_tax(net_total, tax_rate):");
    work.run("ruff check src", "All checks passed!");
    work.run("git commit -am 'Add add_tax'", "[main 1a2b3c4] Add add_tax");
    work.edit(
        "src/cart.py",
        "return sum(round_cents(item.net_price * tax_rate) for item in line_items)",
        "return round_cents(add_tax(net_total(line_items), tax_rate))",
    );
    work.run("pytest -q", "Exit code 1\n..F\nFAILED tests/test_orders.py::test_paid_order_total - assert 1999 == 2000\n1 failed, 2 passed");
    work.says("Paid orders are totalled again when they are shown, so they need to store `total_at_payment`.");
    work.says("Let me check:")
        .read("src/orders.py", "     1→class PaidOrder(Order):\n     2→    paid_at = DateTimeField()");
    work
}

#[test]
fn the_brief_in_the_docs_is_the_one_that_its_session_gives() {
    let home = Home::new();
    let work = mending_the_checkout(&home);
    let id = "5f0c2a91-7d3e-4b68-9a41-c2e87b30d6f5";
    let brief = work.brief().replace(&work.log.id, id).replace(&work.log.id[..8], &id[..8]);
    assert!(include_str!("../../docs/carry.md").contains(&format!("```text\n{brief}\n```")), "{brief}");
}

#[test]
fn a_brief_fits_any_size_that_is_asked_for_and_keeps_the_rule() {
    let home = Home::new();
    let (mut work, long) = (Work::new(&home), "wörd some_name 日本語. ".repeat(700));
    work.log.project = format!("/home/{}", "ü".repeat(400));
    work.log.branch = "ü".repeat(400);
    work.user(&format!("{long}{RULE} {long}"));
    for number in 0..40 {
        let names: String = (0..40).map(|name| format!("def name_{number}_{name}(argument_{name}):\n")).collect();
        work.user(&format!("{number} {long}")).says(&long).edit(&format!("src/deep/file{number}.py"), "", &names);
        work.call("TaskCreate", json!({ "subject": long }), "ok");
        work.run(&format!("cargo test {number} {long}"), &format!("Exit code 1\n{long}"));
    }
    for bytes in [1_000, 1_001, 1_777, 3_000, 6_543, 9_000] {
        let text = home.text(&["handoff", "--bytes", &bytes.to_string()]);
        assert!((bytes * 3 / 4..=bytes).contains(&text.len()), "{} for {bytes}", text.len());
        assert!(text.contains(RULE) && text.ends_with("\n# End of the agentgem brief\n"), "{text}");
        assert!(section(&text, "Names in play").len() <= 3_500);
    }
}

#[test]
fn names_stand_under_their_file_and_the_recent_ones_win() {
    let home = Home::new();
    let mut work = Work::new(&home);
    work.user("Tidy up.");
    for file in 0..30 {
        let names: String = (0..40).map(|name| format!("field_{file}_{name}\n")).collect();
        work.read(&format!("src/part{file}.py"), &names);
    }
    let brief = work.brief();
    let line = section(&brief, "Names in play").lines().find(|line| line.starts_with("- part29.py: ")).unwrap();
    assert_eq!(line.matches("field_29_").count(), 40);
    assert!(!brief.contains("field_0_"), "{brief}");
}
