//! For the agents that have no hook on tool output: lines that ask the model to use `run`.

use transcript::Agent;

use super::options::SetupOptions;

const LINES: &str = "\
## Long command output

Put `agentgem run --` before any command that may print a lot, such as tests, builds, logs and searches:
`agentgem run -- cargo test`. For a pipeline, use `agentgem run -- sh -c '...'`. Do not use it on output that goes
to a file or to another program. If the output ends with a note that names `agentgem recall ID`, lines were left out:
get them with `agentgem recall ID --lines A-B` or `--grep PATTERN` instead of running the command again.";

pub(super) fn advice(agent: Agent, options: SetupOptions) -> String {
    if options.remove {
        return "If you added our lines to AGENTS.md, delete them there.".to_owned();
    }
    if !options.guard {
        return format!(
            "`agentgem setup {agent} --guard` prints lines for your AGENTS.md that keep long output short."
        );
    }
    let caveat = agent.adapter().run_caveat().map(|caveat| format!("\n{caveat}")).unwrap_or_default();
    format!("To keep long output out of its context, add these lines to your AGENTS.md.{caveat}\n\n{LINES}")
}
