//! Reads and edits count for areas and re-reads, whichever tool makes them.

use serde_json::{Value, json};

use super::{AGENTS, PROJECT, factors, shell_log};
use crate::support::{Codex, Home};

#[track_caller]
fn check(commands: &[&str], expected: &[&str]) {
    let home = Home::new();
    for agent in AGENTS {
        assert_eq!(factors(&home, &shell_log(&home, agent, commands)), expected, "{agent}: {commands:?}");
    }
}

#[test]
fn a_third_read_of_one_range_is_churn_unless_the_file_was_edited() {
    let read = "sed -n 1,80p src/a.rs";
    check(&[read, read, "cd src && sed -n 1,80p a.rs"], &["reread-churn"]);
    check(&[read, read, "sed -n 81,160p src/a.rs"], &[]);
    check(&[read, read, "sed -i s/a/b/ src/a.rs", read], &[]);
    check(&[read, read, "git apply <<E\n+++ b/src/a.rs\nE", read], &[]);
}

#[test]
fn shell_reads_and_edits_make_areas_and_searches_do_not() {
    let four = ["cat a/x", "head b/x", "echo hi > c/x", "apply_patch <<E\n*** Add File: d/x\nE"];
    check(&[&four[..], &["tail -5 e/x"]].concat(), &["task-sprawl"]);
    check(&[&four[..], &["grep -r word e/x"]].concat(), &[]);
}

#[test]
fn what_a_codex_script_runs_counts_and_so_do_its_patches() {
    let read = json!({ "type": "CommandExecution", "command": ["/bin/bash", "-lc", "cat src/a.rs"] });
    let change =
        json!({ "type": "FileChange", "changes": { format!("{PROJECT}/src/a.rs"): { "unified_diff": "+b" } } });
    let steps: [(&str, Value, &[Value], bool); 3] = [
        ("exec", json!("await tools.nothing()"), &[], true),
        ("exec", json!("await tools.apply_patch(patch)"), &[change], false),
        ("apply_patch", json!("*** Begin Patch\n*** Update File: src/a.rs\n*** End Patch"), &[], false),
    ];
    let reads = [read];
    for (tool, input, ran, is_churn) in steps {
        let home = Home::new();
        let log = Codex::new(&home, PROJECT).begin(json!({}));
        log.call(10_000, "exec", json!("await tools.exec_command({cmd})"), &reads);
        log.call(11_000, "wait", json!({ "cell_id": "1" }), &reads);
        log.call(12_000, tool, input.clone(), ran);
        log.call(13_000, "exec", json!("await tools.exec_command({cmd})"), &reads);
        assert_eq!(factors(&home, &log.path) == ["reread-churn"], is_churn, "{input}");
    }
}
