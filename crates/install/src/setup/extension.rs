//! A file of ours that an agent loads, with the program's path and the user's choices written into it.

use std::fs;
use std::path::{Path, PathBuf, absolute};

use anyhow::{Context, Result, ensure};
use store::files;
use store::setups::Register;
use transcript::{Extension, Package};

use super::options::SetupOptions;
use super::plugin_list::PluginList;
use super::user_file;
use crate::program::lasting_path;

/// The constants of an extension's source that `setup` rewrites.
struct Choices {
    program: PathBuf,
    guard: bool,
    carry: bool,
}

impl Choices {
    /// The first release's extension was the guard alone, and had no switches.
    fn of(text: &str) -> Self {
        Self {
            program: Extension::setting(text, "PROGRAM").unwrap_or_default(),
            guard: Extension::setting(text, "GUARD").unwrap_or(true),
            carry: Extension::setting(text, "CARRY").unwrap_or(true),
        }
    }

    fn write_into(&self, source: &str) -> Result<String> {
        let program = serde_json::to_string(&self.program).context("the path of agentgem is not UTF-8")?;
        Ok(source
            .replacen("GUARD = true", &format!("GUARD = {}", self.guard), 1)
            .replacen("CARRY = true", &format!("CARRY = {}", self.carry), 1)
            .replacen("PROGRAM = \"agentgem\"", &format!("PROGRAM = {program}"), 1))
    }
}

/// Returns what it did, if there was anything to do.
pub(super) fn run(extension: &Extension, options: SetupOptions, register: &Register) -> Result<Option<String>> {
    let folder = absolute(&extension.folder)?;
    let path = folder.join(extension.file);
    let (old, shown, noun) = (read(&path)?, path.display(), extension.noun);
    let is_ours = old.starts_with(extension.signature);
    // Setting up again, as after moving the program, must not turn the guard off.
    let has_guard = Extension::setting::<bool>(extension.source, "GUARD").is_some();
    let guard = has_guard && !options.remove && (options.guard || is_ours && Choices::of(&old).guard);
    if !options.carry && !guard {
        return remove(&folder, extension, register, options.dry_run);
    }

    ensure!(old.is_empty() || is_ours, "{shown} is not ours, so nothing was changed; rename it and try again");
    let new = Choices { program: lasting_path()?, guard, carry: options.carry }.write_into(extension.source)?;
    let list = extension.package.as_ref().map(|package| PluginList::plan(&folder, package, true)).transpose()?;
    let mut said = Vec::new();
    if options.dry_run {
        said.extend((old != new).then(|| format!("Would write {shown}:\n\n{new}")));
        said.extend(list.filter(|list| list.0.is_change()).as_ref().map(PluginList::diff));
        return Ok(joined(&said));
    }

    register.note(&path, true)?;
    let marker = extension.package.as_ref().map(|package| folder.join(package.folder).join(package.marker));
    if let Some(marker) = marker.filter(|marker| !marker.exists()) {
        user_file::overwrite(&marker, "")?;
    }
    if old != new {
        user_file::overwrite(&path, &new)?;
        said.push(if is_ours { format!("Updated our {noun} {shown}") } else { format!("Added our {noun} as {shown}") });
    }
    let config = edit_list(&folder, extension.package.as_ref(), true)?;
    said.extend(config.map(|config| format!("Named our {noun} in {}", config.display())));
    let reload = extension.reload.map(|command| format!(", or after {command}")).unwrap_or_default();
    Ok(joined(&said).map(|done| format!("{done}\nThis takes effect in new sessions{reload}.")))
}

/// The agent's folder for each account that has been set up, and the usual one.
pub(super) fn accounts(extension: &Extension, register: &Register) -> Vec<PathBuf> {
    let depth = Path::new(extension.file).components().count();
    let listed = register.files().into_iter().filter(|path| path.ends_with(extension.file));
    listed.filter_map(|path| Some(path.ancestors().nth(depth)?.to_owned())).chain(absolute(&extension.folder)).collect()
}

pub(super) fn undo_all(extension: &Extension, register: &Register) -> Result<Vec<String>> {
    let accounts = accounts(extension, register);
    accounts.iter().filter_map(|folder| remove(folder, extension, register, false).transpose()).collect()
}

/// What an account has of an extension.
pub(super) struct Installed {
    pub(super) is_current: bool,
    pub(super) carries: bool,
    pub(super) program: String,
}

pub(super) fn installed(folder: &Path, extension: &Extension) -> Option<Installed> {
    let text = read(&folder.join(extension.file)).ok().filter(|text| text.starts_with(extension.signature))?;
    let choices = Choices::of(&text);
    Some(Installed {
        is_current: choices.write_into(extension.source).ok()? == text,
        carries: choices.carry,
        program: choices.program.to_string_lossy().into_owned(),
    })
}

fn remove(folder: &Path, extension: &Extension, register: &Register, is_dry_run: bool) -> Result<Option<String>> {
    let (path, noun) = (folder.join(extension.file), extension.noun);
    let is_there = path.is_file() && read(&path)?.starts_with(extension.signature);
    // A config that we never changed is none of our business.
    let package = extension.package.as_ref().filter(|_| is_there || register.files().contains(&path));
    let list = package.map(|package| PluginList::plan(folder, package, false)).transpose()?;
    let mut said = Vec::new();
    if is_dry_run {
        said.extend(list.filter(|list| list.0.is_change()).as_ref().map(PluginList::diff));
        said.extend(is_there.then(|| format!("Would remove {}", path.display())));
        return Ok(joined(&said));
    }

    let config = edit_list(folder, package, false)?;
    said.extend(config.map(|config| format!("Removed our {noun} from {}", config.display())));
    if is_there {
        fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        if let Some(package) = package {
            clear_package(&folder.join(package.folder), package, &path);
        }
        said.push(format!("Removed our {noun} {}", path.display()));
    }
    register.note(&path, false)?;
    Ok(joined(&said))
}

/// Returns the config's path if that has changed.
fn edit_list(folder: &Path, package: Option<&Package>, is_wanted: bool) -> Result<Option<PathBuf>> {
    let Some(package) = package else { return Ok(None) };
    let PluginList(change) = user_file::edit(|| PluginList::plan(folder, package, is_wanted))?;
    Ok(change.is_change().then_some(change.path))
}

/// Deletes the marker, what Python has compiled of it and of our `source`, and each of our folders that is then empty.
fn clear_package(root: &Path, package: &Package, source: &Path) {
    let marker = root.join(package.marker);
    if marker.metadata().is_ok_and(|found| found.len() == 0) {
        let _ = fs::remove_file(&marker);
    }
    for file in [source, &marker] {
        let cache = file.with_file_name("__pycache__");
        for compiled in files::list(&cache) {
            if compiled.file_prefix() == file.file_prefix() && compiled.extension().is_some_and(|end| end == "pyc") {
                let _ = fs::remove_file(compiled);
            }
        }
        let _ = fs::remove_dir(cache);
    }
    for folder in source.ancestors().skip(1).take_while(|folder| Some(*folder) != root.ancestors().nth(2)) {
        let _ = fs::remove_dir(folder);
    }
}

fn joined(lines: &[String]) -> Option<String> {
    (!lines.is_empty()).then(|| lines.join("\n"))
}

fn read(path: &Path) -> Result<String> {
    Ok(transcript::decode(&user_file::read(path)?.unwrap_or_default()).replace("\r\n", "\n"))
}
