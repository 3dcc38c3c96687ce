//! Tells our commands in an agent's JSON files from the user's own.

use std::path::Path;

use serde_json::Value;

pub struct OurCommand {
    pub program: String,
    flags: Vec<String>,
}

impl OurCommand {
    /// `None` unless `entry` runs nothing but `agentgem SUBCOMMAND`, wherever the program was at the time.
    /// The user may have given it another name, which `is_this_program` knows.
    pub fn of(entry: &Value, subcommand: &str, is_this_program: impl Fn(&Path) -> bool) -> Option<Self> {
        let words = shlex::split(entry["command"].as_str()?)?;
        let [program, own, flags @ ..] = &words[..] else { return None };
        let are_flags = words[1..].windows(2).all(|pair| pair[1].starts_with("--") || pair[0] == "--agent");
        let is_us = |path: &Path| path.ends_with("agentgem") || is_this_program(path);
        (own == subcommand && are_flags && is_us(Path::new(program)))
            .then(|| Self { program: program.clone(), flags: flags.to_vec() })
    }

    pub fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|own| own == flag)
    }
}
