//! Reads the agents' own files within limits, and remembers those that it had to pass over.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use serde_json::Value;
use store::files::{open_regular, read_at_most};
use transcript::{Syntax, decode, fits_a_tree};

use crate::toml_size::{MAX_TOML_BYTES, toml_fits_a_tree};

const MAX_BYTES: u64 = 4 << 20;
const MAX_REMEMBERED: usize = 100;

/// With the cause for each. Files are read for many ends, all of which go on without them; only `status` tells.
static PASSED_OVER: Mutex<BTreeMap<PathBuf, String>> = Mutex::new(BTreeMap::new());

/// The files that this process could not use in full when it last read them, each with the cause.
pub fn passed_over() -> Vec<(PathBuf, String)> {
    let mut files = PASSED_OVER.lock();
    files.retain(|path, _| path.exists());
    files.clone().into_iter().collect()
}

/// The start of a file, as far as it is within the limit. Empty if it is missing.
pub fn text(path: &Path) -> String {
    text_of(path, open_regular(path))
}

/// The same for a file that the caller has opened.
pub fn text_of(path: &Path, file: io::Result<impl Read>) -> String {
    let mut bytes = Vec::new();
    let read = file.and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
    let is_whole = bytes.len() as u64 <= MAX_BYTES;
    let cut_off = || io::Error::other(format!("only its first {} MiB are read", MAX_BYTES >> 20));
    note(path, read.and_then(|_| is_whole.then_some(()).ok_or_else(cut_off)));
    decode(&bytes).into()
}

/// `Null` for a file that is missing, broken or past a limit.
pub(crate) fn settings(path: &Path, syntax: Syntax) -> Value {
    let bytes = read_at_most(path, if syntax == Syntax::Toml { MAX_TOML_BYTES } else { MAX_BYTES });
    // A parser's own message would quote the file, which may hold keys.
    let refusal = || io::Error::other("it is malformed, nested too deeply or has too many values");
    note(path, bytes.and_then(|bytes| parse(&decode(&bytes), syntax).ok_or_else(refusal))).unwrap_or_default()
}

fn parse(text: &str, syntax: Syntax) -> Option<Value> {
    match syntax {
        _ if text.trim().is_empty() => Some(Value::Null),
        Syntax::Json if fits_a_tree(&mut serde_json::Deserializer::from_str(text)) => serde_json::from_str(text).ok(),
        Syntax::Json5 if fits_a_tree(&mut json5::Deserializer::from_str(text)) => json5::from_str(text).ok(),
        Syntax::Toml if toml_fits_a_tree(text) => toml::from_str(text).ok(),
        _ => None,
    }
}

fn note<T>(path: &Path, outcome: io::Result<T>) -> Option<T> {
    let mut files = PASSED_OVER.lock();
    match &outcome {
        // A log may name any folder, so most of the files that are looked for do not exist.
        Err(error) if error.kind() != io::ErrorKind::NotFound && files.len() < MAX_REMEMBERED && path.exists() => {
            files.insert(path.to_owned(), error.to_string());
        }
        Err(_) => {}
        Ok(_) => drop(files.remove(path)),
    }
    outcome.ok()
}
