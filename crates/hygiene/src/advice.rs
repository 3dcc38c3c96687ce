//! What to do about a heavy session, in the words of its own agent.

use transcript::{Profile, is_invisible};

use crate::{Category, Judgement, Window, counted, short};

/// A source that holds less of the context than this is not the cause of its size.
const CULPRIT_SHARE: f64 = 0.15;

/// What to do where the work is carried over by itself.
pub fn with_carry(agent: &Profile) -> String {
    format!("Run {}: your work carries over.", agent.adapter.carry().command())
}

/// What to do where it is not. With no `id`, the command takes the session that was nudged last.
pub fn by_hand(agent: &Profile, id: Option<&str>) -> String {
    format!("Run `{}`, then {} and paste.", handoff_command(id.unwrap_or_default()), agent.restart)
}

/// Some agents let the user name a session, so an id can be any text.
fn handoff_command(id: &str) -> String {
    // The start of an id will do, and these characters would not survive being shown.
    let start = id.split(|character| is_invisible(character) || character == '`').next();
    match start.filter(|start| !start.is_empty()).and_then(|start| shlex::try_quote(start).ok()) {
        Some(word) if id.starts_with('-') => format!("agentgem handoff --copy -- {word}"),
        Some(word) => format!("agentgem handoff {word} --copy"),
        None => "agentgem handoff --copy".to_owned(),
    }
}

/// What has made a session heavy, whose epoch has touched files in `areas` areas. Each sentence ends in a space.
pub(crate) fn cause(now: &Judgement, window: &Window, areas: usize) -> String {
    let cause = culprit(window).map(|cause| cause + " ").unwrap_or_default();
    let is_spread = now.factors.iter().any(|finding| finding.id.is_about_areas());
    let spread =
        if is_spread { format!("The work spans {} of the project. ", counted(areas, "area")) } else { String::new() };
    cause + &spread
}

fn culprit(window: &Window) -> Option<String> {
    let groups = window.groups();
    let group = groups.iter().find(|group| !matches!(group.category, Category::Unattributed | Category::Startup))?;
    if (group.tokens as f64) < window.tokens() as f64 * CULPRIT_SHARE {
        return None;
    }
    let holder = match group.category {
        Category::ToolResults => format!("{} results hold", group.tool),
        Category::Instructions | Category::Skills => "Instructions and skills hold".into(),
        Category::User => "Your prompts hold".into(),
        Category::Output => "The model's own output holds".into(),
        Category::Thinking => "The model's thinking holds".into(),
        Category::Subagents => "Subagent reports hold".into(),
        Category::Images => "Images hold".into(),
        Category::Summary => "The last summary holds".into(),
        _ => "Reminders and attachments hold".into(),
    };
    let largest =
        window.largest().into_iter().find(|item| (item.category, &item.tool) == (group.category, &group.tool));
    let largest = largest.filter(|item| item.tokens * 10 >= group.tokens && item.category != Category::User);
    let part =
        largest.map(|item| format!(" ({} from {})", short(item.tokens), transcript::one_line(item.subject(), 48)));
    Some(format!("{holder} {}{}.", short(group.tokens), part.unwrap_or_default()))
}
