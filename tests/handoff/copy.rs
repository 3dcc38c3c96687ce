//! `--copy`, with a real X server and a real tmux, and stand-ins for the other desktops' tools.

#![cfg(target_os = "linux")]

use std::fs;
use std::process::{Output, Stdio};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{LEAN, in_terminal, install, streams, worked};
use crate::support::{Finish, Home};

/// A home with one session, and its brief.
fn home_and_brief() -> (Home, String) {
    let home = Home::new();
    worked(&home, "Mend the café's menu ☕, and keep its prices.", LEAN, 0);
    let brief = home.json(&["handoff"])["text"].as_str().unwrap().to_owned();
    (home, brief)
}

/// Runs with no terminal, so that the one in which the tests run keeps its clipboard.
fn copy(home: &Home, flags: &[&str]) -> Output {
    let mut command = home.program("/usr/bin/setsid");
    command.arg("--wait").arg(home.command(&[]).get_program()).args(["handoff", "--copy"]).args(flags).finish()
}

/// What a terminal that was sent `screen` has on its clipboard.
fn copied_by_terminal(screen: &str) -> String {
    let (_, payload) = screen.split_once("\x1b]52;").expect(screen).1.split_once(';').unwrap();
    String::from_utf8(STANDARD.decode(payload.split(['\x07', '\x1b']).next().unwrap()).unwrap()).unwrap()
}

#[test]
fn the_copy_is_on_the_clipboard_after_the_command_has_ended() {
    let (mut home, brief) = home_and_brief();
    let mut server = home.spawn(home.program("Xvfb").args(["-displayfd", "1", "-nolisten", "tcp", "-noreset"]));
    home.env.insert("DISPLAY", format!(":{}", server.stdout().next().unwrap()));
    let (printed, said) = streams(&copy(&home, &[]));
    assert!(printed.is_empty() && said.starts_with("Copied the brief of session"), "{said}");
    assert_eq!(streams(&home.program("xclip").args(["-selection", "clipboard", "-out"]).finish()).0, brief);
    server.stop(rustix::process::Signal::TERM);
}

#[test]
fn wayland_gets_the_text_and_windows_gets_it_in_utf16() {
    let (mut home, brief) = home_and_brief();
    install(&mut home, "wl-copy", "cat > wayland");
    install(&mut home, "clip.exe", "cat > windows");
    home.env.insert("WAYLAND_DISPLAY", "wayland-0".into());
    let document: serde_json::Value = serde_json::from_slice(&copy(&home, &["--json"]).stdout).unwrap();
    assert_eq!(document["text"], brief);
    assert_eq!(fs::read_to_string(home.path("wayland")).unwrap(), brief);

    home.env.insert("WSL_DISTRO_NAME", "Debian".into());
    assert!(copy(&home, &[]).status.success());
    let bytes = fs::read(home.path("windows")).unwrap();
    let units: Vec<_> = bytes.chunks(2).map(|pair| u16::from_le_bytes([pair[0], pair[1]])).collect();
    assert_eq!(String::from_utf16(&units).unwrap(), brief);
}

#[test]
fn it_says_when_pasting_is_needless() {
    let (mut home, _) = home_and_brief();
    install(&mut home, "wl-copy", "cat > wayland");
    home.env.insert("WAYLAND_DISPLAY", "wayland-0".into());
    let says_so = || streams(&copy(&home, &[])).1.contains("no need to paste. Run /clear");
    assert!(!says_so());
    home.text(&["setup", "claude"]);
    assert!(says_so());
    home.configure("[carry]\nenabled = false\n");
    assert!(!says_so());
}

#[test]
fn over_ssh_the_terminal_is_asked_and_not_the_desktop_also_inside_tmux() {
    let (mut home, brief) = home_and_brief();
    install(&mut home, "wl-copy", "cat > wayland");
    home.env.extend([("WAYLAND_DISPLAY", "wayland-0".into()), ("SSH_CONNECTION", "::1 50000 ::1 22".into())]);
    // tmux passes the copy on a moment after it has taken it, so the pane stays until that shows.
    let screen = home.path("screen");
    let wait = "until grep -q ']52;' screen; do sleep 0.1; done";
    let in_tmux = format!("tmux -S tmux -f /dev/null new-session \"$AGENTGEM handoff --copy; {wait}\"");
    for line in ["$AGENTGEM handoff --copy", &in_tmux] {
        let mut terminal = in_terminal(&home, line);
        let mut terminal = home.spawn(terminal.stdin(Stdio::piped()).stdout(fs::File::create(&screen).unwrap()));
        assert!(terminal.wait().success());
        let shown = fs::read_to_string(&screen).unwrap();
        assert_eq!(copied_by_terminal(&shown), brief);
        assert!(!shown.contains("Copied") && !home.path("wayland").exists(), "{shown}");
    }
}

#[test]
fn when_nothing_takes_it_the_brief_is_printed_and_each_cause_is_named() {
    let (mut home, brief) = home_and_brief();
    let output = copy(&home, &[]);
    let (printed, error) = streams(&output);
    assert_eq!((output.status.code(), printed.trim_end()), (Some(1), brief.trim_end()));
    assert!(error.contains("no desktop") && error.contains("no terminal"), "{error}");

    install(&mut home, "xclip", "echo 'the display is gone' >&2; exit 1");
    home.env.extend([("PATH", home.path("bin").display().to_string()), ("DISPLAY", ":0".into())]);
    let (printed, error) = streams(&copy(&home, &[]));
    assert_eq!(printed.trim_end(), brief.trim_end());
    assert!(error.contains("the display is gone") && error.contains("xsel is not installed"), "{error}");

    let screen = streams(&in_terminal(&home, "$AGENTGEM handoff --copy").finish()).0;
    assert_eq!(copied_by_terminal(&screen), brief);
    assert!(screen.contains("the display is gone") && screen.contains("Asked the terminal"), "{screen}");
}
