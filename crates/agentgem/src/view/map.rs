//! The phases of a session.

use analysis::phases::{Activity, Landmark, Phase};
use hygiene::short;
use query::SessionMap;

use super::style::{self, ACCENT, GOOD, PLAIN, Paint, STRONG, WARN};
use super::table::{self, Cell, Column};

pub(crate) fn draw(SessionMap { session, phases, landmarks }: &SessionMap) -> String {
    let columns = [Column::right("TURNS"), Column::right("TOKENS"), Column::left("PHASE"), Column::text("CALLS", 120)];
    let table = table::draw(2, columns, phases.iter().map(row));
    let mut rows = table.split_inclusive('\n');
    let mut text = super::report::masthead(session) + "\n" + rows.next().unwrap_or_default();
    let mut landmarks = landmarks.iter().peekable();
    for (phase, row) in phases.iter().zip(rows) {
        text.extend(std::iter::from_fn(|| landmarks.next_if(|next| next.next_turn <= phase.from)).map(landmark));
        text += row;
    }
    text + &landmarks.map(landmark).collect::<String>()
}

fn landmark(landmark: &Landmark) -> String {
    let Some(prompt) = &landmark.prompt else { return format!("{}\n", "↺ context compacted".paint(WARN)) };
    format!("{} {}\n", "❯".paint(ACCENT), style::fit(&style::safe(prompt), super::width() - 2).paint(STRONG))
}

fn row(phase: &Phase) -> [Cell; 4] {
    let colour = match phase.activity {
        Activity::Exploring => PLAIN,
        Activity::Editing => WARN,
        Activity::Verifying => GOOD,
        Activity::Delegating => ACCENT,
    };
    let skills = phase.skills.iter().map(|skill| format!("skill {skill}"));
    let tools = phase
        .tools
        .iter()
        .map(|tool| if tool.calls == 1 { tool.name.clone() } else { format!("{} ×{}", tool.name, tool.calls) });
    let turns = if phase.from == phase.to { phase.from.to_string() } else { format!("{}–{}", phase.from, phase.to) };
    [
        Cell::dim(turns),
        Cell::dim(short(phase.tokens)),
        Cell::new(phase.activity, colour),
        Cell::plain(skills.chain(tools).collect::<Vec<_>>().join(", ")),
    ]
}
