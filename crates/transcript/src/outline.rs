//! JSON as a person reads it.

use serde_json::Value;

use crate::limits::MAX_VALUES;
use crate::tree_size::json_fits_a_tree;

/// Deeper levels are not indented any further, since each line would grow with its depth.
const MAX_INDENTED_DEPTH: usize = 8;

/// JSON as indented `key: value` lines, with their strings unescaped.
pub fn outline(input: &str) -> String {
    let fits = input.len() <= MAX_VALUES || json_fits_a_tree(input);
    match fits.then(|| serde_json::from_str(input)) {
        Some(Ok(value)) => write(&value, 0),
        _ => input.replace("\\n", "\n"),
    }
}

fn write(value: &Value, depth: usize) -> String {
    let indented = |text: String| if depth < MAX_INDENTED_DEPTH { text.replace('\n', "\n  ") } else { text };
    let entry = |(key, value): (&String, &Value)| match write(value, depth + 1) {
        text if text.contains('\n') || value.is_object() || value.is_array() => {
            format!("{key}:{}", indented(format!("\n{text}")))
        }
        text => format!("{key}: {text}"),
    };
    let item = |item| format!("- {}", indented(write(item, depth + 1)));
    match value {
        Value::Object(fields) => fields.iter().map(entry).collect::<Vec<_>>().join("\n"),
        Value::Array(items) => items.iter().map(item).collect::<Vec<_>>().join("\n"),
        Value::String(text) => text.trim_end().to_owned(),
        scalar => scalar.to_string(),
    }
}
