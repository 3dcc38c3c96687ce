//! What `setup` says of the guard, which it advises only where that pays. The figures are from `docs/guard-replay.md`.

use transcript::{Agent, GuardPlace};

use super::options::SetupOptions;

/// For the agents that have no hook on tool output.
const LINES: &str = "\
## Long command output

Put `agentgem run --` before any command that may print a lot, such as tests, builds, logs and searches:
`agentgem run -- cargo test`. For a pipeline, use `agentgem run -- sh -c '...'`. Do not use it on output that goes
to a file or to another program. If the output ends with a note that names `agentgem recall ID`, lines were left out:
get them with `agentgem recall ID --lines A-B` or `--grep PATTERN` instead of running the command again.";

pub(super) fn of(agent: Agent, options: SetupOptions) -> Option<String> {
    let (adapter, place) = (agent.adapter(), agent.adapter().guard());
    if options.remove {
        return (place == GuardPlace::Run)
            .then(|| "If you added our lines to AGENTS.md, delete them there.".to_owned());
    }
    let replay = format!("`agentgem guard replay --agent {agent}` tries it on your own sessions.");
    if !options.guard {
        // Old output is paid for again with every request, so that is where shortening gains most.
        return (place == GuardPlace::Context).then(|| format!("--guard also shortens old tool output. {replay}"));
    }
    let mut said: Vec<String> = adapter.guard_caveat().map(str::to_owned).into_iter().chain([replay]).collect();
    if place == GuardPlace::Run {
        said.push(format!("To use it, add these lines to your AGENTS.md.\n\n{LINES}"));
    }
    Some(said.join("\n"))
}
