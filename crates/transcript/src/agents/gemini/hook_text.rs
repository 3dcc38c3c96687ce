//! What a hook has added to a prompt or to a tool's result.

use crate::brief::{self, begins_with_brief};
use crate::dialect::Out;
use crate::{Kind, Source};

pub(super) const OPENING: &str = "<hook_context>";
const CLOSING: &str = "</hook_context>";

/// A tool's own output, and what a hook has put after it. The client escapes every tag in a hook's text.
pub(super) fn split_off(output: &str) -> Option<(&str, &str)> {
    let start = output.strip_suffix(CLOSING)?.rfind(OPENING)?;
    Some((output[..start].trim_end(), &output[start..]))
}

/// A file can end like this too, so it counts as a brief only while one is awaited.
pub(super) fn read(block: &str, awaits_brief: &mut bool, out: &mut Out<'_, '_>) {
    let text = block.trim().trim_start_matches(OPENING).trim_end_matches(CLOSING);
    let text = text.replace("&lt;", "<").replace("&gt;", ">");
    // The texts of several hooks are joined.
    let own = text.find(brief::BRIEF_OPENING).filter(|&at| *awaits_brief && begins_with_brief(&text[at..]));
    let (ours, others) = match own.and_then(|at| Some((at, brief::leading_brief(&text[at..])?))) {
        Some((at, (ours, after))) => (Some(ours), [&text[..at], after].concat()),
        None => (None, text.clone()),
    };
    if !others.trim().is_empty() {
        out.push(Kind::injection(Source::Reminder, "hook", others.into()));
    }
    if let Some(ours) = ours {
        *awaits_brief = false;
        out.push(Kind::Injection(brief::injection(ours)));
    }
}
