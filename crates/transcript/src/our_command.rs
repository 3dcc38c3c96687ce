//! Tells our commands in an agent's JSON files from the user's own.

use std::path::Path;
use std::{env, fs};

use serde_json::Value;

pub struct OurCommand {
    pub program: String,
    flags: Vec<String>,
}

impl OurCommand {
    /// `None` unless `entry` runs nothing but `agentgem SUBCOMMAND`, wherever the program was at the time.
    pub fn of(entry: &Value, subcommand: &str) -> Option<Self> {
        let words = shlex::split(entry["command"].as_str()?)?;
        let [program, own, flags @ ..] = &words[..] else { return None };
        let are_flags = words[1..].windows(2).all(|pair| pair[1].starts_with("--") || pair[0] == "--agent");
        (own == subcommand && are_flags && is_us(Path::new(program)))
            .then(|| Self { program: program.clone(), flags: flags.to_vec() })
    }

    pub fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|own| own == flag)
    }
}

/// The user may have given this program another name.
fn is_us(program: &Path) -> bool {
    program.ends_with("agentgem")
        || env::current_exe().and_then(|own| Ok(fs::canonicalize(own)? == fs::canonicalize(program)?)).unwrap_or(false)
}
