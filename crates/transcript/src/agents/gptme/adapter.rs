//! gptme loads our plugin from a folder that its config names.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::settings::{project_files, user_folder};
use super::signs::GptmeSigns;
use crate::carry::plugin;
use crate::{
    Adapter, Carry, CarryEvent, ClientSigns, Extension, GuardPlace, Host, Integration, Package, Readiness, Syntax,
};

/// gptme puts the folder above a plugin on Python's path, so that one is ours too.
const PACKAGE: Package = Package {
    folder: "agentgem/agentgem_carry",
    name: "agentgem_carry",
    marker: "__init__.py",
    config: "config.toml",
    entry: "~/.config/gptme/agentgem/agentgem_carry",
};

pub(super) struct GptmeAdapter;

fn extension(folder: PathBuf) -> Extension {
    Extension {
        folder,
        noun: "plugin",
        file: "agentgem/agentgem_carry/hooks/brief.py",
        source: include_str!("../../../../../extensions/gptme/agentgem_carry/hooks/brief.py"),
        signature: "# Installed by `agentgem setup gptme`",
        reload: None,
        package: Some(PACKAGE),
    }
}

impl Adapter for GptmeAdapter {
    fn guard(&self) -> GuardPlace {
        GuardPlace::Run
    }

    fn integration(&self, host: &dyn Host) -> Integration {
        Integration::Extension(extension(user_folder(host)))
    }

    fn carry(&self) -> &'static dyn Carry {
        &GptmeAdapter
    }

    fn signs(&self) -> &'static dyn ClientSigns {
        &GptmeSigns
    }
}

impl Carry for GptmeAdapter {
    /// Its /clear only wipes the screen.
    fn command(&self) -> &'static str {
        "/compact"
    }

    fn read(&self, input: &str, _: &dyn Host) -> Option<CarryEvent> {
        plugin::read(input)
    }

    fn answer(&self, brief: &str, notice: &str) -> String {
        plugin::answer(brief, notice)
    }

    fn account(&self, host: &dyn Host, _: &Path) -> PathBuf {
        user_folder(host)
    }

    fn readiness(&self, host: &dyn Host, account: &Path, start_folder: Option<&str>) -> Readiness {
        let installed = plugin::readiness(host, &extension(account.to_owned()));
        if installed != Readiness::Ready {
            return installed;
        }
        let Package { name, entry, .. } = PACKAGE;
        let user = ["config.local.toml", PACKAGE.config].map(|file| account.join(file));
        let (file, paths) = plugin_list(host, &user, "paths").unwrap_or((&user[1], Vec::new()));
        if !paths.iter().any(|path| host.expand(path) == host.expand(entry)) {
            let fix = format!("Add \"{entry}\" to `paths` under [plugins] there.");
            return Readiness::blocked(format!("{} does not name our plugin", file.display()), fix);
        }
        // The user's list and the project's add up, and an empty sum lets every plugin in.
        let project = project_files(host, start_folder);
        let lists: Vec<_> =
            [&user[..], &project].into_iter().filter_map(|files| plugin_list(host, files, "enabled")).collect();
        let is_allowed = lists.iter().flat_map(|(_, names)| names).any(|allowed| allowed == name);
        match lists.iter().find(|(_, names)| !names.is_empty()) {
            Some((file, _)) if !is_allowed => Readiness::blocked(
                format!("{} enables only other plugins", file.display()),
                format!("Add \"{name}\" to `enabled` under [plugins] there."),
            ),
            _ => Readiness::Ready,
        }
    }

    /// gptme loads plugins only at its start, which is when it writes the conversation's lock.
    fn reaches(&self, host: &dyn Host, log: &Path, _: Option<[u32; 3]>) -> bool {
        let Extension { folder, file, .. } = extension(user_folder(host));
        host.modified(&log.with_file_name(".lock"))
            .is_none_or(|started| Some(started) >= host.modified(&folder.join(file)))
    }
}

/// The list `key` of `[plugins]`, from the first of `files` that has it.
fn plugin_list<'a>(host: &dyn Host, files: &'a [PathBuf], key: &str) -> Option<(&'a PathBuf, Vec<String>)> {
    files.iter().find_map(|file| {
        let config = host.settings(file, Syntax::Toml);
        Some((file, config["plugins"][key].as_array()?.iter().filter_map(Value::as_str).map(str::to_owned).collect()))
    })
}
