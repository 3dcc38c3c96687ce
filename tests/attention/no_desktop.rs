//! Nudges on a machine with no notification server. The recipes are taken from the manual.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::process::Stdio;
use std::sync::mpsc;

use serde_json::Value;

use super::tmux::Tmux;
use super::{MIXED, event, stand_in, text_of};
use crate::support::{Claude, Finish, Home, WAIT_TIMEOUT, until};

const MANUAL: &str = include_str!("../../docs/notifications.md");
const AWKWARD_PROJECT: &str = "/home/dev/a;b \u{1b}[1m\u{7} #(touch x) %H $(touch x) 'é\"";

fn recipe(word: &str) -> &'static str {
    let mut blocks = MANUAL.split("```toml\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    blocks.find(|block| block.contains(word)).unwrap()
}

#[test]
fn over_ssh_the_hook_raises_the_terminals_own_notification() {
    for (terminal, is_remote, opening) in [
        ("xterm-256color", false, None),
        ("xterm-256color", true, Some("\x1b]9;AgentGem — context is heavy. Now mixed")),
        ("xterm-kitty", true, Some("\x1b]99;;AgentGem")),
        ("foot", true, Some("\x1b]777;notify;AgentGem — context is heavy;Now mixed")),
    ] {
        let home = Home::new();
        let log = Claude::new(&home, AWKWARD_PROJECT);
        log.turn(MIXED);
        let mut hook = home.command(&["hook"]);
        hook.env("TERM", terminal).envs(is_remote.then_some(("SSH_CONNECTION", "here")));
        let input = File::open(home.write("input", event("Stop", &log.path).to_string())).unwrap();
        let answer: Value = serde_json::from_slice(&hook.stdin(input).finish().stdout).unwrap();
        let sequence = answer["terminalSequence"].as_str();
        assert!(answer["systemMessage"].is_string() && sequence.is_some() == is_remote, "{answer}");
        if let Some((sequence, opening)) = sequence.zip(opening) {
            let text = sequence.strip_prefix(opening).and_then(|rest| rest.strip_suffix('\x07')).expect(sequence);
            assert!(text.contains("a,b") && !text.contains(char::is_control), "{text:?}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_recipe_for_tmux_shows_the_nudge_as_text() {
    let mut home = Home::new();
    home.configure(recipe("tmux"));
    let server = format!("{},0,0", home.path("tmux").display());
    home.env.extend([("TMUX", server), ("TERM", "xterm".into()), ("LANG", "C.UTF-8".into())]);
    let tmux = Tmux::start(&home, 200, 24, "cat");
    let attach = format!("stty cols 200 rows 24; env -u TMUX {} attach", tmux.words().join(" "));
    let _terminal = home.spawn(home.program("script").args(["-qfc", &attach, "screen"]).stdin(Stdio::piped()));
    until("the terminal", || !tmux.run(&["list-clients"]).is_empty());

    let _daemon = home.daemon(&["--nudge"]);
    Claude::new(&home, AWKWARD_PROJECT).turn(MIXED);
    until("the message", || text_of(&home, "screen").contains("#(touch x) %H $(touch x)"));
    assert!(text_of(&home, "screen").contains("Now mixed") && !home.path("x").exists());
}

#[test]
fn the_recipe_for_ntfy_posts_the_nudge() {
    let (home, server, (sender, posts)) = (Home::new(), TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    assert!(recipe("ntfy").contains("https://ntfy.sh"));
    home.configure(recipe("ntfy").replace("https://ntfy.sh", &format!("http://{}", server.local_addr().unwrap())));
    std::thread::spawn(move || {
        let mut request = BufReader::new(server.accept().unwrap().0);
        let head: Vec<_> = request.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        let length = head.iter().find_map(|line| line.strip_prefix("Content-Length: ")).unwrap().parse().unwrap();
        let body: Value = serde_json::from_reader(request.by_ref().take(length)).unwrap();
        request.get_mut().write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n").unwrap();
        sender.send((head[0].clone(), body)).unwrap();
    });
    let _daemon = home.daemon(&["--nudge"]);
    Claude::new(&home, AWKWARD_PROJECT).turn(MIXED);
    let (request, body) = posts.recv_timeout(WAIT_TIMEOUT).unwrap();
    assert!(request.starts_with("POST / ") && body["topic"].is_string() && body["title"].is_string(), "{body}");
    assert!(body["message"].as_str().unwrap().contains("$(touch x) 'é\""), "{body}");
    until("the nudge to count as sent", || home.json(&["nudges"])["nudges"][0]["sent"] == true);
}

#[cfg(target_os = "linux")]
#[test]
fn under_wsl_the_doctor_prints_a_config_that_hands_the_nudge_to_powershell() {
    let mut home = Home::new();
    stand_in(&mut home, "powershell.exe", "printf '%s\\n' \"$#\" \"$4\" > ~/arguments; cat > ~/input");
    home.env.insert("WSL_DISTRO_NAME", "Debian".into());
    let said = String::from_utf8(home.run(&["doctor"]).stdout).unwrap();
    home.configure(&said[said.find("\n[nudge]").expect(&said)..]);
    let _daemon = home.daemon(&["--nudge"]);
    Claude::new(&home, AWKWARD_PROJECT).turn(MIXED);
    until("the nudge", || text_of(&home, "input").contains("Now mixed"));
    let arguments = text_of(&home, "arguments");
    assert!(arguments.starts_with("4\n") && arguments.contains(".Show($toast)"), "{arguments}");
}
