//! The rows under the user's role.

use serde::{Deserialize, Serialize};

use super::record::{Part, Row, parts};
use crate::dialect::Out;
use crate::{Activity, Kind, Source, Text, hash};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Prompts {
    /// Of the compaction that 1.x was last asked for.
    pub(super) is_automatic: Option<bool>,
    last: u64,
    /// After a request that was too long, 1.x repeats the last prompt without a mark.
    may_repeat: bool,
}

impl Prompts {
    pub(super) fn read<'a>(&mut self, row: &Row<'a>, out: &mut Out<'a, '_>) {
        let (parts, files) = (parts(row.parts), parts(row.message.files));
        if let Some(request) = parts.iter().find(|part| part.kind.word() == "compaction") {
            (self.is_automatic, self.may_repeat) = (Some(request.auto.is_true()), request.overflow.is_true());
            return out.note_activity(Activity::Working);
        }
        let is_image = |part: &&Part<'_>| part.mime.word().starts_with("image/");
        let images = parts.iter().chain(&files).filter(is_image).count() as u32;
        let texts = parts.iter().filter(|part| part.text.or(part.prompt).is_string() && !part.ignored.is_true());
        let (added, typed): (Vec<&Part<'_>>, Vec<_>) = texts.partition(|part| part.synthetic.is_true());
        let typed = typed.into_iter().map(|part| part.text.or(part.prompt)).chain([row.message.text]);
        let (typed, attached): (Vec<_>, Vec<_>) =
            typed.filter(|text| text.is_present()).map(|text| split_off_files(text.text())).unzip();
        let typed: Vec<_> = typed.into_iter().map(unquoted).collect();

        let digest = hash(&*Text::lines(typed.clone()).decode());
        if std::mem::take(&mut self.may_repeat) && digest == self.last {
            out.push(Kind::injection(Source::Reminder, "repeated prompt", Text::lines(typed)));
        } else if !typed.is_empty() || images > 0 {
            self.last = digest;
            out.user_message(typed, images);
        }
        attached
            .into_iter()
            .flatten()
            .for_each(|files| out.push(Kind::injection(Source::Reminder, "attached file", files)));
        added.into_iter().for_each(|part| out.added_by_hook(Source::Reminder, "reminder", part.text.text()));
    }
}

/// In 2.x, `opencode run --file` pastes the files after the prompt.
fn split_off_files(text: Text<'_>) -> (Text<'_>, Option<Text<'_>>) {
    let whole = text.decode();
    match whole.find("\n<file name=\"").filter(|_| whole.trim_end().ends_with("</file>")) {
        Some(at) => (whole[..at].trim_end().to_owned().into(), Some(whole[at + 1..].to_owned().into())),
        None => (text.clone(), None),
    }
}

/// `opencode run` puts quotes around a prompt that has a space.
fn unquoted(text: Text<'_>) -> Text<'_> {
    if !text.head(8).starts_with('"') {
        return text;
    }
    let whole = text.decode();
    let inside = whole[1..].strip_suffix('"').filter(|inside| inside.contains(' '));
    let inside = inside.filter(|inside| inside.matches('"').count() == inside.matches("\\\"").count());
    inside.map_or_else(|| text.clone(), |inside| inside.replace("\\\"", "\"").into())
}
