//! A session with all its logs and copies: its own, and those of its subagents.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use logs::{Log, Stamp};
use settings::Settings;
use store::archive::{About, LogCopy};
use transcript::Agent;

use crate::about;

/// Of subagents that have subagents.
const DEEPEST: usize = 8;

pub struct Family {
    pub agent: Agent,
    pub id: String,
    pub project: Option<String>,
    /// Where it began, which may be a worktree of the project.
    pub folder: Option<String>,
    /// When any of its logs was last written.
    pub modified: Timestamp,
    /// The session's own come first. Each is the agent's, or else archived.
    pub logs: Vec<Log>,
    /// In the same order.
    pub copies: Vec<LogCopy>,
    /// Also those of its subagents.
    pub ids: Vec<String>,
}

struct Member {
    log: Log,
    copy: Option<LogCopy>,
    about: About,
    modified: Timestamp,
}

/// Every session of which an agent or the archive has a log, also one that is forgotten.
pub fn families(settings: &Settings) -> Vec<Family> {
    let (mut members, machine) = (archived_members(settings), settings.machine());
    let copied: HashSet<Log> = members.iter().map(|member| member.log.clone()).collect();
    let logs = logs::list_all(settings, &mut |_, _| {}).logs.into_iter().map(|found| found.log);
    for log in logs.filter(|log| !copied.contains(log)) {
        // It may have a copy whose manifest is damaged.
        let copy = Some(settings.folders.archive().copy_of(log.agent, &log.path)).filter(|copy| copy.folder().exists());
        if let Some((about, stamp)) = about::read(&log, None, settings, &machine).ok().zip(log.stamp()) {
            members.push(Member { log, copy, about, modified: stamp.modified() });
        }
    }
    let known: HashSet<LogCopy> = members.iter().filter_map(|member| member.copy.clone()).collect();
    let mut families = group(members);
    for &agent in Agent::ALL {
        let damaged = settings.folders.archive().copies(agent).filter(|copy| !known.contains(copy));
        families.extend(damaged.map(|copy| Family::of_damaged(agent, copy)));
    }
    families
}

pub(crate) fn in_archive(settings: &Settings) -> Vec<Family> {
    group(archived_members(settings))
}

fn archived_members(settings: &Settings) -> Vec<Member> {
    let archive = settings.folders.archive();
    let member = |agent, copy: LogCopy| {
        let manifest = copy.manifest().ok()?;
        let own = Log::new(agent, archive.original_path(&manifest));
        let modified = own.stamp().map_or(manifest.log.original.modified, |stamp| stamp.modified());
        let log = if own.source().exists(&own) { own } else { Log { copy: Some(copy.folder().to_owned()), ..own } };
        Some(Member { log, copy: Some(copy), about: manifest.about, modified })
    };
    Agent::ALL.iter().flat_map(|&agent| archive.copies(agent).filter_map(move |copy| member(agent, copy))).collect()
}

fn group(mut members: Vec<Member>) -> Vec<Family> {
    members.sort_by(|a, b| {
        (a.about.parent.is_some(), b.modified, &a.log.path).cmp(&(b.about.parent.is_some(), a.modified, &b.log.path))
    });
    let mut by_id = HashMap::<_, Vec<&Member>>::new();
    for member in &members {
        by_id.entry((member.log.agent, &member.about.id)).or_default().push(member);
    }
    let parent_of = |child: &&Member| {
        // Conversations in two accounts can have one name.
        let namesakes = by_id.get(&(child.log.agent, child.about.parent.as_ref()?))?;
        namesakes.iter().find(|it| it.about.project == child.about.project).or(namesakes.first()).copied()
    };
    let mut families = HashMap::<_, Family>::new();
    for member in &members {
        let About { id, parent, project, .. } =
            &std::iter::successors(Some(member), parent_of).take(DEEPEST).last().unwrap_or(member).about;
        let (agent, id) = (member.log.agent, parent.as_ref().unwrap_or(id));
        let family = families.entry((agent, id, project)).or_insert_with(|| Family::new(agent, id, project));
        family.modified = family.modified.max(member.modified);
        family.folder = family.folder.take().or_else(|| member.about.folder.clone());
        family.logs.push(member.log.clone());
        family.copies.extend(member.copy.clone());
        family.ids.push(member.about.id.clone());
    }
    let mut families: Vec<_> = families.into_values().collect();
    families.sort_by(|a, b| (b.modified, &a.id).cmp(&(a.modified, &b.id)));
    families
}

impl Family {
    fn new(agent: Agent, id: &str, project: &Option<String>) -> Self {
        let (logs, copies) = Default::default();
        Self {
            agent,
            id: id.to_owned(),
            project: project.clone(),
            folder: None,
            modified: Timestamp::MIN,
            logs,
            copies,
            ids: vec![id.to_owned()],
        }
    }

    /// A copy whose manifest cannot be read goes by the name of its folder.
    fn of_damaged(agent: Agent, copy: LogCopy) -> Self {
        let modified = Stamp::at(copy.folder()).map_or(Timestamp::MAX, Stamp::modified);
        let family = Self::new(agent, copy.name(), &None);
        Self { modified, copies: vec![copy], ..family }
    }

    /// Those that the agent itself still has.
    pub fn own_logs(&self) -> impl Iterator<Item = &Log> {
        self.logs.iter().filter(|log| !log.is_archived())
    }
}
