//! Puts text on the clipboard of the person at the keyboard.
//!
//! On Linux a copy lasts only while a process offers it. The desktop's own tools leave one behind for that.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

/// A tool waits for good on a desktop that is frozen.
const TOOL_TIMEOUT: Duration = Duration::from_secs(5);

pub(super) enum Destination {
    Desktop,
    /// A terminal does not say whether it took the text.
    Terminal {
        /// Why each of the desktop's tools did not.
        passed_over: Vec<String>,
    },
}

pub(super) fn copy(text: &str) -> Result<Destination> {
    // Over SSH, this machine's desktop is not the one that the user sees.
    let is_remote = is_set("SSH_CONNECTION") || is_set("SSH_TTY");
    let mut failures = Vec::new();
    if is_remote && to_terminal(text).is_ok() {
        return Ok(Destination::Terminal { passed_over: failures });
    }
    for (command, input) in desktop_tools(text) {
        match feed(command, &input) {
            Ok(()) => return Ok(Destination::Desktop),
            Err(error) => failures.push(format!("{error:#}")),
        }
    }
    match to_terminal(text) {
        Ok(()) => Ok(Destination::Terminal { passed_over: failures }),
        Err(error) if failures.is_empty() => {
            bail!("there is no desktop (neither WAYLAND_DISPLAY nor DISPLAY is set), and {error}")
        }
        Err(error) => bail!("{}; and {error}", failures.join("; ")),
    }
}

fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}

/// The commands that may reach a clipboard here, best first, each with its input.
fn desktop_tools(text: &str) -> Vec<(&'static [&'static str], Vec<u8>)> {
    let mut tools: Vec<(&[&str], Vec<u8>)> = Vec::new();
    if cfg!(target_os = "macos") {
        // It reads its input in the locale's encoding.
        tools.push((&["env", "LC_ALL=en_US.UTF-8", "pbcopy"], text.into()));
    }
    if is_set("WSL_DISTRO_NAME") {
        // It would read UTF-8 as the console's code page.
        tools.push((&["clip.exe"], text.encode_utf16().flat_map(u16::to_le_bytes).collect()));
    }
    if is_set("WAYLAND_DISPLAY") {
        tools.push((&["wl-copy", "--type", "text/plain;charset=utf-8"], text.into()));
    }
    if is_set("DISPLAY") {
        tools.push((&["xclip", "-selection", "clipboard"], text.into()));
        tools.push((&["xsel", "--clipboard", "--input"], text.into()));
    }
    tools
}

fn to_terminal(text: &str) -> Result<()> {
    // By default tmux drops the sequence when a program sends it, but sends it itself when asked.
    if is_set("TMUX") && feed(&["tmux", "load-buffer", "-w", "-"], text.as_bytes()).is_ok() {
        return Ok(());
    }
    let sequence = format!("\x1b]52;c;{}\x07", STANDARD.encode(text));
    let sent = File::options().write(true).open("/dev/tty").and_then(|mut tty| tty.write_all(sequence.as_bytes()));
    sent.context("there is no terminal to ask")
}

fn feed(command: &[&str], input: &[u8]) -> Result<()> {
    let program = command[0];
    // What the tool leaves running must neither hold our output open nor end with our job.
    let spawned = Command::new(program)
        .args(&command[1..])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .process_group(0)
        .spawn();
    let mut tool = spawned.map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => anyhow!("{program} is not installed"),
        _ => anyhow!("cannot run {program}: {error}"),
    })?;
    let written = tool.stdin.take().map_or(Ok(()), |mut stdin| stdin.write_all(input));

    let start = Instant::now();
    let status = loop {
        match tool.try_wait()? {
            Some(status) => break status,
            None if start.elapsed() < TOOL_TIMEOUT => std::thread::sleep(Duration::from_millis(10)),
            None => {
                tool.kill()?;
                bail!("{program} did not answer within {} seconds", TOOL_TIMEOUT.as_secs());
            }
        }
    };
    if !status.success() {
        let said = String::from_utf8_lossy(&tool.wait_with_output()?.stderr).into_owned();
        bail!("{program} failed ({status}): {}", transcript::one_line(&said, 200));
    }
    // Not the `io::Error` itself: a closed pipe would pass for our own output's.
    written.map_err(|error| anyhow!("{program} did not take the text: {error}"))
}
