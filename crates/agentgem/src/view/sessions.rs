//! Tables of sessions.

use logs::{Session, SessionState, WaitingFor};

use super::style::{self, ACCENT, DIM, PLAIN, Paint, STRONG, WARN};
use super::table::{self, Cell, Column};
use super::words::Times;
use super::{gauge, true_width, width, words};

const ID_WIDTH: usize = 36;
/// That of the longest short id. Only a gptme conversation's name is cut.
const NARROWEST_ID: usize = 13;
const NARROWEST_TITLE: usize = 20;
/// A narrower terminal has no room for bars.
const WIDTH_FOR_BARS: usize = 110;
/// In a narrower one, a session takes two lines.
const WIDTH_FOR_TABLE: usize = 72;

fn id(session: &Session) -> Cell {
    Cell::new(style::fit(session.short_id(), ID_WIDTH), ACCENT)
}

/// The project, with the branch if that says something.
pub(crate) fn place(session: &Session) -> String {
    match session.branch.as_deref().filter(|branch| !matches!(*branch, "main" | "master")) {
        Some(branch) => format!("{}:{branch}", session.project_name()),
        None => session.project_name().to_owned(),
    }
}

fn title(session: &Session) -> Cell {
    Cell::dim(session.title.as_deref().unwrap_or_default())
}

fn state(session: &Session) -> String {
    if session.archived {
        return "archived".paint(DIM);
    }
    session.state.paint(match (session.state, session.waiting_for) {
        (_, Some(WaitingFor::Prompt)) => STRONG,
        (_, Some(_)) => WARN.bold(),
        (SessionState::Ended, _) => DIM,
        _ => PLAIN,
    })
}

fn fill(session: &Session) -> Cell {
    Cell::drawn(gauge::fill(session, if width() >= WIDTH_FOR_BARS { 8 } else { 0 }).trim_start().to_owned())
}

fn size(session: &Session) -> String {
    format!("{}/{}", words::tokens(&session.context), hygiene::short(session.context.limit))
}

fn turns_left(Session { context, .. }: &Session) -> Cell {
    match context.excess() {
        Some(_) => Cell::plain("over limit"),
        None => Cell::plain(context.turns_left.map(hygiene::turns_left_short).unwrap_or_default()),
    }
}

pub(crate) fn history(sessions: &[Session]) -> String {
    let columns = [
        Column::text("SESSION", ID_WIDTH).at_least(NARROWEST_ID),
        Column::text("PROJECT", 32),
        Column::right("ACTIVE").optional(),
        Column::left("STATE"),
        Column::left("NOW"),
        Column::right("FILL"),
        Column::left("AGENT").optional(),
        Column::right("TURNS").optional(),
        Column::text("TITLE", 80).at_least(14),
    ];
    let row = |session| {
        [
            id(session),
            Cell::plain(place(session)),
            Cell::dim(words::ago(session.last_active)),
            Cell::drawn(state(session)),
            Cell::drawn(style::verdict(session.now.verdict)),
            fill(session),
            Cell::plain(session.agent),
            Cell::plain(session.turns),
            title(session),
        ]
    };
    table::draw(0, columns, sessions.iter().map(row))
}

pub(crate) fn open(sessions: &[Session], times: Times) -> String {
    if let Some(width) = true_width().filter(|&width| width < WIDTH_FOR_TABLE) {
        return sessions.iter().map(|session| two_lines(session, width)).collect();
    }
    let columns = [
        Column::text("SESSION", ID_WIDTH).at_least(NARROWEST_ID),
        Column::text("PROJECT", 32),
        Column::left("STATE"),
        Column::left("FOR").optional(),
        Column::left("NOW"),
        Column::right("FILL"),
        Column::right("ACTIVE").optional(),
        Column::right("TURNS LEFT").optional(),
        Column::right("TOKENS").optional(),
        Column::left("AGENT").optional(),
        Column::text("TITLE", 60).at_least(NARROWEST_TITLE),
    ];
    let row = |session| {
        [
            id(session),
            Cell::plain(place(session)),
            Cell::drawn(state(session)),
            Cell::plain(session.waiting_for.map(|wanted| wanted.to_string()).unwrap_or_default()),
            Cell::drawn(style::verdict(session.now.verdict)),
            fill(session),
            Cell::dim(times.say(session.last_active)),
            turns_left(session),
            Cell::plain(size(session)),
            Cell::plain(session.agent),
            title(session),
        ]
    };
    table::draw(0, columns, sessions.iter().map(row))
}

/// What does not fit is left out from the right.
fn two_lines(session: &Session, width: usize) -> String {
    let percent = session.context.fill().map_or_else(|| "?".to_owned(), hygiene::percent);
    let verdict = format!("{:<7} {percent:>4}", session.now.verdict.to_string());
    let wanted = session.waiting_for.filter(|&wanted| wanted != WaitingFor::Prompt);
    let mut first = format!("{}  {}", verdict.paint(style::of_verdict(session.now.verdict)), state(session));
    let more = [
        wanted.map(|wanted| format!(": {wanted}")),
        Some(format!("  {}", style::safe(session.short_id()).paint(ACCENT))),
    ];
    for part in more.into_iter().flatten() {
        if style::visible_width(&first) + style::visible_width(&part) <= width {
            first += &part;
        }
    }
    let place = style::fit(&style::safe(&place(session)), width / 3);
    let room = width.saturating_sub(style::visible_width(&place) + 4);
    let title = style::fit(&style::safe(session.title.as_deref().unwrap_or_default()), room);
    format!("{first}\n  {place}  {}\n", title.paint(DIM))
}

pub(crate) fn leaderboard(sessions: &[Session]) -> String {
    let columns = [
        Column::left("SESSION"),
        Column::text("PROJECT", 32),
        Column::left("WORST"),
        Column::right("SCORE"),
        Column::right("DRIFT"),
        Column::left("TOP FACTOR"),
        Column::left("CURVE").optional(),
        Column::left("AGENT").optional(),
        Column::right("ACTIVE").optional(),
        Column::text("TITLE", 60).optional(),
    ];
    let row = |session| {
        [
            id(session),
            Cell::plain(place(session)),
            Cell::drawn(style::verdict(session.worst.verdict)),
            Cell::plain(session.worst.score),
            Cell::plain(session.drift_score),
            Cell::plain(session.worst.factors.first().map(|finding| finding.id.to_string()).unwrap_or_default()),
            Cell::new(
                gauge::sparkline(&session.sketch, session.context.limit, 12),
                style::of_verdict(session.worst.verdict),
            ),
            Cell::plain(session.agent),
            Cell::dim(words::ago(session.last_active)),
            title(session),
        ]
    };
    table::draw(0, columns, sessions.iter().map(row))
}
