//! `run` beside the bare command. Most tests here try both, and expect the same of each.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, Stdio};

use rustix::fs::{OFlags, fcntl_setfl};
use rustix::process::{Pid, Signal, kill_process_group};

use super::{DATA, id_in, numbers, run_script};
use crate::support::{Finish, Home, Process, until};

/// Keeps a script alive until its home is deleted.
const STAY: &str = "while [ -e run ]; do sleep 0.05; done";

/// Gives `test` a fresh home and the command of `script`, first bare and then under `run`.
fn both_ways(script: &str, test: impl Fn(&Home, &mut Command)) {
    let home = Home::new();
    test(&home, home.program("sh").args(["-c", script]));
    eprintln!("The bare command passed.");
    let home = Home::new();
    test(&home, &mut home.command(&["run", "sh", "-c", script]));
}

/// Starts `command` as an agent does: in a group of its own, and printing to the file `out`.
fn start(home: &Home, command: &mut Command) -> Process {
    home.spawn(command.process_group(0).stdout(File::create(home.path("out")).unwrap()))
}

fn content(home: &Home, file: &str) -> String {
    fs::read_to_string(home.path(file)).unwrap_or_default()
}

#[track_caller]
fn await_in(home: &Home, file: &str, text: &str) {
    until(text, || content(home, file).contains(text));
}

fn saved_bytes(home: &Home) -> u64 {
    let files = fs::read_dir(home.path(DATA).join("outputs")).into_iter().flatten().flatten();
    files.map(|file| file.metadata().unwrap().len()).sum()
}

fn signal_group(process: &Process, signal: Signal) {
    kill_process_group(Pid::from_child(&process.0), signal).unwrap();
}

#[test]
fn each_signal_arrives_once_whether_it_goes_to_the_group_or_to_one_process() {
    // `read` is interrupted at once, so a second signal is not mistaken for the first.
    let script = "for s in TERM USR1 ALRM VTALRM; do trap \"echo $s >> got\" $s; done; trap 'exit 9' USR2
                  echo ready > got; while [ -e run ]; do read line; done";
    // Not HUP or INT, which the tests may inherit as ignored.
    // Two of a kind merge while they are pending. The highest is taken last, so once it is through, none is.
    let signals =
        [(Signal::VTALARM, "VTALRM"), (Signal::TERM, "TERM"), (Signal::USR1, "USR1"), (Signal::ALARM, "ALRM")];
    both_ways(script, |home, command| {
        let (mut process, mut expected) = (start(home, command.stdin(Stdio::piped())), "ready\n".to_owned());
        await_in(home, "got", &expected);
        for (send, signals) in [(signal_group as fn(&Process, Signal), &signals[1..]), (Process::signal, &signals)] {
            for &(signal, name) in signals {
                send(&process, signal);
                expected += &format!("{name}\n");
                // A signal that comes just before `read` does not interrupt it, but a line does.
                until(name, || {
                    writeln!(process.0.stdin.as_ref().unwrap()).unwrap();
                    content(home, "got").len() >= expected.len()
                });
                assert_eq!(content(home, "got"), expected);
            }
        }
        process.signal(Signal::USR2);
        drop(process.0.stdin.take());
        assert_eq!((process.wait().code(), content(home, "got")), (Some(9), expected));
    });
}

#[test]
fn a_command_that_makes_a_group_of_its_own_still_gets_the_signal() {
    both_ways(&format!("exec timeout 600 sh -c 'echo ready > got; {STAY}'"), |home, command| {
        let mut process = start(home, command);
        await_in(home, "got", "ready");
        signal_group(&process, Signal::TERM);
        assert!(!process.wait().success());
    });
}

#[test]
fn death_by_a_signal_is_passed_on_after_the_output() {
    for signal in [Signal::TERM, Signal::PIPE, Signal::SEGV, Signal::KILL].map(Signal::as_raw) {
        both_ways(&format!("ulimit -c 0; echo last; kill -{signal} $$"), |_, command| {
            let output = command.finish();
            assert_eq!((output.status.signal(), &*output.stdout), (Some(signal), &b"last\n"[..]));
        });
    }
}

#[test]
fn a_kill_ends_the_command_and_leaves_what_it_printed() {
    for kill in [signal_group, Process::signal] {
        both_ways("seq 9000; echo stuck; : > ready; exec sleep 100", |home, command| {
            let mut process = home.spawn(command.process_group(0));
            until("the command to print", || home.path("ready").exists());
            kill(&process, Signal::KILL);
            // The pipe ends only when `sleep` does.
            let lines: Vec<_> = process.stdout().collect();
            assert!(lines.contains(&"stuck".to_owned()));
            if lines.len() < 9000 {
                assert_eq!(home.text(&["recall", &id_in(lines.join("\n"))]), numbers(9000) + "stuck\n");
            }
        });
    }
}

#[test]
fn a_question_is_shown_before_its_answer_after_little_or_much_output() {
    for count in [3, 9000] {
        both_ways(
            &format!("seq {count}; printf 'Go on? [y/n] '; read answer; echo \"got $answer\""),
            |home, command| {
                let mut process = start(home, command.stdin(Stdio::piped()));
                until("the question", || content(home, "out").ends_with("\nGo on? [y/n] "));
                if let Some(id) = guard::noted_ids(&content(home, "out")).next() {
                    let so_far = home.run(&["recall", id, "--lines", "4000"]);
                    assert!(
                        so_far.stdout == b"4000\n" && str::from_utf8(&so_far.stderr).unwrap().contains("still running")
                    );
                }
                writeln!(process.0.stdin.take().unwrap(), "y").unwrap();
                assert!(process.wait().success());
                assert_eq!(content(home, "out").matches(&format!("\n{count}\nGo on? [y/n] got y\n")).count(), 1);
            },
        );
    }
}

#[test]
fn what_went_out_early_is_not_repeated_and_only_the_rest_is_shortened() {
    let home = Home::new();
    let script = "seq 1000; read answer; seq 1001 9000";
    let mut process = start(&home, home.command(&["run", "sh", "-c", script]).stdin(Stdio::piped()));
    await_in(&home, "out", "\n1000\n");
    drop(process.0.stdin.take());
    assert!(process.wait().success());
    let short = content(&home, "out");
    assert!(short.starts_with(&format!("{}[…1201-", numbers(1200))) && short.len() < 7_000, "{short}");
    assert_eq!(home.text(&["recall", &id_in(&short)]), numbers(9000));
}

#[test]
fn a_closed_pipe_ends_a_command_that_would_go_on_for_ever() {
    for script in ["exec yes", "while [ -e run ]; do echo y; sleep 0.05; done"] {
        both_ways(script, |home, command| {
            let (mut process, mut first) = (home.spawn(command), [0; 2]);
            process.0.stdout.take().unwrap().read_exact(&mut first).unwrap();
            assert_eq!((&first, process.wait().signal()), (b"y\n", Some(Signal::PIPE.as_raw())));
            assert!(saved_bytes(home) < 100 << 20 && home.stderr().is_empty());
        });
    }
    both_ways("echo y", |_, command| {
        let writer = io::pipe().unwrap().1;
        assert!(!command.stdout(writer).finish().status.success());
    });
}

#[test]
fn a_detached_process_outlives_the_group_and_keeps_its_output() {
    let detached =
        "setsid sh -c ': > ready; while [ -e run ] && [ ! -e go ]; do sleep 0.05; done; echo late; echo later'";
    for end in ["exit", STAY] {
        both_ways(&format!("{detached} & {end}"), |home, command| {
            let mut process = start(home, command);
            until("it to detach", || home.path("ready").exists());
            if end == "exit" {
                process.wait();
            }
            let _ = kill_process_group(Pid::from_child(&process.0), Signal::KILL);
            process.wait();
            home.write("go", "");
            await_in(home, "out", "late\nlater\n");
        });
    }
}

#[test]
fn a_background_process_holds_open_only_the_stream_that_it_has() {
    both_ways(&format!("({STAY}) > /dev/null & echo early"), |home, command| {
        let mut process = home.spawn(command);
        assert_eq!(process.stdout().collect::<Vec<_>>(), ["early"]);
    });
}

#[test]
fn what_is_no_text_passes_whole_even_after_much_that_is() {
    let late = [numbers(90_000).as_bytes(), b"\0"].concat();
    for content in [(0..=255).cycle().take(300_000).collect(), b"caf\xe9\r\n".repeat(9_000), late] {
        let home = Home::new();
        home.write("content", &content);
        assert!(run_script(&home, "dd if=content").stdout == content);
        assert_eq!(saved_bytes(&home), 0);
    }
}

#[test]
fn a_non_blocking_pipe_that_is_read_late_loses_nothing() {
    let home = Home::new();
    let (mut reader, writer) = io::pipe().unwrap();
    fcntl_setfl(&writer, OFlags::NONBLOCK).unwrap();
    // The output cannot be saved, and so is far more than the pipe holds.
    home.write(DATA, "");
    let mut process = home.spawn(home.command(&["run", "seq", "200000"]).stdout(writer));
    let (mut all, mut byte) = (Vec::new(), [0]);
    while reader.read(&mut byte).unwrap() > 0 {
        all.push(byte[0]);
    }
    assert!(process.wait().success() && all == numbers(200_000).as_bytes());
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_under_the_output_is_a_failure_that_is_named() {
    for script in ["seq 3", "seq 90000"] {
        both_ways(script, |_, command| {
            let output = command.stdout(File::create("/dev/full").unwrap()).finish();
            assert!(!output.status.success() && str::from_utf8(&output.stderr).unwrap().contains("No space left"));
        });
    }
}
