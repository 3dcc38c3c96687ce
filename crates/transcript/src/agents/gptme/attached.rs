//! gptme appends the files and web pages that a prompt names to that prompt, each in a fence.

use crate::dialect::Out;
use crate::{Kind, Source, Text, brief};

const FENCE: &str = "````";

pub(super) fn read_prompt<'a>(text: Text<'a>, out: &mut Out<'a, '_>) {
    let whole = text.decode();
    let Some(start) = first_attachment(&whole) else { return out.user_message(vec![text.clone()], 0) };
    let (typed, attached) = whole.split_at(start);
    let (name, content) = attached.trim_start()[FENCE.len()..].split_once('\n').unwrap_or_default();
    let (typed, attachment) = match brief::leading_brief(content) {
        // A brief's path, given as an argument of its own, is no request.
        Some((brief, after)) if after.trim() == FENCE => {
            (typed.strip_suffix(&format!("\n\n{name}")).unwrap_or(typed), Kind::Injection(brief::injection(brief)))
        }
        _ => (typed, Kind::injection(Source::Reminder, "attached file", attached.to_owned().into())),
    };
    out.user_message(vec![typed.to_owned().into()], 0);
    out.push(attachment);
}

/// The fence is named after what it holds, which the words before it have mentioned.
fn first_attachment(text: &str) -> Option<usize> {
    const MAX_FENCES: usize = 16;
    let opening = format!("\n\n{FENCE}");
    let mut fences = text.trim_end().strip_suffix(FENCE)?.match_indices(&opening).map(|(at, _)| at).take(MAX_FENCES);
    fences.find(|&at| {
        let name = text[at + opening.len()..].lines().next().unwrap_or_default();
        text[..at].contains(&if name.contains(['.', '/']) { name.to_owned() } else { format!("@{name}") })
            && !name.is_empty()
    })
}
