//! Whatever is wrong, the hook exits with 0, and delivers if it can.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use rustix::process::Signal;
use serde_json::{Value, json};

use super::client::{Client, answer, brief, set_up, worked};
use super::{HEAVY, LEAN};
use crate::support::{Finish, Home, until};

#[test]
fn garbage_gets_no_answer() {
    let home = Home::new();
    let [empty, binary] = [home.write("empty.jsonl", ""), home.write("binary.jsonl", [0xff; 4096])];
    assert!(home.program("mkfifo").arg("pipe.jsonl").finish().status.success());
    let mut inputs = [&b""[..], b"{", b"[1]", b"null", b"\xff\xfe", br#"{"event":"fresh"}"#].map(Vec::from).to_vec();
    for log in [json!(null), json!(7), json!("/"), json!("gone"), json!("pipe.jsonl"), json!(empty), json!(binary)] {
        let input = json!({
            "hook_event_name": "SessionStart", "source": "compact", "transcript_path": log, "event": "compacted", "log": log,
        });
        inputs.push(input.to_string().into());
    }
    for agent in ["claude", "codex", "pi", "gptme", "of-a-later-release"] {
        for input in &inputs {
            assert_eq!(answer(&mut home.command(&["hook", "--carry", "--agent", agent]), input), Value::Null);
        }
    }
}

#[test]
fn a_closed_output_is_no_failure() {
    let home = Home::new();
    let input = json!({
        "hook_event_name": "SessionStart", "source": "compact", "transcript_path": worked(&home, "zebra", HEAVY).path,
    });
    let mut hook = home.command(&["hook", "--carry", "--agent", "claude"]).stdin(Stdio::piped()).spawn().unwrap();
    drop(hook.stdout.take());
    hook.stdin.take().unwrap().write_all(input.to_string().as_bytes()).unwrap();
    assert!(hook.wait().unwrap().success());
}

#[test]
fn it_gives_up_on_an_input_that_never_ends() {
    let home = Home::new();
    let mut hook = home.spawn(home.command(&["hook", "--carry", "--agent", "pi"]).stdin(Stdio::piped()));
    assert!(hook.wait().success());
}

#[test]
fn a_stuck_daemon_is_not_asked() {
    let home = set_up("claude");
    let log = worked(&home, "zebra", HEAVY);
    let daemon = home.daemon(&[]);
    daemon.signal(Signal::STOP);
    assert!(brief(&Client::new(&home, 101).clear(&log)).contains("zebra"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_or_read_only_disk_loses_no_work() {
    let home = set_up("claude");
    let log = worked(&home, "zebra", HEAVY);
    // Large enough for its state to be worth saving.
    let call = log.call(HEAVY, "Bash", json!({ "command": "make" }));
    log.add(&[call.clone(), log.result(&call, &"built\n".repeat(300_000))]);
    fs::create_dir_all(home.path(".cache")).unwrap();
    for mount in ["-o size=4k none $d && head -c 4096 /dev/zero >$d/filler", "-o ro none $d"] {
        let script = format!("for d in .cache .local; do mount -t tmpfs {mount} || exit; done; exec \"$@\"");
        let prefix = format!("unshare -rm sh -c '{script}' - ");
        let client = Client { prefix: &prefix, ..Client::new(&home, 101) };
        assert!(brief(&client.start(&log.path, "compact")).contains("zebra"));
        assert!(brief(&client.clear(&log)).contains("zebra"));
    }

    // With no byte to be written anywhere, nothing can tell which session was left.
    let client = Client { prefix: "ulimit -f 0; ", ..Client::new(&home, 101) };
    assert!(brief(&client.start(&log.path, "compact")).contains("zebra"));
    assert_eq!(client.clear(&log), Value::Null);
}

#[test]
fn the_notes_are_private_and_a_purge_takes_them() {
    use std::os::unix::fs::PermissionsExt;

    let home = set_up("claude");
    let (client, log) = (Client::new(&home, 101), worked(&home, "zebra", HEAVY));
    client.clear(&log);
    let notes: Vec<_> = fs::read_dir(home.path(".local/share/agentgem/carry")).unwrap().flatten().collect();
    assert_eq!(
        notes.iter().map(|note| note.metadata().unwrap().permissions().mode() & 0o777).collect::<Vec<_>>(),
        [0o600]
    );
    home.write("run/agentgem/carry/leaving-claude-0123456789abcdef-0123456789abcdef", "");
    home.text(&["uninstall", "--purge", "--yes"]);
    assert!(!home.path(".local/share/agentgem").exists() && !home.path("run/agentgem").exists());
}

#[test]
fn the_daemon_reads_a_heavy_session_ahead_so_that_the_hook_reads_only_what_is_new() {
    let home = set_up("claude");
    let (_daemon, log) = (home.daemon(&[]), worked(&home, "zebra", LEAN));
    let call = log.call(LEAN, "Bash", json!({ "command": "cat dump" }));
    log.add(&[call.clone(), log.result(&call, &"row\n".repeat(1_500_000))]);
    home.settle(&log.id, LEAN);
    log.turn(HEAVY);
    until("the stored state", || {
        fs::read_dir(home.path(".cache/agentgem/details"))
            .is_ok_and(|mut files| files.any(|file| file.unwrap().file_name().len() == 16))
    });

    // A change that keeps the log's size and both its ends shows only to someone who reads it all again.
    let (path, content) = (&log.path, fs::read_to_string(&log.path).unwrap());
    let mut file = fs::File::options().write(true).open(path).unwrap();
    file.write_all(content.replace("cat dump", "cat else").as_bytes()).unwrap();
    log.turn(HEAVY);
    assert!(brief(&Client::new(&home, 101).start(path, "compact")).contains("cat dump"));
}
