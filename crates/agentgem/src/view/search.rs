//! Search hits.

use logs::{project_name, short_id};
use query::Hit;

use super::style::{self, ACCENT, DIM, Paint, STRONG, WARN};
use super::{how_to_find, paragraph, words};

/// Unless they are protected, a shell takes the quotes and the star for itself.
pub(crate) const SYNTAX: &str = r#"Quotes make a phrase, and * a prefix: '"exact phrase"', 'authenticat*'."#;

pub(crate) fn draw(hits: &[Hit], words: &str) -> String {
    let next = hits.first().map(|best| how_to_find(&best.session, best.address, words));
    hits.iter().map(entry).collect::<String>() + &paragraph("", &SYNTAX.paint(DIM)) + &next.unwrap_or_default()
}

fn entry(hit: &Hit) -> String {
    let characters: Vec<char> = hit.snippet.chars().collect();
    let piece = |start: usize, end: usize| {
        style::safe(&characters.get(start..end).unwrap_or_default().iter().collect::<String>())
    };
    let (mut snippet, mut done) = (String::new(), 0);
    for &[start, end] in &hit.highlights {
        snippet += &(piece(done, start) + &piece(start, end).paint(WARN.bold()));
        done = end;
    }
    let about = style::safe(&format!(
        "{} · {} · {} · {}",
        hit.kind,
        project_name(hit.project.as_deref()),
        hit.agent,
        words::ago(hit.at)
    ));
    let place = format!("{} turn {}", style::safe(short_id(&hit.session)).paint(ACCENT), hit.address);
    let title = style::fit(&style::safe(hit.title.as_deref().unwrap_or("Untitled session")), super::width());
    let snippet = paragraph("  ", &(snippet + &piece(done, characters.len())));
    format!("{}\n{place}  {}\n{snippet}\n", title.paint(STRONG), about.paint(DIM))
}
