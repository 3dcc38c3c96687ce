//! Keeps a copy with its session when a log is moved or renamed, or when a new session takes an old one's name.

use std::collections::HashMap;
use std::io;

use logs::{Log, Stamp};
use store::archive::{Archive, LogCopy, Manifest};

use crate::copy_file;

/// Where an agent gives each session a folder, this stays the same through a new name and a rewritten log.
pub(crate) fn folder_id(log: &Log) -> Option<u64> {
    let folder = log.path.parent().filter(|folder| log.agent.layout().log_in(folder).is_some())?;
    Stamp::at(folder).map(|stamp| stamp.file)
}

/// Those of one agent.
#[derive(Default)]
pub(crate) struct Copies {
    by_name: HashMap<String, Vec<LogCopy>>,
    by_folder_id: HashMap<u64, LogCopy>,
}

impl Copies {
    /// Of the agent that wrote `log`.
    pub(crate) fn of(archive: &Archive, log: &Log) -> Self {
        let (mut copies, has_folders) = (Self::default(), folder_id(log).is_some());
        for copy in archive.copies(log.agent) {
            if has_folders && let Some(id) = copy.manifest().ok().and_then(|manifest| manifest.about.folder_id) {
                copies.by_folder_id.insert(id, copy.clone());
            }
            copies.by_name.entry(copy.name().to_owned()).or_default().push(copy);
        }
        copies
    }

    /// Hands a log that was moved the copy from its old place. Returns whether there was one.
    pub(crate) fn hand_to(&self, archive: &Archive, log: &Log) -> bool {
        let place = archive.copy_of(log.agent, &log.path);
        let orphan = |copy: &LogCopy| {
            copy.manifest().ok().filter(|manifest| {
                let before = Log::new(log.agent, archive.original_path(manifest));
                !before.source().exists(&before)
            })
        };
        let renamed = folder_id(log).and_then(|id| self.by_folder_id.get(&id));
        let renamed = renamed.filter(|copy| orphan(copy).is_some() && has_start_of(copy, log));
        let mut namesakes = self.by_name.get(place.name()).into_iter().flatten();
        let moved = || namesakes.find(|copy| orphan(copy).is_some_and(|it| copy_file::goes_on_from(&it.log, log)));
        renamed.or_else(moved).is_some_and(|copy| copy.move_to(&place).is_ok())
    }
}

/// If the copy in the place of `log` is another session's, that one goes on as `NAME~1`. Returns whether it was.
pub(crate) fn make_way(archive: &Archive, log: &Log) -> io::Result<bool> {
    let copy = archive.copy_of(log.agent, &log.path);
    let Some((id, folder)) = folder_id(log).zip(log.path.parent()) else { return Ok(false) };
    let is_another = |manifest: &Manifest| manifest.about.folder_id != Some(id) && !has_start_of(&copy, log);
    let Some(mut manifest) = copy.manifest().ok().filter(is_another) else { return Ok(false) };

    let layout = log.agent.layout();
    let name = layout.session_name(&log.path);
    let mut paths = (1..u32::MAX).map_while(|number| layout.log_in(&folder.with_file_name(format!("{name}~{number}"))));
    let Some(path) = paths.find(|path| !path.exists() && !archive.copy_of(log.agent, path).folder().exists()) else {
        return Ok(false);
    };
    (manifest.path, manifest.about.id) = (archive.spell(&path), layout.session_name(&path));
    // In this order, the next pass finishes what a kill has cut short.
    copy.commit(&manifest)?;
    copy.move_to(&archive.copy_of(log.agent, &path)).map(|()| true)
}

fn has_start_of(copy: &LogCopy, log: &Log) -> bool {
    Log { copy: Some(copy.folder().to_owned()), ..log.clone() }.start() == log.start()
}
