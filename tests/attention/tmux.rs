//! A tmux server of the test's own.

use crate::support::{Finish, Home};

pub(super) struct Tmux<'h>(&'h Home);

impl<'h> Tmux<'h> {
    /// With one pane of this size, which runs `command`.
    pub(super) fn start(home: &'h Home, columns: u32, rows: u32, command: &str) -> Self {
        let tmux = Self(home);
        tmux.run(&["new-session", "-d", "-x", &columns.to_string(), "-y", &rows.to_string(), command]);
        tmux
    }

    pub(super) fn words(&self) -> [String; 6] {
        ["tmux", "-u", "-f", "/dev/null", "-S", self.0.path("tmux").to_str().unwrap()].map(Into::into)
    }

    #[track_caller]
    pub(super) fn run(&self, arguments: &[&str]) -> String {
        let output = self.0.program("tmux").env_remove("COLUMNS").args(&self.words()[1..]).args(arguments).finish();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap().trim_end().to_owned()
    }

    pub(super) fn screen(&self) -> String {
        self.run(&["capture-pane", "-p"])
    }
}

impl Drop for Tmux<'_> {
    fn drop(&mut self) {
        let _ = self.0.program("tmux").args(&self.words()[1..]).arg("kill-server").status();
    }
}

/// The binary, as a word of a shell command.
pub(super) fn agentgem(home: &Home) -> String {
    shlex::try_quote(home.command(&[]).get_program().to_str().unwrap()).unwrap().into_owned()
}
