use super::*;
use crate::Excerpt;

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(|number| line(number) + "\n").collect()
}

fn short(command: &str, text: &str) -> String {
    Excerpt::of(text, &keep(command, text).expect("it is shortened")).render("0")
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
    let log = lines(30, |n| format!("commit {n:040}\nAuthor: A\n\n    Subject {n}\n\n{body}"));
    let paths = lines(900, |n| format!("./folder{}/file{}.rs", n / 30, n % 30));
    let matches = lines(900, |n| format!("src/file{}.rs:{}:let error = 1;", n / 30, n % 30));
    let document = lines(30, |n| format!("## Part {n}\n{body}"));
    let rows = lines(900, |n| format!("{n}\tOPEN\tA title"));
    for (command, text, kept, dropped) in [
        ("git -C app log", log, "    Subject 20\n[…", "Author: A\n\n    Subject 20"),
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
    let text = lines(40_000, |n| if n % 9_001 == 0 { format!("error: at {n}") } else { format!("step {n}") });
    for size in [1, 777, 20_000, 65_536] {
        let mut skimmer = Skimmer::new("make");
        text.as_bytes().chunks(size).for_each(|block| skimmer.feed(block));
        assert_eq!(skimmer.finish(), Some(Excerpt::of(&text, &keep("make", &text).unwrap())), "{size}");
    }
}

#[test]
fn small_output_and_one_long_line_stay_whole() {
    assert_eq!(keep("ls", &"a\n".repeat(OVERSIZED / 2)), None);
    assert_eq!(keep("curl", &"a".repeat(OVERSIZED * 2)), None);
}
