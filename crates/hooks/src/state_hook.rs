//! Notes what a client says of itself, which its log does not. It gives the agent no answer.

use anyhow::Result;
use logs::Log;
use settings::{Folders, Machine, processes};
use store::clients::{ClientNote, ClientNotes};
use transcript::Agent;

/// For the `input` that `agent` gives its hook.
pub fn note(agent: Agent, input: &str, folders: &Folders) -> Result<()> {
    let Some(report) = agent.adapter().signs().read(input, &Machine::new(folders)) else { return Ok(()) };
    let note = ClientNote {
        activity: report.activity,
        client: report.client_pid.map(processes::describe),
        terminal: report.shares_terminal.then(processes::own_terminal).unwrap_or_default(),
    };
    let log = Log::new(agent, report.log).in_its_database();
    Ok(ClientNotes::in_folder(&folders.data).write(agent, &log.path, &note)?)
}
