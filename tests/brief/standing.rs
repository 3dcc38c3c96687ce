//! Where the work stands.

use serde_json::json;

use super::{SHOP, Work, brief_of, section};
use crate::support::{Codex, Gptme, Home};

#[test]
fn a_failure_stays_until_what_failed_has_passed() {
    let home = Home::new();
    let mut work = Work::new(&home);
    work.user("Fix it.").run("go build ./... | head", "db/open.go:3:9: undefined: dial");
    work.run("go build ./... | wc -l", "1").run("go vet ./cli", "").run("grep -r dial .", "Exit code 1");
    assert_eq!(section(&work.brief(), "Failed"), "$ go build ./... | head (turn 1)\n| db/open.go:3:9: undefined: dial");

    work.run("make build", "ok");
    let brief = work.brief();
    assert_eq!(section(&brief, "Failed"), "");
    assert_eq!(section(&brief, "Commands that passed"), "- make build (turn 5)\n- go vet ./cli (turn 3)");
}

#[test]
fn checks_that_failed_together_can_pass_apart() {
    let home = Home::new();
    let mut work = Work::new(&home);
    work.user("Fix it.").run("npm run test:unit && npm run lint", "Exit code 1").run("npm run lint", "");
    assert!(section(&work.run("npm run test:e2e", "").brief(), "Failed").contains("test:unit"));
    assert_eq!(section(&work.run("npm run test:ci", "").brief(), "Failed"), "");
}

#[test]
fn a_commit_takes_the_files_that_were_staged_and_a_failed_one_takes_none() {
    let home = Home::new();
    let mut work = Work::new(&home);
    work.user("Fix it.").edit("src/a.rs", "", "a").edit("docs/b.md", "", "b");
    work.call("Edit", json!({ "file_path": "src/missed.rs" }), "Exit code 1\nno match");
    work.says("Now let me commit.").run("git add src && git commit -m a", "Exit code 1\nhook says no");
    let brief = work.brief();
    assert_eq!(section(&brief, "Files edited"), "Not committed, as far as the log shows:\n- docs/b.md\n- src/a.rs");
    assert_eq!(section(&brief, "Failed"), "$ git add src && git commit -m a (turn 5)\n| Exit code 1\n| hook says no");

    work.run("git commit -m a", "[main 1a2b3c4] a");
    let brief = work.brief();
    let expected = "Not committed, as far as the log shows:\n- docs/b.md\n\nCommitted or clean:\n- src/a.rs";
    assert_eq!((section(&brief, "Files edited"), section(&brief, "Failed")), (expected, ""));
}

#[test]
fn tasks_go_by_the_numbers_that_the_agent_gave_them_however_long_ago() {
    let home = Home::new();
    let mut work = Work::new(&home);
    work.user("Go through the list.");
    for (number, subject) in [(7, "Write the parser"), (8, "Write the docs")] {
        work.call("TaskCreate", json!({ "subject": subject }), &format!("Task #{number} created successfully"));
    }
    for number in 0..900 {
        work.read(&format!("file{number}"), "text");
    }
    work.call("TaskUpdate", json!({ "taskId": "7", "status": "completed" }), "Updated");
    assert_eq!(section(&work.brief(), "Open to-dos"), "- Write the docs");
}

#[test]
fn a_plan_counts_once_it_is_approved() {
    let home = Home::new();
    let mut work = Work::new(&home);
    work.user("Plan the move.").call("ExitPlanMode", json!({ "plan": "Drop it." }), "The user doesn't want to proceed");
    assert_eq!(section(&work.brief(), "The plan"), "");

    let details = json!({ "plan": "Copy, then switch.", "filePath": "/home/dev/.claude/plans/move.md" });
    work.call_with("ExitPlanMode", json!({}), "User has approved your plan.", details);
    let expected = "- In the file /home/dev/.claude/plans/move.md\n\nAs the user approved it:\n~ Copy, then switch.";
    assert_eq!(section(&work.brief(), "The plan"), expected);
}

#[test]
fn a_subagent_is_listed_until_it_reports() {
    let home = Home::new();
    let mut work = Work::new(&home);
    work.user("Review it.").call("Agent", json!({ "description": "Read the docs" }), "They are fine.");
    work.call_with(
        "Agent",
        json!({ "description": "Read the tests" }),
        "Async agent launched.",
        json!({ "agentId": "a36f" }),
    );
    assert_eq!(section(&work.brief(), "Started"), "- Subagent a36f (turn 2): Read the tests");

    work.user("<task-notification>\n<task-id>a36f</task-id>\n<status>completed</status>\n</task-notification>");
    assert_eq!(section(&work.brief(), "Started"), "");
}

#[test]
fn codex_commands_end_inside_a_script_or_at_a_later_poll() {
    let home = Home::new();
    let log = Codex::new(&home, SHOP).begin(json!({}));
    log.add(&[log.message("user", "Run the checks.")]);
    let ran = json!({ "type": "CommandExecution", "id": "c", "command": "mypy .", "exit_code": 1, "aggregated_output": "Found 2 errors" });
    log.call(20_000, "exec", json!("await tools.exec_command()"), &[ran]);
    let call = |id: &str, name: &str, arguments: &str, status: &str| {
        let output = format!("Chunk ID: 1\n{status}\nOutput:\n");
        let call = log.item("function_call", json!({ "name": name, "call_id": id, "arguments": arguments }));
        log.add(&[
            call,
            log.usage(21_000),
            log.item("function_call_output", json!({ "call_id": id, "output": output })),
        ]);
    };
    call("start", "exec_command", r#"{"cmd":"pytest"}"#, "Process running with session ID 34270");
    let brief = brief_of(&home, &log.path);
    assert_eq!(section(&brief, "Failed"), "$ mypy . (turn 1)\n| Found 2 errors");
    assert_eq!(section(&brief, "Started"), "- Command 34270 (turn 2): pytest");

    call("poll", "write_stdin", r#"{"session_id":34270}"#, "Process exited with code 0");
    let brief = brief_of(&home, &log.path);
    assert_eq!((section(&brief, "Started"), section(&brief, "Commands that passed")), ("", "- pytest (turn 3)"));
}

#[test]
fn a_status_shows_what_the_user_has_committed_meanwhile() {
    let home = Home::new();
    let mut work = Work::new(&home);
    work.user("Fix it.").edit("src/a.rs", "", "a").edit("new/b.rs", "", "b").run("git status --short src", "");
    assert!(!work.brief().contains("Committed"));

    let expected = "Not committed, as far as the log shows:\n- new/b.rs\n\nCommitted or clean:\n- src/a.rs";
    assert_eq!(section(&work.run("git status --short", "?? new/").brief(), "Files edited"), expected);
}

#[test]
fn work_in_another_checkout_is_said_to_be_there_also_after_a_merge() {
    let home = Home::new();
    let mut work = Work::new(&home);
    work.user("Use a worktree.").call("Write", json!({ "file_path": "/home/dev/shop-tax/src/a.rs" }), "ok");
    let first = work.run("cd /home/dev/shop-tax && ./setup && cargo test 'a|b'", "ok").brief();
    for brief in [Work::new(&home).gets("SessionStart", &first).user("Go on.").says("Done.").brief(), first] {
        assert!(brief.contains("\nThe work has moved to $WORK, which is /home/dev/shop-tax\n"), "{brief}");
        assert_eq!(section(&brief, "Files edited"), "Not committed, as far as the log shows:\n- $WORK/src/a.rs");
        assert!(section(&brief, "Commands that passed").starts_with("- cd $WORK && cargo test 'a|b' ("), "{brief}");
    }
}

#[test]
fn a_summary_is_not_taken_for_the_agents_last_words() {
    let home = Home::new();
    let (finding, summary) = ("The lock is taken twice in the importer.", "So far we have looked at the importer.");
    let codex = Codex::new(&home, SHOP).begin(json!({}));
    codex.add(&[codex.message("user", "Look."), codex.message("assistant", finding), codex.usage(20_000)]);
    let compacted = codex.record("compacted", json!({ "message": format!("Another model wrote:\n{summary}") }));
    codex.add(&[codex.message("assistant", summary), codex.usage(21_000), compacted]);
    let mut gptme = Gptme::new(&home, "blog", "markdown");
    gptme.reply(20_000, finding).say("user", "Sum up.")["metadata"] = json!({ "compaction_checkpoint_view": "v1" });
    gptme.reply(21_000, summary).replace();

    for log in [codex.path, gptme.path] {
        assert_eq!(section(&brief_of(&home, &log), "The agent's last words"), format!("Turn 1:\n~ {finding}"));
    }
}

#[test]
fn a_commit_leaves_out_what_git_would() {
    let home = Home::new();
    for (command, left) in [
        ("git commit -m 'Fix web/b.py' api/a.py", "- new.py\n- web/b.py"),
        ("git commit -am x", "- new.py"),
        ("cd web && git add . && git commit -m x", "- new.py\n- api/a.py"),
        ("git -C /other/repo commit -am x", "- new.py\n- web/b.py\n- api/a.py"),
    ] {
        let mut work = Work::new(&home);
        work.user("Fix it.").edit("api/a.py", "", "a").edit("web/b.py", "", "b");
        work.call("Write", json!({ "file_path": "new.py" }), "ok")
            .run("sed -i s/a/b/ c.py", "The user doesn't want to proceed");
        let brief = work.run(command, "[main 1a2b3c4] x").brief();
        let not_committed = section(&brief, "Files edited").split("\n\n").next().unwrap();
        assert_eq!(not_committed.split_once('\n').unwrap().1, left, "{command}");
    }
}

#[test]
fn a_failure_belongs_to_its_folder_and_may_come_from_the_background() {
    let home = Home::new();
    let mut work = Work::new(&home);
    let started = "Command running in background with ID: b1x";
    work.user("Test it.").call_with(
        "Bash",
        json!({ "command": "cd api && npm test" }),
        started,
        json!({ "backgroundTaskId": "b1x" }),
    );
    work.user("<task-notification>\n<task-id>b1x</task-id>\n<status>failed</status>\n<summary>Exit code 1</summary>\n</task-notification>");
    assert_eq!(
        section(&work.run("cd web && npm test", "ok").brief(), "Failed"),
        "$ cd api && npm test (turn 1)\n| Exit code 1"
    );
}
