//! Input at and past each limit, under a cap of 400 MiB.

mod lines;
mod logs;
mod settings;

use std::process::Output;

use serde_json::Value;

use super::rig::Rig;
use crate::support::Finish;

const MIB: usize = 1 << 20;
const CAP: &str = "--data=419430400";

impl Rig {
    fn run_capped(&self, arguments: &[&str]) -> Output {
        self.require(&["prlimit", "--version"], "install util-linux");
        self.program("prlimit").arg(CAP).arg(self.watcher().get_program()).args(arguments).finish()
    }

    #[track_caller]
    fn capped(&self, arguments: &[&str]) -> String {
        let output = self.run_capped(arguments);
        assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn capped_json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.capped(&[arguments, &["--json"]].concat())).unwrap()
    }

    #[track_caller]
    fn refusal(&self, arguments: &[&str]) -> String {
        let output = self.run_capped(arguments);
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(matches!(output.status.code(), Some(1 | 2)), "{arguments:?}: {stderr}");
        stderr
    }

    /// What `status` says of the files that were not read in full.
    fn incomplete(&self) -> String {
        self.capped(&["warm", "--no-index"]);
        self.capped_json(&["status"])["reading"]["incomplete"].to_string()
    }
}
