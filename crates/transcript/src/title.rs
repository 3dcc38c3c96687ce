//! What a session is called.

use serde::{Deserialize, Serialize};

use crate::typed::{Tag, begins_with_wrapper};
use crate::{Text, one_line};

const WIDTH: usize = 100;
/// Reaches past a pasted block to the words after it.
const LOOK_AT_BYTES: usize = 16 << 10;
/// A prompt of nothing but these says nothing of the work.
const SMALL_TALK: [&str; 20] = [
    "ahead", "carry", "claude", "codex", "continue", "go", "hello", "hey", "hi", "ok", "okay", "on", "ping", "please",
    "proceed", "resume", "thanks", "there", "y", "yes",
];

/// The candidates, best first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Title {
    users_name: Option<String>,
    stored_name: Option<String>,
    agents_name: Option<String>,
    request: Option<String>,
    plan: Option<String>,
    small_talk: Option<String>,
}

impl Title {
    pub(crate) fn best(&self) -> Option<&str> {
        [&self.users_name, &self.stored_name, &self.agents_name, &self.request, &self.plan, &self.small_talk]
            .into_iter()
            .find_map(Option::as_deref)
    }

    pub(crate) fn set_users_name(&mut self, name: &str) {
        self.users_name = line(name);
    }

    /// The name that the agent keeps outside the log.
    pub(crate) fn set_stored_name(&mut self, name: Option<&str>) {
        self.stored_name = name.and_then(of_name);
    }

    pub(crate) fn set_agents_name(&mut self, name: &str) {
        self.agents_name = of_name(name);
    }

    pub(crate) fn note_prompt(&mut self, text: &Text<'_>) {
        if self.request.is_none()
            && let Some(title) = of_request(&text.head(LOOK_AT_BYTES))
        {
            let slot = if is_small_talk(&title) || begins_with_wrapper(&title) {
                &mut self.small_talk
            } else {
                &mut self.request
            };
            slot.get_or_insert(title);
        }
    }

    /// Something that the user typed and that is no request. It is better than no title.
    pub(crate) fn note_remark(&mut self, text: &Text<'_>) {
        self.small_talk = self.small_talk.take().or_else(|| line(&text.decode()));
    }

    pub(crate) fn note_plan(&mut self, plan: &Text<'_>) {
        self.plan = self.plan.take().or_else(|| of_request(&plan.head(LOOK_AT_BYTES)));
    }
}

fn line(text: &str) -> Option<String> {
    Some(one_line(text, WIDTH)).filter(|line| !line.is_empty())
}

/// Agents often name a session by the start of its first message, wrapper and all.
fn of_name(name: &str) -> Option<String> {
    line(name).filter(|name| !begins_with_wrapper(name))
}

fn of_request(text: &str) -> Option<String> {
    let text = own_words(text);
    let Some(heading) =
        text.strip_prefix('#').map(|rest| rest.trim_start_matches('#')).filter(|rest| rest.starts_with(' '))
    else {
        return line(text);
    };
    let (heading, body) = heading.split_once('\n').unwrap_or((heading, ""));
    let heading = heading.trim();
    let subject = ["Plan:", "Implementation Plan:"].iter().find_map(|label| heading.strip_prefix(label));
    // A heading such as "Task" only announces what follows.
    let says_enough = heading.contains(' ') && heading != "Implementation Plan" && !heading.ends_with(':');
    subject
        .and_then(line)
        .or_else(|| line(heading).filter(|_| says_enough))
        .or_else(|| line(body.trim_start_matches(['#', ' ', '\r', '\n'])))
        .or_else(|| line(heading))
}

/// From the first words after any pasted blocks and images, or else from inside the last block.
fn own_words(text: &str) -> &str {
    let mut text = text.trim();
    loop {
        let after_image = || Some(text.strip_prefix("[Image")?.split_once(']')?.1);
        let after_block = || {
            let (tag, inside) = Tag::leading(text)?;
            let Some((content, after)) = tag.close(inside) else {
                // Where a block does not end, the last paragraph is the likeliest to be the request.
                return inside.starts_with(['\r', '\n']).then(|| inside.rsplit("\n\n").next())?;
            };
            Some(if after.trim().is_empty() { content } else { after })
        };
        match after_image().or_else(after_block) {
            Some(rest) => text = rest.trim(),
            None => return text,
        }
    }
}

pub fn is_small_talk(title: &str) -> bool {
    let mut words = title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.all(|word| SMALL_TALK.iter().any(|small| small.eq_ignore_ascii_case(word)))
}
