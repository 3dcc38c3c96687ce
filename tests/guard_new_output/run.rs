//! `run` and `recall`.

use std::fs;

use super::{DATA, id_in, numbers, run_script};
use crate::support::{Finish, Home};

#[test]
fn small_output_stdin_and_the_exit_code_pass_through() {
    let home = Home::new();
    let input = fs::File::open(home.write("input", b"a\xff")).unwrap();
    let output = home.command(&["run", "sh", "-c", "cat; echo oops >&2; exit 7"]).stdin(input).finish();
    assert_eq!((output.status.code(), &*output.stdout, &*output.stderr), (Some(7), &b"a\xff"[..], &b"oops\n"[..]));
    assert!(!home.path(DATA).exists());
    assert_eq!(home.text(&["run", "echo", "--json", "--help", "--preview"]), "--json --help --preview\n");
    assert!(home.error(&["run", "--", "no-such-program"], 127).contains("cannot run `no-such-program`"));
}

#[test]
fn streams_that_go_to_one_place_keep_their_order() {
    let home = Home::new();
    let mut shell = home.program("sh");
    shell.args(["-c", "\"$0\" run -- sh -c 'echo a; echo b >&2; echo c' 2>&1", env!("CARGO_BIN_EXE_agentgem")]);
    assert_eq!(shell.finish().stdout, b"a\nb\nc\n");
}

#[test]
fn oversized_output_is_printed_short_with_its_failure_and_recalled_in_parts() {
    let home = Home::new();
    let output = run_script(&home, "seq 9000; echo 'error: it broke'; seq 9000; echo apart >&2; exit 3");
    let (id, short) = (id_in(&output.stdout), String::from_utf8(output.stdout).unwrap());
    assert_eq!((output.status.code(), &*output.stderr), (Some(3), &b"apart\n"[..]));
    assert!(short.len() < 3_000 && short.contains("-9000]\nerror: it broke\n"), "{short}");
    let whole = format!("{0}error: it broke\n{0}", numbers(9000));
    assert_eq!(home.text(&["recall", &id]), whole);
    assert_eq!(home.text(&["run", env!("CARGO_BIN_EXE_agentgem"), "recall", &id]), whole);
    assert_eq!(home.text(&["recall", &id, "--lines", "9000-9001"]), "9000\nerror: it broke\n");
    assert_eq!(home.text(&["recall", &id, "--lines", " 0 - 2 "]), "1\n2\n");
    assert!(home.error(&["recall", &id, "--lines", "0"], 1).contains("lines count from 1"));
    assert_eq!(home.text(&["recall", &id, "--grep", "broke$"]), "9001:error: it broke\n");
    assert!(home.error(&["recall", &id, "--lines", "20000-"], 1).contains("ends at line 18001"));
    assert!(home.error(&["recall", &id, "--grep", "absent"], 1).contains("no line"));
    assert!(home.error(&["recall", &id, "--lines", "9-2"], 2).contains("no range"));
    assert!(home.error(&["recall", "0123456789ab"], 1).contains("no output is saved"));
    assert!(home.error(&["recall", "flaky", "test"], 1).contains("agentgem search flaky test"));
}

#[test]
fn a_file_or_a_diff_stays_whole() {
    let (home, diff) = (Home::new(), "@@ -1 +1 @@\n-old\n+new\n".repeat(900));
    home.write("my file", numbers(9000));
    home.write("changes", &diff);
    assert!(home.text(&["run", "cat", "my file"]) == numbers(9000));
    assert!(
        run_script(&home, "cd run && head -n 9000 '../my file' | sed -n 1,8000p").stdout == numbers(8000).as_bytes()
    );
    assert!(run_script(&home, "dd if=changes").stdout == diff.as_bytes());
    id_in(run_script(&home, "seq 9000 | head -n 8000").stdout);
}

#[test]
fn output_passes_whole_if_it_cannot_be_saved_or_recorded_or_the_config_is_broken() {
    for obstacle in [DATA, ".local/share/agentgem/ledger.jsonl/folder", ".config/agentgem/config.toml"] {
        let home = Home::new();
        home.write(obstacle, "[");
        assert!(home.text(&["run", "seq", "90000"]) == numbers(90_000), "{obstacle}");
    }
}

#[test]
fn output_passes_whole_if_saving_fails_halfway() {
    let home = Home::new();
    let mut shell = home.program("sh");
    shell.args(["-c", "ulimit -f 600; \"$0\" run seq 200000", env!("CARGO_BIN_EXE_agentgem")]);
    assert!(shell.finish().stdout == numbers(200_000).as_bytes());
    assert_eq!(fs::read_dir(home.path(DATA).join("outputs")).unwrap().count(), 0);
}
