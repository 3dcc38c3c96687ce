//! The costliest habits.

use analysis::culprits::Culprit;
use hygiene::{counted, short};
use logs::short_id;
use query::Insight;

use super::style::{self, ACCENT, DIM, GOOD, Paint, STRONG};
use super::table::{self, Cell, Column};
use super::{how_to_read, paragraph, words};

pub(crate) fn draw(insights: &[Insight]) -> String {
    let note = "Text counts once for every turn that sent it again. The same tokens can count for two habits.";
    let first_case = insights.iter().flat_map(|insight| &insight.evidence).next();
    insights.iter().zip(1..).map(entry).collect::<String>()
        + &paragraph("", &note.paint(DIM))
        + &first_case.map(|case| how_to_read("", &case.session, case.address)).unwrap_or_default()
}

fn entry((insight, rank): (&Insight, u32)) -> String {
    let cost =
        if insight.cost_usd > 0.0 { format!(", about {}", words::dollars(insight.cost_usd)) } else { String::new() };
    let figure = format!(
        "{} tokens{cost}: {} in {}",
        short(insight.tokens),
        counted(insight.occurrences, "time"),
        counted(insight.sessions, "session")
    );
    let rows = insight.evidence.iter().map(|case| {
        [
            Cell::dim(short(case.tokens)),
            Cell::new(short_id(&case.session), ACCENT),
            Cell::dim(format!("turn {}", case.address)),
            Cell::plain(&case.detail),
        ]
    });
    format!("{rank}. {}\n{}", insight.title.paint(STRONG), paragraph("   ", &figure))
        + &insight.culprits.chunk_by(|a, b| a.kind == b.kind).map(culprits).collect::<String>()
        + &table::draw(5, [Column::right(""), Column::left(""), Column::left(""), Column::text("", 90)], rows)
        + &paragraph(&"   Fix: ".paint(GOOD), &insight.fix)
        + "\n"
}

fn culprits(of_one_kind: &[Culprit]) -> String {
    let name = |culprit: &Culprit| format!("{} ({})", style::safe(&culprit.name), short(culprit.tokens));
    let lead = format!("   {}: ", of_one_kind[0].kind.title());
    paragraph(&lead.paint(DIM), &of_one_kind.iter().map(name).collect::<Vec<_>>().join(", "))
}
