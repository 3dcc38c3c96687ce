//! Takes an earlier brief apart again, so that it is merged and never nested.

use transcript::{BRIEF_OPENING, Todo, TodoState, simple_commands};

use crate::deed::{Deed, Plan};
use crate::page::Voice;
use crate::prompts::Prompt;
use crate::run::Run;
use crate::sections::{
    COMMITTED, EARLIER_PROMPTS, EDITED, FAILED, LATEST_PROMPT, NAMES, PASSED, PLAN, PLAN_FILE, READ, TODOS, WORDS, WORK,
};
use crate::text::{clean, line};

// How the lines begin that name the sessions before this one, the other checkout, and where a prompt is whole.
pub(crate) const FOLLOWS: &str = "It follows: ";
pub(crate) const MOVED: &str = "The work has moved to $WORK, which is ";
pub(crate) const WHOLE: &str = "(whole: ";
/// Twice what we write, for a paste that has grown.
const LONGEST: usize = 2 * crate::MAX_BYTES;

#[derive(Default)]
pub(crate) struct EarlierBrief {
    /// Its own first.
    pub(crate) sessions: Vec<String>,
    pub(crate) prompts: Vec<Prompt>,
    pub(crate) deeds: Vec<Deed>,
    pub(crate) words: Vec<String>,
    /// Each line of names, and its file.
    pub(crate) names: Vec<(Option<String>, String)>,
}

/// The lines between two blank ones.
#[derive(Default)]
struct Paragraph<'t> {
    heading: &'t str,
    label: String,
    lines: Vec<(char, String)>,
    whole: Option<String>,
}

impl Paragraph<'_> {
    fn items(&self, voice: Voice) -> impl DoubleEndedIterator<Item = &str> {
        self.lines.iter().filter(move |(mark, _)| *mark == voice.mark()).map(|(_, text)| text.as_str())
    }

    fn spell_out(&mut self, other_checkout: &str) {
        let listed = self.lines.iter_mut().filter(|(mark, _)| *mark == Voice::List.mark()).map(|(_, text)| text);
        listed.chain([&mut self.label]).for_each(|text| *text = text.replace(WORK, other_checkout));
    }

    fn quote(&self, voice: Voice) -> String {
        clean(&self.items(voice).collect::<Vec<_>>().join("\n"))
    }
}

/// A paste may be indented, or have its long lines broken.
fn paragraphs(brief: &str) -> Vec<Paragraph<'_>> {
    let (mut done, mut current) = (Vec::new(), Paragraph::default());
    let marks = [Voice::User, Voice::Agent, Voice::Tool, Voice::List].map(Voice::mark);
    for line in brief.lines().flat_map(|line| line.split('\r')).map(str::trim) {
        let heading = line.strip_prefix("## ").or(line.strip_prefix("# "));
        let marked = marks.iter().find_map(|&mark| Some((mark, line.strip_prefix(mark)?.strip_prefix(' ')?)));
        if line.is_empty() || heading.is_some() {
            let heading = heading.unwrap_or(current.heading);
            done.push(std::mem::replace(&mut current, Paragraph { heading, ..Paragraph::default() }));
        } else if let Some((mark, text)) = marked {
            current.lines.push((mark, text.to_owned()));
        } else if line.starts_with(WHOLE) {
            current.whole = Some(line.to_owned());
        } else if !(line.starts_with('(') && line.ends_with(" more)")) {
            let broken = current.lines.last_mut().map_or(&mut current.label, |(_, text)| text);
            broken.extend([if broken.is_empty() { "" } else { " " }, line]);
        }
    }
    done.push(current);
    done
}

impl EarlierBrief {
    pub(crate) fn read(brief: &str) -> Self {
        let brief = &brief[..brief.floor_char_boundary(LONGEST)];
        let mut earlier = Self::default();
        for text in brief.lines().map(str::trim) {
            let own = text.strip_prefix(BRIEF_OPENING).and_then(|rest| Some(rest.split_once(" session ")?.1));
            let ids = own.or_else(|| text.strip_prefix(FOLLOWS)).into_iter().flat_map(|ids| ids.split(", "));
            earlier.sessions.extend(ids.map(|id| line(id, 80)));
        }
        let moved = brief.lines().find_map(|text| text.trim().strip_prefix(MOVED));
        // Backwards, since the edits are listed before the commit that took some of them.
        let mut files = Vec::new();
        for mut paragraph in paragraphs(brief).into_iter().filter(|paragraph| !paragraph.lines.is_empty()) {
            if let Some(folder) = moved {
                paragraph.spell_out(folder);
            }
            if paragraph.heading == EDITED {
                let edits = paragraph.items(Voice::List).rev().map(|path| Deed::Edited(path.to_owned()));
                let paths = paragraph.items(Voice::List).map(str::to_owned).collect();
                let commit = [Deed::Staged { paths, with_new: true }, Deed::Committed(String::new())];
                files.splice(..0, edits.chain(commit.into_iter().filter(|_| paragraph.label == COMMITTED)));
            } else {
                earlier.read_paragraph(&paragraph);
            }
        }
        earlier.deeds.splice(..0, moved.map(|folder| Deed::MovedTo(line(folder, 260))).into_iter().chain(files));
        earlier
    }

    fn read_paragraph(&mut self, paragraph: &Paragraph<'_>) {
        let items = paragraph.items(Voice::List);
        match paragraph.heading {
            EARLIER_PROMPTS | LATEST_PROMPT => {
                let whole = paragraph.whole.as_ref().map(|whole| line(whole, 160));
                self.prompts.push(Prompt { text: paragraph.quote(Voice::User), whole });
            }
            PLAN => {
                let file = items.filter_map(|item| item.strip_prefix(PLAN_FILE)).map(str::to_owned).next();
                self.deeds.push(Deed::Planned(Plan { file, text: paragraph.quote(Voice::Agent) }));
            }
            TODOS => {
                let todos = items.map(|text| Todo { text: text.to_owned(), state: TodoState::Open });
                self.deeds.push(Deed::ListedTodos(todos.collect()));
            }
            FAILED => {
                let command = paragraph.label.trim_start_matches("$ ");
                self.deeds.push(Deed::Failed(run(command), paragraph.quote(Voice::Tool)));
            }
            // Before the failures, which they did not clear.
            PASSED => drop(self.deeds.splice(..0, items.rev().map(|command| Deed::Passed(run(command))))),
            READ => self.deeds.extend(items.rev().map(|path| Deed::Read(path.to_owned()))),
            WORDS => self.words.push(paragraph.quote(Voice::Agent)),
            NAMES => {
                self.names.extend(items.filter_map(|item| item.rsplit_once(": ")).map(|(file, names)| {
                    (file.contains(['.', '/']).then(|| file.to_owned()), format!("{file} {names}"))
                }))
            }
            _ => {}
        }
    }
}

/// From a command with its turn in brackets after it.
fn run(line: &str) -> Run {
    let script = line.rsplit_once(" (").map_or(line, |(script, _)| script);
    Run::new(script, &simple_commands(script))
}
