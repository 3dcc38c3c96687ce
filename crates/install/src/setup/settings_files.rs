//! The set-up of an agent that takes hooks, and perhaps a status line and MCP servers, from JSON files.

use std::path::{Path, PathBuf, absolute};

use anyhow::Result;
use store::setups::Register;
use transcript::{Agent, HookFile, Host};

use super::entries::Entry;
use super::folder_lock::FolderLock;
use super::json_file::{JsonFile, Plan, Traces};
use super::namesakes::is_of_kind;
use super::options::SetupOptions;
use super::user_file::{self, backup_of};

pub(crate) const OWN_STATUS_LINE: &str =
    "Your own status line stays. Call `agentgem statusline` from it, or use --replace-statusline.";

/// A file, with the entries that belong in it.
#[derive(Clone)]
pub(super) struct Target {
    path: PathBuf,
    entries: Vec<Entry>,
    noun: &'static str,
    /// Whether the agent takes a [`FolderLock`] to write it.
    is_locked: bool,
    allows_comments: bool,
}

impl Target {
    pub(super) fn settings_and_servers(agent: Agent, settings: &Path, servers: &Path) -> Result<Vec<Self>> {
        let target = |path, entries, noun| {
            Ok(Self { path: absolute(path)?, entries, noun, is_locked: true, allows_comments: false })
        };
        [target(settings, Entry::in_settings(agent), "entries"), target(servers, vec![Entry::Server], "MCP server")]
            .into_iter()
            .collect()
    }

    pub(super) fn hook_file(agent: Agent, file: &HookFile) -> Result<Vec<Self>> {
        let entries = Entry::in_settings(agent).into_iter().chain(file.has_servers.then_some(Entry::Server)).collect();
        let (path, noun) = (absolute(&file.path)?, if file.has_servers { "hooks and MCP server" } else { "hooks" });
        Ok(vec![Self { path, entries, noun, is_locked: false, allows_comments: file.allows_comments }])
    }

    fn hook_programs(&self) -> Vec<String> {
        let file = JsonFile::read(&self.path, Traces { is_set_up: true, ..Traces::default() }, self.allows_comments);
        file.map(|file| file.hook_programs(&self.entries)).unwrap_or_default()
    }

    fn plan(&self, options: SetupOptions, traces: &Traces) -> Result<Plan> {
        JsonFile::read(&self.path, traces.clone(), self.allows_comments)?.plan(&self.entries, options)
    }

    fn write(&self, options: SetupOptions, traces: &Traces, register: &Register) -> Result<Plan> {
        // The register names every file that may have entries of ours, even after a failure half-way.
        if !options.remove {
            register.note(&self.path, true)?;
        }
        let needs_lock = self.is_locked && self.plan(options, traces)?.change.is_change();
        let _lock = if needs_lock { FolderLock::take(&self.path)? } else { None };
        let plan = user_file::edit(|| self.plan(options, traces))?;
        register.note(&self.path, plan.has_ours)?;
        Ok(plan)
    }

    fn describe(&self, plan: &Plan, options: SetupOptions) -> Vec<String> {
        let (noun, path) = (self.noun, self.path.display());
        let done = match options {
            SetupOptions { dry_run: true, .. } => plan.diff.clone(),
            _ if !self.entries.iter().any(|entry| entry.is_wanted(options, false)) => {
                format!("Removed our {noun} from {path}")
            }
            _ if plan.had_ours => format!("Updated our {noun} in {path}"),
            _ => format!("Added our {noun} to {path}"),
        };
        let left = plan.left.iter().map(|entry| {
            let name = entry.name();
            format!(
                "The {name} in {path} stays and still runs agentgem, since you wrote or changed it; delete it there."
            )
        });
        plan.change.is_change().then_some(done).into_iter().chain(left).collect()
    }
}

fn traces_in(targets: &[Target], register: &Register) -> Traces {
    let programs: Vec<_> = targets.iter().flat_map(Target::hook_programs).collect();
    let is_known = |target: &Target| register.files().contains(&target.path) || backup_of(&target.path).exists();
    Traces { is_set_up: !programs.is_empty() || targets.iter().any(is_known), programs }
}

#[derive(Default)]
pub(crate) struct Preview {
    pub(crate) is_change: bool,
    pub(crate) has_own_status_line: bool,
}

pub(super) fn preview(targets: &[Target], options: SetupOptions, register: &Register) -> Result<Preview> {
    let (traces, mut preview) = (&traces_in(targets, register), Preview::default());
    for target in targets {
        let plan = target.plan(options, traces)?;
        preview.is_change |= plan.change.is_change();
        preview.has_own_status_line |= plan.has_own_status_line;
    }
    Ok(preview)
}

/// Returns what to tell the user.
pub(super) fn run(agent: Agent, targets: &[Target], options: SetupOptions, register: &Register) -> Result<String> {
    if !options.dry_run {
        targets
            .iter()
            .try_for_each(|target| JsonFile::set_damaged_backup_aside(&target.path, target.allows_comments))?;
    }
    let traces = &traces_in(targets, register);
    // A file that does not parse stops it all, before anything is written.
    targets.iter().try_for_each(|target| target.plan(options, traces).map(drop))?;

    let (mut said, mut is_changed, mut has_own_status_line) = (Vec::new(), false, false);
    for target in targets {
        let plan =
            if options.dry_run { target.plan(options, traces) } else { target.write(options, traces, register) }?;
        said.extend(target.describe(&plan, options));
        is_changed |= plan.change.is_change();
        has_own_status_line |= plan.has_own_status_line;
    }
    if said.is_empty() {
        said.push(options.unchanged(agent));
    } else if is_changed && !options.dry_run {
        said.push("This takes effect in new sessions.".to_owned());
    }
    if has_own_status_line && !options.remove {
        said.push(OWN_STATUS_LINE.to_owned());
    }
    Ok(said.join("\n"))
}

/// Undoes the `usual` targets, and the files of their names that were set up under another environment.
pub(super) fn undo_all(agent: Agent, usual: &[Target], register: &Register, host: &dyn Host) -> Result<Vec<String>> {
    let listed = register.files();
    let namesakes = |usual: &Target| {
        let others = listed.iter().filter(|path| is_of_kind(path, &usual.path, agent, host) && **path != usual.path);
        others.chain([&usual.path]).map(|path| Target { path: path.clone(), ..usual.clone() }).collect::<Vec<_>>()
    };
    let targets: Vec<_> = usual.iter().flat_map(namesakes).collect();
    targets.iter().try_for_each(|target| JsonFile::set_damaged_backup_aside(&target.path, target.allows_comments))?;
    let (is_usual_set_up, programs) = (traces_in(usual, register).is_set_up, traces_in(&targets, register).programs);

    let mut done = Vec::new();
    for target in &targets {
        let is_listed = listed.contains(&target.path);
        let traces = Traces { is_set_up: is_listed || is_usual_set_up, programs: programs.clone() };
        // A broken file that we never changed is none of our business.
        if is_listed || target.plan(SetupOptions::REMOVAL, &traces).is_ok() {
            let plan = target.write(SetupOptions::REMOVAL, &traces, register)?;
            done.extend(target.describe(&plan, SetupOptions::REMOVAL));
        }
    }
    Ok(done)
}
