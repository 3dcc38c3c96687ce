//! Writes a session's files out again, laid out as its agent had them.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use settings::Settings;
use store::archive::{LogCopy, Manifest};
use store::files;
use tempfile::NamedTempFile;

use crate::Family;

pub struct Restored {
    /// The session's own log comes first.
    pub files: Vec<PathBuf>,
    /// Where the agent would look for that one.
    pub original: PathBuf,
    /// The folder that it would have to be restored to for that.
    pub agents_folder: PathBuf,
    /// Whether the agent has a log there, which may be newer than the copy.
    pub is_still_there: bool,
    /// Whether the agent could read the files, which it cannot if it keeps its sessions in a database.
    pub can_resume: bool,
    /// What logs held before they were rewritten.
    pub earlier_versions: Vec<PathBuf>,
    /// Why each file that is damaged was left out.
    pub failures: Vec<String>,
}

struct Planned<'c> {
    target: PathBuf,
    is_earlier: bool,
    open: Box<dyn Fn() -> io::Result<Box<dyn Read>> + 'c>,
}

/// Nothing is written if any of the files is there already.
pub fn restore(settings: &Settings, family: &Family, to: &Path) -> Result<Restored> {
    let archive = settings.folders.archive();
    let copies = family.copies.iter().map(|copy| Ok((copy, copy.manifest()?))).collect::<Result<Vec<_>>>()?;
    let Some((_, first)) = copies.first() else {
        bail!("the archive has no copy of this session; `agentgem archive on` makes one while its agent has the log")
    };
    let original = archive.original_path(first);
    // An agent that gives each session a folder knows the session by that folder's name.
    let depth = if family.agent.layout().log_in(&original).is_some() { 2 } else { 1 };
    let agents_folder = original.ancestors().nth(depth).unwrap_or(&original).to_owned();

    let mut plan = Vec::new();
    for (copy, manifest) in &copies {
        let log = archive.original_path(manifest);
        let folder = log.parent().and_then(|folder| folder.strip_prefix(&agents_folder).ok());
        // Another log of the session, or a subagent's, may have lain anywhere.
        let elsewhere = || copy.folder().file_name().map(Path::new).unwrap_or(Path::new(""));
        plan_copy(copy, manifest, &to.join(folder.unwrap_or_else(elsewhere)), &mut plan);
    }
    for Planned { target, .. } in &plan {
        let is_inside = target
            .strip_prefix(to)
            .is_ok_and(|rest| rest.components().all(|part| matches!(part, Component::Normal(_))));
        ensure!(is_inside, "a manifest of this session names a file outside its folder, so nothing was written");
        ensure!(
            target.symlink_metadata().is_err(),
            "{} exists, so nothing was written; name another folder",
            target.display()
        );
    }

    let (files, earlier_versions, failures) = Default::default();
    let mut restored = Restored {
        files,
        original: original.with_file_name(&first.log.name),
        agents_folder,
        can_resume: family.agent.layout().database().is_none(),
        is_still_there: family.logs.first().is_some_and(|log| !log.is_archived()),
        earlier_versions,
        failures,
    };
    for (index, file) in plan.into_iter().enumerate() {
        match write(&file).with_context(|| format!("cannot write {}", file.target.display())) {
            Ok(()) if file.is_earlier => restored.earlier_versions.push(file.target),
            Ok(()) => restored.files.push(file.target),
            Err(error) if index == 0 => return Err(error),
            Err(error) => restored.failures.push(format!("{error:#}")),
        }
    }
    Ok(restored)
}

fn plan_copy<'c>(copy: &'c LogCopy, manifest: &'c Manifest, folder: &Path, plan: &mut Vec<Planned<'c>>) {
    for file in manifest.files() {
        let open = Box::new(move || Ok(Box::new(copy.open(file, 0)?) as Box<dyn Read>));
        plan.push(Planned { target: folder.join(&file.name), is_earlier: false, open });
    }
    for (number, (path, name)) in (1..).zip(copy.earlier_versions(manifest)) {
        let open = Box::new(move || Ok(Box::new(zstd::Decoder::new(File::open(&path)?)?) as Box<dyn Read>));
        // With this ending no agent takes it for a log.
        plan.push(Planned { target: folder.join(format!("{name}.earlier-{number}")), is_earlier: true, open });
    }
}

fn write(Planned { target, open, .. }: &Planned<'_>) -> io::Result<()> {
    let folder = target.parent().unwrap_or(target);
    files::create_folder(folder)?;
    let mut draft = NamedTempFile::with_prefix_in(files::DRAFT_PREFIX, folder)?;
    io::copy(&mut open()?, draft.as_file_mut())?;
    Ok(draft.persist_noclobber(target).map(drop)?)
}
