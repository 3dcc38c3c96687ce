//! What a session's client is doing now. Its own files say that best, then our hook's note, and then the log.

use std::path::PathBuf;

use hygiene::{LIVE_FOR, Verdict};
use jiff::{SignedDuration, Timestamp};
use settings::{Settings, processes};
use store::clients::{ClientNote, ClientNotes, TerminalVariables};
use store::notes::Note;
use transcript::{Activity, Host};

use crate::{Session, Summary};

/// A client that shows no sign of life is taken to be gone once its session has been quiet for this long.
const GONE_AFTER: SignedDuration = SignedDuration::from_hours(24);
/// After this long, no sign is looked for.
const FORGOTTEN_AFTER: SignedDuration = SignedDuration::from_hours(7 * 24);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Presence {
    pub activity: Activity,
    /// Whether that goes against what the agent last told, because its client seems to be gone.
    pub is_inferred: bool,
    /// Whether `status` lists the session.
    pub is_listed: bool,
}

impl Presence {
    pub(crate) fn of(summary: &Summary, host: &dyn Host, notes: &ClientNotes, now: Timestamp) -> Self {
        let Summary { log, id, activity: logged, .. } = summary;
        if !summary.may_be_open(now) {
            return Self { activity: Activity::Ended, is_inferred: true, is_listed: false };
        }
        let sighting = log.agent.adapter().signs().look(host, &log.path, id, summary.client_version);
        // A log that goes on after its end was resumed by a client that does not run our hook.
        let is_outlived =
            |note: &Note<ClientNote>| note.content.activity == Some(Activity::Ended) && Some(note.at) < logged.at;
        let note = notes.read(log.agent, &log.path).filter(|note| !is_outlived(note));
        let client = sighting.client.as_ref().or(note.as_ref().and_then(|note| note.content.client.as_ref()));
        let is_running = client.and_then(processes::is_running);
        let noted = note.as_ref().filter(|note| Some(note.at) >= logged.at).and_then(|note| note.content.activity);
        let quiet_for = now.duration_since(summary.last_sign());

        let told = sighting.activity.or(noted).unwrap_or(logged.activity);
        let is_gone = match is_running {
            Some(is_running) => !is_running,
            // Not every kind of client is on its agent's list, so work that is under way counts for more.
            None if sighting.is_unlisted => told != Activity::Working || quiet_for >= LIVE_FOR,
            None => quiet_for >= GONE_AFTER,
        };
        let activity = if is_gone { Activity::Ended } else { told };
        let stays_listed = match activity {
            Activity::Working => is_running.is_some(),
            Activity::AwaitsPrompt => summary.standing.now.verdict > Verdict::Bounded,
            _ => true,
        };
        let is_listed = summary.turns > 0 && activity != Activity::Ended && (quiet_for < LIVE_FOR || stays_listed);
        Self { activity, is_inferred: activity != told, is_listed }
    }
}

impl Summary {
    /// A prompt or a result can come long after the last turn.
    fn last_sign(&self) -> Timestamp {
        self.activity.at.map_or(self.last_active, |at| at.max(self.last_active))
    }

    /// If not, the session counts as ended.
    pub fn may_be_open(&self, now: Timestamp) -> bool {
        !self.log.is_archived() && now.duration_since(self.last_sign()) < FORGOTTEN_AFTER
    }
}

/// Where a session's client runs.
#[derive(Default)]
pub struct Whereabouts {
    pub pid: Option<u32>,
    pub terminal: TerminalVariables,
}

impl Whereabouts {
    pub fn of(session: &Session, settings: &Settings) -> Self {
        let (agent, path) = (session.agent, PathBuf::from(&session.path));
        let sighting = agent.adapter().signs().look(&settings.machine(), &path, &session.id, None);
        let note = ClientNotes::in_folder(&settings.folders.data).read(agent, &path).map(|note| note.content);
        let client = sighting.client.as_ref().or(note.as_ref().and_then(|note| note.client.as_ref()));
        let pid = match client {
            Some(client) => (processes::is_running(client) == Some(true)).then_some(client.pid),
            None if note.as_ref().is_some_and(|note| !note.terminal.is_empty()) => None,
            None => only_client_in_its_folder(session),
        };
        let seen = pid.map(processes::terminal_of).filter(|terminal| !terminal.is_empty());
        Self { pid, terminal: seen.or(note.map(|note| note.terminal)).unwrap_or_default() }
    }
}

fn only_client_in_its_folder(session: &Session) -> Option<u32> {
    let found =
        processes::in_terminals(session.agent.profile().launch.program, session.start_folder.as_ref()?.as_ref());
    // A client may start more processes of its own name.
    let is_first = |pid: &&u32| !processes::lineage(**pid).skip(1).any(|above| found.contains(&above));
    match found.iter().filter(is_first).collect::<Vec<_>>()[..] {
        [&only] => Some(only),
        _ => None,
    }
}
