//! Going to a session, with a real X server, notification server, terminal and tmux.

use std::os::unix::fs::symlink;

use super::tmux::{Tmux, agentgem};
use super::{BLOATED, LEAN, SHOP, event, text_of};
use crate::support::{Claude, Finish, Home, Pi, Process, start_bus, until, until_some};

/// A shell command that plays the client of `log`, and keeps whatever is typed into it.
fn client_of(home: &Home, log: &Claude) -> String {
    home.write(&format!("{}.start", log.id), event("SessionStart", &log.path).to_string());
    let hook = format!("CLAUDE_PID=$$ {} hook --state --agent claude", agentgem(home));
    format!("{hook} < ~/{0}.start; touch ~/{0}.ready; cat >> ~/typed", log.id)
}

fn two_sessions(home: &Home) -> [Claude; 2] {
    [(); 2].map(|()| {
        let log = Claude::new(home, SHOP);
        log.turn(LEAN);
        log
    })
}

fn await_clients(home: &Home, logs: &[Claude]) {
    until("the clients", || logs.iter().all(|log| home.path(&format!("{}.ready", log.id)).exists()));
}

fn start_display(home: &mut Home) -> [Process; 2] {
    let mut server = home.spawn(home.program("Xvfb").args(["-displayfd", "1", "-nolisten", "tcp", "-noreset"]));
    home.env.insert("DISPLAY", format!(":{}", server.stdout().next().unwrap()));
    let manager = home.spawn(&mut home.program("openbox"));
    until("the window manager", || xdotool(home, &["get_num_desktops"]).is_some());
    [manager, server]
}

fn xdotool(home: &Home, arguments: &[&str]) -> Option<String> {
    let output = home.program("xdotool").args(arguments).finish();
    output.status.success().then(|| String::from_utf8(output.stdout).unwrap().trim().to_owned())
}

fn await_window(home: &Home, title: &str) {
    until(title, || xdotool(home, &["getactivewindow", "getwindowname"]).is_some_and(|name| name == title));
}

fn open_terminal(home: &Home, title: &str, command: &[String]) -> Process {
    let terminal = home.spawn(home.program("xterm").args(["-T", title, "-e"]).args(command));
    await_window(home, title);
    terminal
}

fn shell(script: &str) -> [String; 3] {
    ["sh", "-c", script].map(Into::into)
}

#[test]
fn a_click_in_dunst_lands_in_the_right_one_of_two_panes() {
    let mut home = Home::new();
    let (_display, _bus, logs) = (start_display(&mut home), start_bus(&home), two_sessions(&home));
    let _dunst = home.spawn(&mut home.program("dunst"));
    let tmux = Tmux::start(&home, 80, 24, &client_of(&home, &logs[0]));
    tmux.run(&["split-window", &client_of(&home, &logs[1])]);
    await_clients(&home, &logs);
    let _agents = open_terminal(&home, "agents", &[&tmux.words()[..], &["attach".into()]].concat());
    let _other = open_terminal(&home, "other", &shell("cat"));
    let active_pane = || tmux.run(&["display-message", "-p", "#{pane_id}"]);
    assert_eq!(active_pane(), "%1");

    let _daemon = home.daemon(&["--nudge"]);
    logs[0].turn(BLOATED);
    let bubble = until_some("the notification", || xdotool(&home, &["search", "--onlyvisible", "--class", "Dunst"]));
    // In dunst it is the middle button that acts.
    xdotool(&home, &["mousemove", "--window", &bubble, "40", "20", "click", "2"]).unwrap();
    until("the session's pane", || active_pane() == "%0");
    await_window(&home, "agents");
    assert_eq!(text_of(&home, "typed"), "");
}

#[test]
fn outside_tmux_the_terminals_window_is_raised() {
    let mut home = Home::new();
    let (_display, logs) = (start_display(&mut home), two_sessions(&home));
    // Not every terminal names its window.
    let without_name = format!("exec env -u WINDOWID sh -c {}", shlex::try_quote(&client_of(&home, &logs[1])).unwrap());
    let _terminals = [
        open_terminal(&home, "first", &shell(&client_of(&home, &logs[0]))),
        open_terminal(&home, "second", &shell(&without_name)),
    ];
    await_clients(&home, &logs);
    for (log, title) in logs.iter().zip(["first", "second"]) {
        // A service may not know the display.
        assert!(home.command(&["focus", &log.id]).env_remove("DISPLAY").finish().status.success());
        await_window(&home, title);
    }
}

#[test]
fn a_terminal_is_switched_to_the_tmux_session_and_with_no_name_the_neediest_is_meant() {
    let home = Home::new();
    let logs = two_sessions(&home);
    logs[0].turn(BLOATED);
    let tmux = Tmux::start(&home, 80, 24, &client_of(&home, &logs[0]));
    tmux.run(&["new-window", "cat"]);
    tmux.run(&["new-session", "-d", "-s", "other", &client_of(&home, &logs[1])]);
    await_clients(&home, &logs);
    assert!(home.text(&["focus", &logs[1].id]).contains("attach -t '%2'"));

    let attach = format!("{} attach -t other", tmux.words().join(" "));
    let mut script = home.program("script");
    let _terminal =
        home.spawn(script.args(["-qc", &attach, "/dev/null"]).env("TERM", "xterm").stdin(std::process::Stdio::piped()));
    let shown = || tmux.run(&["list-clients", "-F", "#{pane_id}"]);
    until("the terminal", || shown() == "%2");
    home.text(&["focus"]);
    assert_eq!(shown(), "%0");
}

#[test]
fn a_client_with_no_hook_is_found_by_its_name_and_its_folder() {
    let home = Home::new();
    let project = home.write("shop/README", "").with_file_name("").canonicalize().unwrap();
    let mut log = Pi::new(&home, project.to_str().unwrap());
    log.turn(LEAN);
    symlink("/bin/sh", home.path("pi")).unwrap();
    let tmux = Tmux::start(&home, 80, 24, "cd ~/shop && exec ~/pi -c 'echo up; read line'");
    until("the client", || tmux.screen() == "up");
    tmux.run(&["split-window", "exec ~/pi"]);
    home.text(&["focus", &log.id]);
    assert_eq!(tmux.run(&["display-message", "-p", "#{pane_id}"]), "%0");
}
