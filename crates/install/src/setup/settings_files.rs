//! The set-up of an agent that takes hooks, a status line and MCP servers from JSON files.

use std::path::{Path, PathBuf, absolute};

use anyhow::{Context, Result};
use serde_json::Value;
use store::setups::Register;
use transcript::{Agent, SettingsFiles};

use super::entries;
use super::json_file::JsonFile;
use super::options::SetupOptions;

/// What is to become of one file.
struct Plan {
    file: JsonFile,
    new: Value,
    without_ours: Value,
}

impl Plan {
    fn new(path: &Path, agent: Agent, files: &SettingsFiles, options: SetupOptions) -> Result<Self> {
        let file = JsonFile::read(absolute(path)?)?;
        let without_ours = entries::without_ours(&file, agent);
        let new = match without_ours.clone() {
            value if options.remove => Ok(value),
            value if path == files.servers => entries::with_server(value),
            value => entries::with_hooks(value, file.value(), files.hooks, options)
                .and_then(|value| if options.carry { entries::with_carry(value, agent) } else { Ok(value) }),
        };
        let new = new.with_context(|| format!("nothing was changed, because of {}", file.path.display()))?;
        Ok(Self { file, new, without_ours })
    }
}

pub(super) fn run(agent: Agent, files: &SettingsFiles, options: SetupOptions, register: &Register) -> Result<String> {
    let (title, plan) = (agent.profile().title, |path| Plan::new(path, agent, files, options));
    // Everything is worked out before anything is written, so a file that does not parse stops it all.
    let (settings, servers) = (plan(&files.settings)?, plan(&files.servers)?);

    let mut said = Vec::new();
    for Plan { file, new, without_ours } in [&settings, &servers] {
        if !options.dry_run {
            register.note(&file.path, !options.remove)?;
            file.write(new, without_ours)?;
        }
        if new != file.value() {
            said.push(if options.dry_run {
                file.diff(new)
            } else {
                describe(file, without_ours, files, options.remove)
            });
        }
    }
    if said.is_empty() {
        said.push(format!("{title} {}.", if options.remove { "has nothing of ours" } else { "is set up already" }));
    } else if !options.dry_run {
        said.push("This takes effect in new sessions.".to_owned());
    }
    if options.guard && !options.dry_run {
        said.push("The guard shortens oversized Bash and MCP results; `agentgem savings` adds that up.".to_owned());
    }
    if !options.remove && !entries::has_our_status_line(&settings.new) {
        said.push(
            "Your own status line stays. Call `agentgem statusline` from it, or use --replace-statusline.".to_owned(),
        );
    }
    Ok(said.join("\n"))
}

pub(super) fn undo_all(agent: Agent, files: &SettingsFiles, register: &Register) -> Result<Vec<String>> {
    let (listed, usual) = (register.files(), [absolute(&files.settings)?, absolute(&files.servers)?]);
    let is_this_agents = |path: &&PathBuf| usual.iter().any(|usual| usual.file_name() == path.file_name());
    let mut done = Vec::new();
    for path in listed.iter().filter(is_this_agents).chain(&usual) {
        let file = match JsonFile::read(path.clone()) {
            // A broken file that we never changed is none of our business.
            Err(_) if !listed.contains(path) => continue,
            file => file?,
        };
        let new = entries::without_ours(&file, agent);
        file.write(&new, &new)?;
        register.note(path, false)?;
        if new != *file.value() {
            done.push(describe(&file, &new, files, true));
        }
    }
    Ok(done)
}

fn describe(file: &JsonFile, without_ours: &Value, files: &SettingsFiles, is_removal: bool) -> String {
    let path = &file.path;
    let what = if path.file_name() == files.servers.file_name() { "MCP server" } else { "entries" };
    if is_removal {
        format!("Removed our {what} from {}", path.display())
    } else if without_ours != file.value() {
        format!("Updated our {what} in {}", path.display())
    } else {
        format!("Added our {what} to {}", path.display())
    }
}
