//! Feeds a brief's recorder, beginning in another log if the conversation does.

use brief::{Origin, Recorder};
use settings::Settings;
use transcript::{Kind, Prefix, Reader};

use crate::{Fold, Log, Step, list_all, short_id};

/// How many forks of forks are followed.
const MAX_LOGS: usize = 16;

/// `logs` are the one that `step` is in, and before it those that go on from it.
pub(crate) fn observe(recorder: &mut Recorder, step: &Step<'_>, logs: &[&Log], settings: &Settings) {
    let facts = step.reader.facts();
    if matches!(step.event.kind, Kind::Rewind)
        && step.bookmark.0 == 0
        && let Some(brief) = facts.prefix.as_ref().and_then(|prefix| brief_of(prefix, logs, settings))
    {
        recorder.merge(&brief, facts);
    }
    recorder.observe(step.event, facts);
}

pub(crate) fn write(recorder: &Recorder, reader: &Reader, max_bytes: usize) -> String {
    let facts = reader.facts();
    recorder.brief(&Origin { agent: reader.agent().profile().title, short_id: short_id(&facts.id), facts }, max_bytes)
}

/// `None` if that log is gone or cannot be read. The brief then begins where this one does.
fn brief_of(prefix: &Prefix, later: &[&Log], settings: &Settings) -> Option<String> {
    let log = find(prefix, later.last()?, settings).filter(|log| later.len() < MAX_LOGS && !later.contains(&log))?;
    let logs = [later, &[&log]].concat();
    let (mut fold, mut recorder, mut brief) = (Fold::new(log.clone(), &settings.machine()), Recorder::default(), None);
    let read = fold.read_on(settings, &mut |step| {
        if step.bookmark.0 < prefix.bytes {
            observe(&mut recorder, step, &logs, settings);
        } else {
            brief.get_or_insert_with(|| write(&recorder, step.reader, brief::MAX_BYTES));
        }
        brief.is_none()
    });
    read.ok().map(|()| brief.unwrap_or_else(|| write(&recorder, fold.reader(), brief::MAX_BYTES)))
}

fn find(prefix: &Prefix, beside: &Log, settings: &Settings) -> Option<Log> {
    let is_meant = |log: &Log| log.agent == beside.agent && log.agent.layout().is_called(&log.path, &prefix.log);
    list_all(settings, &mut |_, _| {}).logs.into_iter().map(|found| found.log).find(is_meant)
}
