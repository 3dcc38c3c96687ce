//! The worktrees of one repository are one project.

use serde_json::json;

use super::column;
use crate::support::{Claude, Codex, Desktop, Finish, Home, Pi};

/// Returns the folders of the repository `shop` and of its worktree on the branch `fix`.
fn repository(home: &Home) -> [String; 2] {
    for arguments in [
        "init -q shop",
        "-C shop -c user.name=test -c user.email=test@example.com commit -q --allow-empty -m start",
        "-C shop worktree add -q -b fix ../elsewhere",
    ] {
        assert!(home.program("git").args(arguments.split(' ')).finish().status.success());
    }
    ["shop", "elsewhere"].map(|name| home.path(name).canonicalize().unwrap().to_str().unwrap().to_owned())
}

#[test]
fn a_filter_finds_every_worktree_and_the_branch_tells_them_apart() {
    let home = Home::new();
    let [main, linked] = repository(&home);
    Claude::new(&home, "/home/dev/other").turn(10_000);
    Claude::new(&home, &main).turn(10_000);
    Claude { branch: "old".into(), ..Claude::new(&home, &format!("{main}/.claude/worktrees/removed")) }.turn(10_000);
    Pi::new(&home, &linked).turn(10_000);
    for project in ["shop", &main, &linked] {
        let sessions = home.json(&["sessions", "--project", project])["sessions"].clone();
        assert_eq!(column(&sessions, "project"), [main.as_str(); 3], "{project}");
        assert_eq!(column(&sessions, "branch"), ["fix", "old", "main"]);
    }
}

#[test]
fn muting_a_project_mutes_its_worktrees() {
    let home = Home::new();
    let [_, linked] = repository(&home);
    home.configure("[nudge]\nmute_projects = ['shop']");
    let desktop = Desktop::start(&home);
    let _daemon = home.daemon(&["--nudge"]);
    let muted = Codex::new(&home, &linked).begin(json!({}));
    muted.turn(230_000);
    home.settle(&muted.id, 230_000);
    Claude::new(&home, "/home/dev/other").turn(140_000);
    assert!(desktop.expect(1)[0].body.contains("\nother"));
}

#[test]
fn a_worktree_that_is_gone_is_known_by_its_folder_or_by_the_log() {
    let home = Home::new();
    let project = |log: &Claude| {
        log.turn(10_000);
        home.report(&log.path)["project"].clone()
    };
    for folder in ["/home/dev/shop-worktrees/fix", "/home/dev/shop.worktrees/fix/cart"] {
        assert_eq!(project(&Claude::new(&home, folder)), "/home/dev/shop", "{folder}");
    }
    let log = Claude::new(&home, "/srv/trees/fix");
    let worktree = json!({ "originalCwd": "/home/dev/shop", "worktreePath": "/srv/trees/fix" });
    log.add(&[json!({ "type": "worktree-state", "worktreeSession": worktree })]);
    assert_eq!(project(&log), "/home/dev/shop");

    // Neither a clone of its own nor a folder with no repository beside it is a worktree.
    for file in ["shop/README", "shop-worktrees/clone/.git/HEAD", "my-worktrees/fix/README"] {
        home.write(file, "");
    }
    for folder in ["shop-worktrees/clone", "my-worktrees/fix"].map(|folder| home.path(folder)) {
        assert_eq!(project(&Claude::new(&home, folder.to_str().unwrap())), json!(folder));
    }
}

#[test]
fn search_leaves_out_a_worktree_by_its_projects_name_or_its_own() {
    for (excluded, hits) in [("blog", 1), ("shop", 0), ("fix", 0)] {
        let home = Home::new();
        home.configure(format!("[search]\nexclude_projects = ['{excluded}']"));
        let log = Claude::new(&home, "/srv/trees/fix");
        let worktree = json!({ "originalCwd": "/home/dev/shop", "worktreePath": "/srv/trees/fix" });
        log.add(&[json!({ "type": "worktree-state", "worktreeSession": worktree })]);
        log.turn(10_000);
        assert_eq!(home.json(&["search", "carry"])["hits"].as_array().unwrap().len(), hits, "{excluded}");
    }
}
