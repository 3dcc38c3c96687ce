use std::ops::Range;

use super::*;
use crate::LeftOut;

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(|number| line(number) + "\n").collect()
}

fn short(command: &str, text: &str) -> String {
    keep(command, text).expect("it is shortened").render(text, "0")
}

#[test]
fn a_failed_test_stays_with_its_reason_among_tests_named_for_errors() {
    let passes = lines(400, |n| format!("test error::reports_error_{n} ... ok"));
    let failure = "thread 'sums' panicked at src/sum.rs:9:5:\nassertion failed\n  left: 3\n right: 4\n";
    let text = format!("{passes}test sums ... FAILED\n{passes}{failure}{passes}test result: FAILED. 1 failed\n");
    let short = short("cd app && cargo test", &text);
    assert!(short.contains("test sums ... FAILED\n[…") && short.contains(failure) && short.contains("1 failed"));
}

#[test]
fn a_repeated_error_leaves_room_for_another() {
    let noise = lines(900, |n| format!("Jan 01 10:00:{n} box app[7]: ERROR retry {n}"));
    assert!(short("journalctl -b", &format!("{noise}box db[9]: FATAL disk full\n{noise}")).contains("disk full"));
}

#[test]
fn each_shape_keeps_its_landmarks() {
    let body = "    more about it\n".repeat(20);
    let log = lines(30, |n| format!("commit {n:040}\nAuthor: Somebody\n\n    Subject {n}\n\n{body}"));
    let paths = lines(900, |n| format!("./folder{}/file{}.rs", n / 30, n % 30));
    let matches = lines(900, |n| format!("src/file{}.rs:{}:let error = 1;", n / 30, n % 30));
    let document = lines(30, |n| format!("## Part {n}\n{body}"));
    let rows = lines(900, |n| format!("{n}\tOPEN\tA title"));
    for (command, text, kept, dropped) in [
        ("git -C app log", log, "    Subject 20\n[…", "Author: Somebody\n\n    Subject 20"),
        ("find . -name '*.rs'", paths, "./folder20/file0.rs", "./folder20/file1.rs"),
        ("rg -n error", matches, "file20.rs:0:", "file20.rs:1:"),
        ("gh pr view 7", document, "## Part 20\n[…", "## Part 20\n    more"),
        ("gh issue list", rows, "\n150\tOPEN", "\n500\tOPEN"),
    ] {
        let short = short(command, &text);
        assert!(short.contains(kept) && !short.contains(dropped), "{command}: {short}");
    }
}

#[test]
fn the_size_of_the_blocks_changes_nothing() {
    let text = lines(40_000, |n| if n % 9_001 == 0 { format!("error: at {n}") } else { format!("étape {n}") });
    for size in [1, 777, 20_000, 65_536] {
        let mut skimmer = Skimmer::new("make");
        text.as_bytes().chunks(size).for_each(|block| skimmer.feed(block));
        assert_eq!(Some(skimmer.finish()), keep("make", &text), "{size}");
        assert!(!skimmer.must_stay_whole());
    }
}

#[test]
fn small_output_and_a_diff_from_any_command_stay_whole() {
    assert_eq!(keep("ls", &"a\n".repeat(OVERSIZED / 2)), None);
    let diff = lines(400, |n| format!("\x1b[36m@@ -{n},1 +{n},1 @@\n-old\n+new"));
    assert_eq!(keep("./review", &diff), None);
    assert!(keep("cargo test", &diff).is_some());
}

#[test]
fn a_long_line_shows_its_ends_in_whole_characters() {
    let line = "€".repeat(9_000);
    let ends = format!("{}\n[…bytes 1003-26700]\n{}\n[Shortened to 1302 of", "€".repeat(334), "€".repeat(100));
    assert!(short("curl", &line).starts_with(&ends));
    let steps = lines(9_000, |n| format!("step {n}"));
    assert!(short("make", &format!("{steps}{line}\n{steps}")).contains("€€€\n[…bytes "));
}

#[test]
fn pytest_s_failed_lines_stay_and_its_passed_tests_go() {
    let verdict = |n| if n % 20 == 0 { "FAILED" } else { "PASSED" };
    let progress = lines(400, |n| format!("tests/test_error.py::test_{n} {} [ 50%]", verdict(n)));
    let raised = "E       assert 1 == 2\n".repeat(9);
    let failures =
        lines(20, |n| format!("___ test_{n} ___\n\n    def test():\n>       assert total({n}) == 2\n{raised}"));
    let summary = lines(380, |n| format!("PASSED tests/test_error.py::test_{n}"));
    for command in ["python -m pytest -v -rA", "./check"] {
        let short = short(command, &format!("{progress}{failures}{summary}20 failed, 380 passed\n"));
        assert_eq!([short.matches("\n>   ").count(), short.matches("PASSED").count()], [20, 0], "{short}");
    }
}

/// Puts back what each mark of `short` stands for, and checks that this is longer than the mark.
fn fill_gaps(short: &str, text: &str) -> String {
    let (lines, mut whole): (Vec<_>, _) = (text.split_inclusive('\n').collect(), String::new());
    for line in short.split_inclusive('\n') {
        let Some(mark) = line.strip_prefix("[…").and_then(|rest| rest.strip_suffix("]\n")) else {
            whole += line;
            continue;
        };
        let (first, last) = mark.trim_start_matches("bytes ").split_once('-').unwrap();
        let range = first.parse::<usize>().unwrap() - 1..last.parse().unwrap();
        let gap =
            if mark.starts_with("bytes") { text[range.clone()].to_owned() } else { lines[range.clone()].concat() };
        if mark.starts_with("bytes") {
            // The mark has a line to itself.
            assert!(whole.len() - range.start <= 1);
            whole.truncate(range.start);
        }
        assert!(gap.len() > line.len());
        whole += &gap;
    }
    whole
}

#[test]
fn however_an_output_is_cut_into_blocks_and_excerpts_its_marks_stand_for_all_the_rest() {
    for seed in 0..200 {
        let mut state = seed;
        let mut below = |limit: u64| {
            state = transcript::hash(u64::to_le_bytes(state));
            (state % limit) as usize
        };
        let mut text = String::new();
        for _ in 0..below(600) {
            let length = if below(50) == 0 { below(2_000) } else { below(9) };
            text += &(["é€x", "", "error: ", "a::b PASSED "][below(4)].repeat(length) + ["\n", "\r\n", ""][below(3)]);
        }
        let read = |bytes: Range<u64>| Ok::<_, ()>(text.as_bytes()[bytes.start as usize..bytes.end as usize].to_vec());
        let (mut skimmer, mut short, mut left_out) = (Skimmer::new("make"), Vec::new(), LeftOut::default());
        for block in text.as_bytes().chunks(1 + below(20_000)) {
            skimmer.feed(block);
            if below(3) == 0 {
                short.extend(skimmer.so_far().body(read, "", &mut left_out).unwrap());
            }
        }
        short.extend(skimmer.finish().body(read, "", &mut left_out).unwrap());
        assert!(fill_gaps(str::from_utf8(&short).unwrap(), &text) == text, "{seed}");
    }
}
