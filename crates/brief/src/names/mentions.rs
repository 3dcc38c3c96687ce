//! The latest texts, for the names in them.
//!
//! Most of a long log has left this window by the time that anyone asks, so a text is searched only when it is needed.

use std::cell::OnceCell;

use secrets::{InDoubt, MASK};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use transcript::{Branch, Text, TextCopy, without_escapes};

use super::scan::{code_lines, names};
use crate::journal::{Journal, Moment, Note};
use crate::mask::repeatable;

/// Each about what a context of 200,000 tokens holds.
const OUTPUT_WINDOW: usize = 600 << 10;
const OWN_WINDOW: usize = 400 << 10;
/// What a short text counts as, which bounds their number.
const SMALLEST: usize = 200;
const MAX_LINES: usize = 200;

/// Where a name came up.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Occasion {
    Prompt,
    Reply,
    Call,
    /// In what a call has put into a file.
    Written,
    /// In what a call has taken out of one.
    Replaced,
    /// In a summary or an earlier brief.
    Summary,
    FileContent,
    Report,
    Output,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Found {
    /// With a space between them.
    pub(super) names: String,
    /// How often each stands in the text.
    pub(super) counts: Vec<u8>,
    /// Of a file's text, the lines that are worth quoting.
    pub(super) code: String,
    pub(super) secrets: Vec<String>,
}

/// A text, of which only what was found in it is stored.
#[derive(Default)]
struct Searched {
    text: TextCopy,
    is_from_file: bool,
    found: OnceCell<Found>,
}

impl Searched {
    fn found(&self) -> &Found {
        self.found.get_or_init(|| {
            let text = without_escapes(self.text.decode());
            let secrets = secrets::find(&text, InDoubt::Keep);
            let masked = secrets::mask_at(&text, &secrets);
            let mut all: Vec<&str> = names(&masked).collect();
            all.sort_unstable();
            let same = all.chunk_by(PartialEq::eq).map(|same| (same[0], u8::try_from(same.len()).unwrap_or(u8::MAX)));
            let (names, counts): (Vec<_>, _) = same.unzip();
            let code = code_lines(if self.is_from_file { &masked } else { "" }).filter(|line| !line.contains(MASK));

            let code = code.take(MAX_LINES).collect::<Vec<_>>().join("\n");
            Found { names: names.join(" "), counts, code, secrets: repeatable(&text, &secrets) }
        })
    }
}

impl Serialize for Searched {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.found().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Searched {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { found: Found::deserialize(deserializer)?.into(), ..Self::default() })
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Mention {
    pub(super) occasion: Occasion,
    pub(super) file: Option<String>,
    bytes: usize,
    text: Searched,
}

impl Mention {
    pub(super) fn found(&self) -> &Found {
        self.text.found()
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Window {
    journal: Journal<Mention>,
    bytes: usize,
}

/// Output has a window of its own, so that a few large ones do not push out what the agent wrote.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Mentions {
    own: Window,
    output: Window,
}

impl Mentions {
    /// Of a longer text, only this much is searched.
    pub(crate) const LONGEST_TEXT: usize = 64 << 10;

    pub(crate) fn add(&mut self, at: Moment, occasion: Occasion, file: Option<String>, text: &Text<'_>) {
        let text = text.copy(Self::LONGEST_TEXT);
        let (window, max_bytes) = match occasion {
            Occasion::FileContent | Occasion::Output => (&mut self.output, OUTPUT_WINDOW),
            _ => (&mut self.own, OWN_WINDOW),
        };
        let bytes = text.bytes().max(SMALLEST);
        window.bytes += bytes;
        let is_from_file =
            file.is_some() && matches!(occasion, Occasion::Written | Occasion::Replaced | Occasion::FileContent);
        let text = Searched { text, is_from_file, found: OnceCell::new() };
        window.journal.add(at, Mention { occasion, file, bytes, text });
        while window.bytes > max_bytes
            && let Some(oldest) = window.journal.0.pop_front()
        {
            window.bytes -= oldest.what.bytes;
        }
    }

    /// Those of abandoned branches too: a secret stays one.
    pub(crate) fn secrets(&self) -> impl Iterator<Item = &[String]> {
        let notes = self.own.journal.0.iter().rev().chain(self.output.journal.0.iter().rev());
        notes.map(|note| &note.what.found().secrets[..])
    }

    pub(super) fn on<'m>(&'m self, branch: &Branch) -> impl Iterator<Item = &'m Note<Mention>> {
        self.own.journal.on(branch).chain(self.output.journal.on(branch))
    }
}
