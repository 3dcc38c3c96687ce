//! One session in full.

use hygiene::{Finding, Timeline, counted, short};
use logs::Session;
use query::Report;

use super::gauge::Bars;
use super::style::{self, ACCENT, DIM, Paint, STRONG, WARN};
use super::table::{self, Cell, Column};
use super::{chart, gauge, heading, how_to_read, paragraph, sessions, words};

const EPISODES_SHOWN: usize = 8;
const JUMPS_SHOWN: usize = 5;

pub(crate) fn draw(Report { session, timeline, skipped_lines, .. }: &Report) -> String {
    let mut text = masthead(session) + "\n";
    if session.turns == 0 {
        text += "The model has not replied yet, so there is nothing to score.\n";
    } else {
        text += &(standing(session, Bars::Drawn)
            + "\n"
            + &chart::draw(timeline)
            + &factors(session)
            + &episodes(timeline)
            + &jumps(session, timeline));
    }
    if *skipped_lines > 0 {
        text += &format!(
            "\n{}\n",
            format!("Skipped {} that could not be read.", counted(*skipped_lines, "line")).paint(WARN)
        );
    }
    text
}

/// Which session a view is about.
pub(crate) fn masthead(session: &Session) -> String {
    let title = style::fit(&style::safe(session.title.as_deref().unwrap_or("Untitled session")), super::width());
    let parts = [
        Some(sessions::place(session)),
        Some(format!("{} {}", session.agent.profile().title, session.short_id())),
        session.archived.then(|| "archived".to_owned()),
        session.model.clone(),
        Some(counted(session.turns, "turn")),
        Some(words::ago(session.last_active)),
    ];
    let parts: Vec<String> = parts.into_iter().flatten().map(|part| style::safe(&part)).collect();
    format!("{}\n{}\n", title.paint(STRONG), paragraph("", &parts.join(" · ")).trim_end().paint(DIM))
}

fn standing(session: &Session, bars: Bars) -> String {
    let Session { context, now, worst, .. } = session;
    let size = match context.tokens {
        Some(_) => [format!("{} of {}", words::tokens(context), short(context.limit))]
            .into_iter()
            .chain(context.distance_to_limit())
            .collect(),
        None => vec!["just compacted".to_owned()],
    };
    let label = |name: &str| format!("{name:<7}").paint(DIM);
    let score =
        |verdict, score: u32| format!("{} {score:>3}", format!("{verdict:<7}").paint(style::of_verdict(verdict)));
    let mut text = format!(
        "{}{}  {}  {}\n",
        label("Now"),
        score(now.verdict, now.score),
        gauge::fill(session, bars.width(16)),
        size.join(", ")
    );
    if worst.score < now.score {
        text += &format!("{}{}  at turn {}\n", label("Worst"), score(worst.verdict, worst.score), worst.turn);
    }
    text + &paragraph(&label("Limit"), &format!("{}: {}", short(context.limit), style::safe(&context.limit_source)))
}

fn factors(Session { now, worst, advice, .. }: &Session) -> String {
    let list = |findings: &[Finding], advises: bool| -> String {
        let entry = |finding: &Finding| {
            let lead = format!(
                "  {} {:<16}  ",
                format!("{:>3}", format!("-{}", finding.weight)).paint(DIM),
                finding.id.to_string()
            );
            let indent = " ".repeat(style::visible_width(&lead));
            let advice = advises.then(|| paragraph(&indent, &finding.advice.paint(DIM)));
            let place = format!("→ turn {}", finding.address).paint(DIM);
            paragraph(&lead, &format!("{} {place}", style::safe(&finding.detail))) + &advice.unwrap_or_default()
        };
        findings.iter().map(entry).collect()
    };
    let mut text = String::new();
    if !now.factors.is_empty() {
        text += &(heading("Factors now") + &list(&now.factors, true));
    }
    if worst.score < now.score {
        text += &(heading(&format!("Factors at turn {}", worst.turn)) + &list(&worst.factors, false));
    }
    if let Some(advice) = advice {
        text += &(heading("Advice") + &paragraph("  ", &style::safe(advice)));
    }
    text
}

fn episodes(timeline: &Timeline) -> String {
    let Timeline { episodes, cut, .. } = timeline;
    if episodes.iter().all(|episode| episode.area.is_none()) {
        return String::new();
    }
    // The one at the cut stays, however early it is.
    let first_of_latest = episodes.len().saturating_sub(EPISODES_SHOWN);
    let (earlier, latest) = episodes.split_at(first_of_latest);
    let at_cut = earlier.iter().find(|episode| cut.is_some_and(|cut| cut.turn == episode.from));
    let rows = at_cut.into_iter().chain(latest).map(|episode| {
        let here = cut.filter(|cut| cut.turn == episode.from);
        let place = if episode.at_prompt { "here" } else { "here, between prompts," };
        let note = here.map(|cut| format!("✂ starting afresh {place} saves {} tokens", short(cut.saved_tokens)));
        [
            Cell::dim(format!("turns {}–{}", episode.from, episode.to)),
            Cell::plain(episode.area.as_deref().unwrap_or("no area")),
            Cell::new(note.unwrap_or_default(), ACCENT),
        ]
    });
    let title = match episodes.len() {
        ..=EPISODES_SHOWN => "Episodes".to_owned(),
        all => {
            let also = if at_cut.is_some() { ", after the one at the cut" } else { "" };
            format!("Episodes (the last {EPISODES_SHOWN} of {all}{also})")
        }
    };
    heading(&title) + &table::draw(2, [Column::left(""), Column::text("", 40), Column::left("")], rows)
}

fn jumps(session: &Session, timeline: &Timeline) -> String {
    let Some(largest) = timeline.jumps.first() else { return String::new() };
    let rows = timeline.jumps.iter().take(JUMPS_SHOWN).map(|jump| {
        [
            Cell::dim(format!("turn {}", jump.address)),
            Cell::plain(format!("+{}", short(jump.tokens))),
            Cell::dim(jump.cause),
            Cell::plain(&jump.label),
        ]
    });
    heading("Largest jumps")
        + &table::draw(2, [Column::left(""), Column::right(""), Column::left(""), Column::text("", 100)], rows)
        + &how_to_read("  ", &session.id, largest.address)
}

/// The report without its pictures, for a model to read.
pub(crate) fn for_model(Report { session, timeline, .. }: &Report) -> String {
    [masthead(session), standing(session, Bars::Omitted), factors(session), jumps(session, timeline)].concat()
}
