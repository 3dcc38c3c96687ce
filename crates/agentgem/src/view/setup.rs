//! What `setup` would do to a whole machine, and what has come of it.

use hygiene::{counted, short};
use install::everything::{Need, Outcome, Part};
use query::Insight;
use settings::Settings;

use super::style::{self, DIM, GOOD, Paint, STRONG, WARN};
use super::{paragraph, words};

fn row(mark: &str, title: &str, text: &str) -> String {
    paragraph(&format!("  {mark} {title:<13}  "), &style::safe(&text.replace(".\n", ". ").replace('\n', ". ")))
}

pub(crate) fn plan(plan: &[(Part, Need)], sends_test: bool, offers_archive: bool, settings: &Settings) -> String {
    let home = format!(" {}/", settings.folders.home.display());
    let mut text = "The plan".paint(STRONG) + "\n";
    for (part, need) in plan {
        text += &match need {
            Need::Change(change) => row(&"+".paint(GOOD), part.title(), &change.replace(&home, " ~/")),
            Need::Nothing => row(&"=".paint(DIM), part.title(), "Is set up already"),
            Need::Impossible(cause) => row(&"!".paint(WARN), part.title(), &format!("Left out: {cause}")),
        };
    }
    if sends_test {
        text += &row(&"+".paint(GOOD), "Notifications", "Send a test");
    }
    if offers_archive {
        let loss = archive::retention(settings, None).describe().map(|loss| format!(" {loss}.")).unwrap_or_default();
        text += &row("?", "Archive", &format!("If you wish, keep a compressed copy of each log.{loss}"));
    }
    text += "\n";
    if plan.iter().all(|(part, _)| *part == Part::Service) {
        text += &paragraph("", "No agent was found. Start yours once, and run `agentgem setup` again.");
    }
    text + &paragraph(
        "",
        "The guard stays as it is, which is off unless you have asked for it. `agentgem uninstall` undoes it all.",
    )
}

pub(crate) fn outcome(Outcome { working, left_to_do, .. }: &Outcome, had_work: bool) -> String {
    let section = |heading: &str, mark: String, rows: &[(&str, String)]| {
        let rows: String = rows.iter().map(|(title, text)| row(&mark, title, text)).collect();
        if rows.is_empty() { rows } else { format!("\n{}\n{rows}", heading.paint(STRONG)) }
    };
    let (opening, closing) = if had_work {
        ("", "\nAgents that are running take this up when you start them again.\n")
    } else {
        ("There was nothing to change.\n", "")
    };
    format!(
        "{opening}{}{}{closing}",
        section("What works now", "✓".paint(GOOD), working),
        section("Left for you", "!".paint(WARN), left_to_do)
    )
}

pub(crate) fn finding(sessions: usize, costliest: Option<&Insight>) -> String {
    let text = match costliest {
        _ if sessions == 0 => "There is no session yet. `agentgem demo` shows what to expect.".to_owned(),
        None => format!("No costly habit shows in {}. `agentgem usage` has their cost.", counted(sessions, "session")),
        Some(Insight { title, tokens, cost_usd, sessions: affected, fix, .. }) => {
            let cost = if *cost_usd > 0.0 { format!(", about {},", words::dollars(*cost_usd)) } else { String::new() };
            let all = counted(sessions, "session");
            format!(
                "{title}: {} tokens{cost} in {affected} of {all}. {fix} `agentgem insights` has more.",
                short(*tokens)
            )
        }
    };
    format!("\n{}\n{}", "From your history".paint(STRONG), paragraph("  ", &text))
}
