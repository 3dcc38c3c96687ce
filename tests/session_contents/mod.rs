//! Looking inside a session: `context`, `savings`, `show`, `handoff` and process quality.

mod addresses;
mod context;
mod process;
mod savings;
mod show;

use serde_json::{Value, json};

use crate::support::Claude;

const SHOP: &str = "/home/dev/shop";

/// Appends a call and its result.
fn run(log: &Claude, tokens: u64, tool: &str, input: Value, output: &str) {
    let call = log.call(tokens, tool, input);
    let mut result = log.result(&call, output);
    result["message"]["content"][0]["is_error"] = json!(output.starts_with("Exit code"));
    log.add(&[call, result]);
}

fn edit(file: &str) -> Value {
    json!({ "file_path": format!("{SHOP}/{file}"), "old_string": "let total = 1;\nsame", "new_string": "let total = 2;\nsame" })
}
