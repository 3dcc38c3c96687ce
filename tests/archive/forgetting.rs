//! `forget`.

use std::fs;

use jiff::SignedDuration;
use serde_json::json;

use super::{SHOP, files_under, ids, packed_files, session_of, subagent_of, unpacked};
use crate::support::{Claude, Desktop, Finish, Gptme, Home, until};

const WORD: &str = "zebrafinch";

/// Those of our files that hold [`WORD`], packed or not.
fn files_with_word(home: &Home) -> Vec<String> {
    let files =
        [".cache", ".local/share/agentgem", "run"].into_iter().flat_map(|folder| files_under(&home.path(folder)));
    let has_word = |path: &std::path::PathBuf| {
        let bytes = if path.extension().is_some_and(|end| end == "zst") {
            unpacked(path)
        } else {
            fs::read(path).unwrap_or_default()
        };
        String::from_utf8_lossy(&bytes).contains(WORD)
    };
    files.filter(has_word).map(|path| path.strip_prefix(home.root()).unwrap().display().to_string()).collect()
}

/// A session that leaves the word in every kind of file that we keep.
fn talkative_session(home: &Home) -> Claude {
    let log = Claude { branch: WORD.into(), ..Claude::new(home, SHOP) };
    let script = format!("seq 60000; echo {WORD}");
    let call = log.call(20_000, "Bash", json!({ "command": script }));
    let short = home.text(&["run", "--", "sh", "-c", &script]);
    let told = home.command(&["run", "--", "sh", "-c", &script]).env("CLAUDE_CODE_SESSION_ID", &log.id).finish();
    assert!(told.status.success());
    log.add(&[log.prompt(&format!("The {WORD} is a secret.")), call.clone(), log.result(&call, &short)]);
    log.add(&vec![log.prompt(&"filler ".repeat(100_000)); 2]);
    subagent_of(&log, WORD);
    log.turn(160_000);
    log
}

fn forget_and_search(has_daemon: bool) {
    let mut home = Home::new();
    let (log, other) = (talkative_session(&home), session_of(&home, SHOP, 0));
    let kept_output = home.text(&["run", "--", "seq", "70000"]);
    home.env.insert("TZ", "Asia/Tokyo".into());
    home.text(&["warm"]);
    home.env.insert("TZ", "UTC".into());
    let desktop = Desktop::start(&home);
    let daemon = home.daemon(&["--nudge"]);
    desktop.expect(1);
    for command in [&["archive", "on"][..], &["warm"], &["handoff", &log.id], &["mute", &log.id]] {
        home.text(command);
    }
    let _daemon = if has_daemon { Some(daemon) } else { (daemon.stop(rustix::process::Signal::TERM), None).1 };
    let before = files_with_word(&home).join(" ");
    for place in ["archive/", "index.sqlite", "verdicts/", "details/", "outputs/", "ledger.jsonl", "nudges.jsonl"] {
        assert!(before.contains(place), "{place} is not among {before}");
    }

    let said = home.text(&["forget", &log.id[..8], "--yes"]);
    assert!(said.contains("still exist") && said.contains(log.path.to_str().unwrap()), "{said}");
    assert_eq!(files_with_word(&home), [""; 0]);
    log.turn(165_000);
    home.text(&["warm"]);
    home.report(&log.path);
    assert_eq!((ids(&home), &home.json(&["search", WORD])["hits"]), (vec![other.id.clone()], &json!([])));
    assert_eq!(home.json(&["usage"])["totals"]["requests"], 1);
    assert_eq!(files_with_word(&home), [""; 0]);
    assert_eq!(packed_files(&home, &other.id).len(), 1);
    home.text(&["recall", guard::noted_ids(&kept_output).next().unwrap()]);
}

#[test]
fn a_forgotten_word_is_in_none_of_our_files_and_does_not_come_back() {
    forget_and_search(false);
}

#[test]
fn nor_while_a_daemon_runs() {
    forget_and_search(true);
}

#[test]
fn it_takes_a_project_or_a_time_and_asks_first() {
    let home = Home::new();
    let write = |project, days: i64| {
        let log = Claude { age: SignedDuration::from_hours(24 * days), ..Claude::new(&home, project) };
        log.turn(9_000);
        log
    };
    let (old_shop, new_shop, old_blog) = (write(SHOP, 100), write(SHOP, 1), write("/home/dev/blog", 100));
    home.text(&["archive", "on"]);
    fs::remove_file(&old_shop.path).unwrap();

    home.error(&["forget", "--yes"], 2);
    assert!(home.error(&["forget", "--project", "shop"], 1).contains("add --yes"));
    assert!(home.error(&["forget", "--project", "nowhere", "--yes"], 1).contains("no session matches"));
    assert!(home.error(&["forget", "", "--yes"], 1).contains("name a session"));
    let binary = home.command(&[]).get_program().to_str().unwrap().to_owned();
    let answer = |typed: &str| {
        let command = format!("{binary} forget --project shop --before 30d");
        let input = fs::File::open(home.write("typed", typed)).unwrap();
        String::from_utf8(home.program("script").args(["-qec", &command, "/dev/null"]).stdin(input).finish().stdout)
            .unwrap()
    };
    let refused = answer("\n");
    assert!(refused.contains(&old_shop.id[..8]) && refused.contains("only copy") && ids(&home).len() == 3, "{refused}");
    assert!(answer("y\n").contains("own log is gone"));
    assert!(!ids(&home).contains(&old_shop.id) && ids(&home).contains(&old_blog.id));
    home.text(&["forget", "--before", "30d", "--yes"]);
    assert_eq!(ids(&home), [new_shop.id]);
}

#[test]
fn a_forgotten_log_stays_so_when_it_is_replaced_but_a_new_session_may_take_its_name() {
    let home = Home::new();
    let mut chat = Gptme::new(&home, "demo", "markdown");
    chat.reply(9_000, "First.").replace();
    let _daemon = home.daemon(&[]);
    home.text(&["forget", "demo", "--yes"]);
    chat.reply(9_500, "Second.").replace();
    assert!(ids(&home).is_empty());
    Gptme::new(&home, "demo", "markdown").reply(7_000, "Another.").replace();
    until("the new session", || ids(&home) == ["demo"]);
}

#[test]
fn a_purge_names_the_archive_and_its_size_before_it_asks() {
    let home = Home::new();
    let log = session_of(&home, SHOP, 1_000_000);
    home.text(&["archive", "on"]);
    home.text(&["forget", &session_of(&home, SHOP, 0).id, "--yes"]);
    let said = home.error(&["uninstall", "--purge"], 1).replace('\n', " ");
    assert!(said.contains("agentgem/archive (0.5 MB)") && packed_files(&home, &log.id).len() == 1, "{said}");
    home.text(&["uninstall", "--purge", "--yes"]);
    assert!(!home.path(".local/share/agentgem").exists() && log.path.exists());
}

#[test]
fn a_subagent_that_a_forgotten_session_starts_later_is_forgotten_too() {
    let home = Home::new();
    let log = session_of(&home, SHOP, 0);
    home.text(&["archive", "on"]);
    home.text(&["forget", &log.id, "--yes"]);
    subagent_of(&log, WORD);
    home.text(&["warm"]);
    assert_eq!(files_with_word(&home), [""; 0]);
}

#[test]
fn the_path_of_a_worktree_does_not_stand_for_its_repository() {
    let home = Home::new();
    let worktree = format!("{SHOP}/.claude/worktrees/otter");
    let (main, _) = (session_of(&home, SHOP, 0), session_of(&home, &worktree, 0));
    home.text(&["forget", "--project", &worktree, "--yes"]);
    assert_eq!(ids(&home), [main.id]);
}

#[test]
fn an_output_that_another_session_names_stays() {
    let home = Home::new();
    let short = home.text(&["run", "--", "seq", "70000"]);
    let [first, fork] = [(); 2].map(|()| {
        let log = Claude::new(&home, SHOP);
        let call = log.call(20_000, "Bash", json!({ "command": "seq 70000" }));
        log.add(&[call.clone(), log.result(&call, &short)]);
        log
    });
    let recall = ["recall", guard::noted_ids(&short).next().unwrap()];
    home.text(&["forget", &fork.id, "--yes"]);
    home.text(&recall);
    home.text(&["forget", &first.id, "--yes"]);
    home.error(&recall, 1);
}
