//! Replaces this process with an agent, which so has the terminal, the signals and the exit status to itself.

use std::convert::Infallible;
use std::io::{self, IsTerminal, Seek, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Error, Result, bail, ensure};
use logs::Session;
use settings::Folders;
use tempfile::NamedTempFile;
use transcript::{Agent, FirstPrompt};

/// Deletes the file `$2` once the process `$1` has ended, however it ends.
const DELETE_AFTER: &str = r#"while kill -0 "$1"; do sleep 1; done; rm -f -- "$2""#;

/// Returns only if `agent` could not be started.
pub(super) fn agent(agent: Agent, session: &Session, brief: &str, folders: &Folders) -> Error {
    let Err(error) = exec(agent, session, brief, folders);
    error.context(format!("cannot start {}", agent.profile().title))
}

fn exec(agent: Agent, session: &Session, brief: &str, folders: &Folders) -> Result<Infallible> {
    let (launch, id) = (agent.profile().launch, session.short_id());
    let by_hand = format!("start it where the work is now, and paste what `agentgem handoff {id} --copy` copies");
    let Some(folder) = session.start_folder.as_deref().map(Path::new) else {
        bail!("the log of session {id} names no folder; {by_hand}");
    };
    ensure!(folder.is_dir(), "the session's folder {} is gone; {by_hand}", folder.display());
    ensure!(
        io::stdin().is_terminal() && io::stdout().is_terminal(),
        "it needs a terminal, which a pipe or an agent's shell is not; in one, run `agentgem handoff {id} --to {agent}`"
    );

    let mut command = Command::new(launch.program);
    command.current_dir(folder).env("PWD", folder);
    for any in Agent::ALL.iter().map(|any| any.profile().launch) {
        for variable in any.id_variables.iter().chain(any.session_variables) {
            command.env_remove(variable);
        }
    }
    // If the agent does not start, dropping this deletes the file.
    let file;
    match (launch.first_prompt)(brief) {
        FirstPrompt::Input(text) => command.stdin(private_file(&text, folders)?.into_file()),
        FirstPrompt::Arguments(arguments) => command.args(arguments),
        FirstPrompt::File(arguments) => {
            file = private_file(brief, folders)?;
            delete_after_exit(file.path())?;
            command.args(arguments(file.path()))
        }
    };
    match command.exec() {
        error if error.kind() == io::ErrorKind::NotFound => bail!("`{}` is not on PATH", launch.program),
        error => Err(error).with_context(|| format!("cannot run `{}` in {}", launch.program, folder.display())),
    }
}

/// It lies where the system clears up, in case the power goes before we can.
fn private_file(text: &str, folders: &Folders) -> Result<NamedTempFile> {
    let runtime = folders.runtime.as_deref().and_then(Path::parent).filter(|folder| folder.is_dir());
    let folder = runtime.map_or_else(std::env::temp_dir, Path::to_owned);
    let write = || -> io::Result<_> {
        let mut file = tempfile::Builder::new().prefix("agentgem-brief-").suffix(".md").tempfile_in(&folder)?;
        file.write_all(text.as_bytes())?;
        file.rewind()?;
        Ok(file)
    };
    write().with_context(|| format!("cannot write the brief in {}", folder.display()))
}

/// Nothing tells when an agent has read the file: it may first ask its user to log in.
fn delete_after_exit(file: &Path) -> Result<()> {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", DELETE_AFTER, "agentgem", &std::process::id().to_string()]).arg(file).current_dir("/");
    // In a group of its own, it outlasts Ctrl-C and the closing of the terminal.
    shell.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0);
    shell.spawn().map(drop).context("cannot run /bin/sh")
}
