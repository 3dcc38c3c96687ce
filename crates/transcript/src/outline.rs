//! JSON as a person reads it.

use serde_json::Value;

use crate::tree_size::json_tree;

/// Deeper levels are not indented any further, since each line would grow with its depth.
const INDENTED_LEVELS: usize = 8;
/// Of a longer input, only the first level is.
const LONG: usize = 512 << 10;

/// JSON as indented `key: value` lines, with their strings unescaped.
pub fn outline(input: &str) -> String {
    let levels = if input.len() > LONG { 1 } else { INDENTED_LEVELS };
    json_tree(input).map_or_else(|| input.replace("\\n", "\n"), |value| write(&value, levels))
}

fn write(value: &Value, levels: usize) -> String {
    let indented = |text: String| if levels > 0 { text.replace('\n', "\n  ") } else { text };
    let entry = |(key, value): (&String, &Value)| match write(value, levels.saturating_sub(1)) {
        text if text.contains('\n') || value.is_object() || value.is_array() => {
            format!("{key}:{}", indented(format!("\n{text}")))
        }
        text => format!("{key}: {text}"),
    };
    let item = |item| format!("- {}", indented(write(item, levels.saturating_sub(1))));
    match value {
        Value::Object(fields) => fields.iter().map(entry).collect::<Vec<_>>().join("\n"),
        Value::Array(items) => items.iter().map(item).collect::<Vec<_>>().join("\n"),
        Value::String(text) => text.trim_end().to_owned(),
        scalar => scalar.to_string(),
    }
}
