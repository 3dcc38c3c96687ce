//! A replay for a terminal: the curve with and without the guard, and what it saved, lost and cost.

use guard::aging::{Mode, ReplayPoint};
use hygiene::{counted, short};
use query::{AgentReplays, AllReplays, ReplayFigures, ReplayRow, SessionReplay};

use super::axes::{self, ROWS};
use super::paragraph;
use super::style::{self, ACCENT, BAD, DIM, GOOD, Paint, STRONG};
use super::table::{self, Cell, Column};
use super::words::dollars;

const WIDEST_CHART: usize = 110;
const SESSIONS_SHOWN: usize = 10;
const BASELINE: &str = "The baseline is what the log shows was sent, summed over all requests, so what the agent cut by \
    itself is no saving. These are estimates at list prices, and assume that the agent would have acted the same. \
    A lost word can be recalled.";

fn how(mode: Mode) -> &'static str {
    match mode {
        Mode::Hook => "shortening oversized shell and MCP results as they arrive",
        Mode::Run => "with every shell command under `agentgem run`",
        Mode::Extension => "shortening old output when that is expected to pay",
        Mode::NoGate => "shortening old output whatever it costs",
    }
}

pub(crate) fn one(
    SessionReplay { row: ReplayRow { session, mode, figures }, edits, curve, .. }: &SessionReplay,
) -> String {
    let name = format!("{} {}", session.agent, style::safe(session.short_id())).paint(STRONG);
    let head = paragraph("", &format!("{name}, {}, replayed {}.", counted(session.turns, "turn"), how(*mode)));
    if edits.is_empty() {
        let next = match mode {
            Mode::Hook | Mode::Run => " `--as pi` replays edits of old output.",
            Mode::Extension => " `--no-gate` shows what edits would have cost.",
            Mode::NoGate => "",
        };
        return head + &paragraph("", &format!("The guard would have changed nothing.{next}"));
    }
    let count = paragraph(&label("Edits"), &edits.len().to_string());
    format!("{head}\n{}\n{count}{}\n{}", chart(curve), summary(figures), paragraph("", &BASELINE.paint(DIM)))
}

pub(crate) fn all(AllReplays { agents, sessions, .. }: &AllReplays) -> String {
    let columns = [
        Column::left("SESSION"),
        Column::left("AGENT").optional(),
        Column::text("PROJECT", 30),
        Column::right("TURNS").optional(),
        Column::right("SAVED"),
        Column::right("LOST"),
        Column::right("NET COST"),
    ];
    let rows = sessions.iter().take(SESSIONS_SHOWN).map(|ReplayRow { session, figures, .. }| {
        [
            Cell::plain(session.short_id()),
            Cell::dim(session.agent),
            Cell::plain(session.project_name()),
            Cell::plain(session.turns),
            Cell::plain(share(figures.saved_share)),
            Cell::plain(share(figures.lost_share)),
            Cell::plain(figures.net_cost_usd.map_or_else(|| "?".to_owned(), dollars)),
        ]
    });
    let rest = if sessions.len() > SESSIONS_SHOWN { "Those that save the most tokens; --json has all.\n" } else { "" };
    let each: String = agents.iter().map(|agent| of_agent(agent, sessions) + "\n").collect();
    format!("{}{}\n{each}{}", table::draw(0, columns, rows), rest.paint(DIM), paragraph("", &BASELINE.paint(DIM)))
}

fn of_agent(AgentReplays { agent, mode, session_count, figures }: &AgentReplays, sessions: &[ReplayRow]) -> String {
    let own = sessions.iter().filter(|row| row.session.agent == *agent);
    let costs: Vec<f64> = own.filter_map(|row| row.figures.net_cost_usd).collect();
    let count = |holds: fn(f64) -> bool| costs.iter().filter(|&&net| holds(net)).count();
    let split = format!(
        "{session_count}: {} cheaper, {} the same, {} dearer, {} with no known price",
        count(|net| net < 0.0),
        count(|net| net == 0.0),
        count(|net| net > 0.0),
        session_count - costs.len(),
    );
    paragraph("", &format!("{}, {}", agent.paint(STRONG), how(*mode)))
        + &paragraph(&label("Sessions"), &split)
        + &summary(figures)
}

fn label(text: &str) -> String {
    format!("{text:<10}").paint(DIM)
}

fn share(share: f64) -> String {
    hygiene::percent_to(1, share)
}

fn summary(figures: &ReplayFigures) -> String {
    let saved = format!(
        "{} of the tokens sent ({} of {})",
        share(figures.saved_share).paint(STRONG),
        short(figures.saved_tokens),
        short(figures.sent_tokens)
    );
    let lost = format!(
        "{} of the words that the agent later took from tool output ({} of {})",
        share(figures.lost_share).paint(STRONG),
        figures.lost_words,
        figures.needed_words
    );
    let cost = match figures.cost_usd.zip(figures.net_cost_usd) {
        None => "unknown, as the model has no known price".to_owned(),
        Some((plain, net)) => {
            let (word, style) = if net > 0.0 { ("more", BAD) } else { ("less", GOOD) };
            let change = format!("{} {word}", dollars(net.abs())).paint(style);
            let [guarded, plain] = [plain + net, plain].map(dollars);
            let caveat = if figures.cost_is_lower_bound { ", each a lower bound" } else { "" };
            format!("{change}, net of cache rewrites ({guarded} instead of {plain}{caveat})")
        }
    };
    [("Saved", saved), ("Lost", lost), ("Cost", cost)].map(|(name, text)| paragraph(&label(name), &text)).concat()
}

fn chart(curve: &[ReplayPoint]) -> String {
    let columns = axes::columns(curve, WIDEST_CHART).into_iter();
    let peaks: Vec<_> = columns.filter_map(|run| run.iter().max_by_key(|point| point.tokens)).collect();
    let top = peaks.iter().map(|point| point.tokens).fold(1, u64::max);
    let mut text = String::new();
    for row in (1..=ROWS).rev() {
        let label = if row % (ROWS / 2) == 0 { short(top * row / ROWS) } else { String::new() };
        let reaches = |tokens: u64| (tokens * ROWS + top / 2) / top >= row;
        let cells = peaks.iter().map(|point| match (reaches(point.guarded_tokens), reaches(point.tokens)) {
            (true, _) => '█'.paint(ACCENT),
            (_, true) => '░'.paint(DIM),
            _ => " ".to_owned(),
        });
        text += &axes::row(&label, cells);
    }
    let legend = format!("{} with the guard   {} without", '█'.paint(ACCENT), '░'.paint(DIM));
    text + &axes::foot(&vec![axes::baseline(); peaks.len()], curve.last().map_or(0, |point| point.turn), &legend)
}
