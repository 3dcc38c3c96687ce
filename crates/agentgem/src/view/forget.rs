//! What `forget` asks, and says when it is done.

use archive::Family;
use hygiene::counted;
use logs::{Session, project_name, short_id};

use super::{paragraph, style, width, words};

const MAX_LISTED: usize = 10;

fn listed(lines: impl ExactSizeIterator<Item = String>) -> String {
    let more = lines.len().saturating_sub(MAX_LISTED);
    let lines = lines.take(MAX_LISTED).chain((more > 0).then(|| format!("and {more} more")));
    lines.map(|line| format!("  {}\n", style::safe(&line))).collect()
}

pub(crate) fn list<'s>(families: &[Family], session_of: &dyn Fn(&Family) -> Option<&'s Session>) -> String {
    let line = |family: &Family| {
        let session = session_of(family);
        let day = words::local(session.map_or(family.modified, |session| session.last_active), "%Y-%m-%d");
        let title = session.and_then(|session| session.title.as_deref()).unwrap_or_default();
        let line = format!("{}  {day}  {}  {title}", short_id(&family.id), project_name(family.project.as_deref()));
        style::fit(&style::safe(&line), width() - 2)
    };
    listed(families.iter().map(line))
}

pub(crate) fn question<'s>(families: &[Family], session_of: &dyn Fn(&Family) -> Option<&'s Session>) -> String {
    let last = families.iter().filter(|family| family.own_logs().next().is_none()).count();
    let warning = if last > 0 {
        format!("The archive has the only copy of {}.\n", counted(last, "session"))
    } else {
        String::new()
    };
    format!(
        "{}{warning}Delete all that agentgem keeps of {}?",
        list(families, session_of),
        counted(families.len(), "session")
    )
}

pub(crate) fn done(families: &[Family]) -> String {
    let forgot = format!("Forgot {}.", counted(families.len(), "session"));
    let own: Vec<_> = families.iter().flat_map(Family::own_logs).map(|log| log.path.display().to_string()).collect();
    let is_in_database =
        |family: &Family| family.agent.layout().database().is_some() && family.own_logs().next().is_some();
    let rest = match own.len() {
        _ if families.iter().any(is_in_database) => {
            "The agent's own log still exists. agentgem no longer reads it; delete the session in the agent itself:"
        }
        0 => "The agent's own log is gone too.",
        1 => "The agent's own log still exists. agentgem no longer reads it, and it is yours to delete:",
        _ => "The agents' own logs still exist. agentgem no longer reads them, and they are yours to delete:",
    };
    paragraph("", &format!("{forgot} {rest}")) + &listed(own.into_iter())
}
