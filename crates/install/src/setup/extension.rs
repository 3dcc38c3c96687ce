//! A file of ours that an agent loads, with the program's path and the user's choices written into it.

use std::fs;
use std::path::{Path, PathBuf, absolute};

use anyhow::{Context, Result, ensure};
use store::files;
use store::setups::Register;
use transcript::Extension;

use super::options::SetupOptions;
use super::plugin_list::PluginList;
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
    let changed_list = list.as_ref().filter(|list| list.is_change());
    let mut said = Vec::new();
    if options.dry_run {
        said.extend((old != new).then(|| format!("Would write {shown}:\n\n{new}")));
        said.extend(changed_list.map(PluginList::diff));
        return Ok(joined(&said));
    }

    register.note(&path, true)?;
    if let Some(package) = &extension.package {
        write(&folder.join(package.folder).join(package.marker), "")?;
    }
    if old != new {
        write(&path, &new)?;
        said.push(if is_ours { format!("Updated our {noun} {shown}") } else { format!("Added our {noun} as {shown}") });
    }
    list.as_ref().map_or(Ok(()), PluginList::write)?;
    said.extend(changed_list.map(|list| format!("Named our {noun} in {}", list.path.display())));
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
    let changed_list = list.as_ref().filter(|list| list.is_change());
    let mut said = Vec::new();
    if is_dry_run {
        said.extend(changed_list.map(PluginList::diff));
        said.extend(is_there.then(|| format!("Would remove {}", path.display())));
        return Ok(joined(&said));
    }

    list.as_ref().map_or(Ok(()), PluginList::write)?;
    said.extend(changed_list.map(|list| format!("Removed our {noun} from {}", list.path.display())));
    if is_there {
        // A package also holds what Python has compiled of it.
        let own_folder = package.map(|package| folder.join(package.folder));
        let removed = own_folder.as_ref().map_or_else(|| fs::remove_file(&path), fs::remove_dir_all);
        removed.with_context(|| format!("cannot remove {}", path.display()))?;
        if let Some(above) = own_folder.as_deref().and_then(Path::parent) {
            // It stays if the user has put something there.
            let _ = fs::remove_dir(above);
        }
        said.push(format!("Removed our {noun} {}", path.display()));
    }
    register.note(&path, false)?;
    Ok(joined(&said))
}

fn joined(lines: &[String]) -> Option<String> {
    (!lines.is_empty()).then(|| lines.join("\n"))
}

fn read(path: &Path) -> Result<String> {
    let bytes = files::read_if_present(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(transcript::decode(&bytes).replace("\r\n", "\n"))
}

fn write(path: &Path, text: &str) -> Result<()> {
    files::replace(path, text.as_bytes()).with_context(|| format!("cannot write {}", path.display()))
}
