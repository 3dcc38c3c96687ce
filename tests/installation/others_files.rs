//! `setup` and `uninstall` take any file that its agent takes, and keep its bytes, owner, mode and links.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, UNIX_EPOCH};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::support::{Finish, Home, until};

const JSON_FILES: [(&str, &str); 3] =
    [("claude", ".claude/settings.json"), ("claude", ".claude.json"), ("codex", ".codex/hooks.json")];

fn is_within(part: &[u8], whole: &[u8]) -> bool {
    let mut rest = whole.iter();
    part.iter().all(|byte| rest.any(|other| other == byte))
}

fn state(home: &Home) -> Value {
    serde_json::from_slice(&fs::read(home.path(".claude.json")).unwrap()).unwrap()
}

#[test]
fn a_set_up_only_adds_bytes_and_the_removal_takes_out_just_those() {
    let deep = format!("{{\"a\": {}{}}}", "[".repeat(10_000), "]".repeat(10_000));
    let texts = [
        "",
        "\n",
        "{ }",
        "\u{feff}{\r\n\t\"a\": 1\r\n}\r\n",
        r#"{"a": "\ud83d", "\udc00": "\u00e9\/", "hooks": {"Stop": [{"hooks": [{"command": "\ud83d"}]}]}}"#,
        r#"{"a":1e999,"b":123456789012345678901234567890,"c":-0.10}"#,
        r#"{"a": 1, "a": 2, "hooks": {"Stop": 1}, "hooks": {}, "mcpServers": {"x": {}}, "mcpServers": {"y": {}}}"#,
        &deep,
    ];
    let latin1 = b"{\"a\": \"\xe9\"}".to_vec();
    let utf16 = "\u{feff}{\"a\": \"é\"}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for own in texts.map(Vec::from).into_iter().chain([latin1, utf16]) {
        let home = Home::new();
        let paths = JSON_FILES.map(|(_, file)| home.write(file, &own));
        home.text(&["setup", "claude"]);
        home.text(&["setup", "codex"]);
        assert!(home.text(&["setup", "claude"]).contains("set up already"));
        for path in &paths {
            let with_ours = fs::read(path).unwrap();
            assert!(with_ours.len() > own.len() && is_within(&own, &with_ours), "{}", with_ours.escape_ascii());
        }
        home.text(&["uninstall"]);
        assert!(paths.iter().all(|path| fs::read(path).unwrap() == own), "{}", own.escape_ascii());
    }
}

/// The text of an object that has the user's own hooks and servers, or not, spaced in any way.
fn settings() -> impl Strategy<Value = String> {
    let member = prop::sample::select(vec![
        r#""a"~:~[~1.0~,~"}"~]"#,
        r#""statusLine":~null"#,
        r#""statusLine":~{~"command":~"mine"~}"#,
        r#""hooks":~{~}"#,
        r#""hooks":~{~"Stop":~[~]~,~"SessionStart":~null~}"#,
        r#""ho\u006fks":~{~"PostToolUse":~[~{~"hooks":~[]~}~]~}"#,
        r#""mcpServers":~[~]"#,
        r#""mcpServers":~{~"mine":~{}~}"#,
    ]);
    let spaces = prop::collection::vec(prop::sample::select(vec!["", " ", "\n", "\r\n\t"]), 60);
    (prop::collection::vec(member, 0..4), spaces).prop_map(|(members, spaces)| {
        let text = format!("~{{~{}~}}~", members.join("~,~"));
        text.split('~').zip(spaces).flat_map(|(piece, space)| [piece, space]).collect()
    })
}

#[test]
fn any_layout_gets_our_entries_and_comes_back_to_the_byte() {
    let config = Config { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&settings(), |own| {
        let home = Home::new();
        let paths = [".claude/settings.json", ".claude.json"].map(|file| home.write(file, &own));
        home.text(&["setup", "claude", "--guard", "--replace-statusline"]);
        let settings: Value = serde_json::from_slice(&fs::read(&paths[0]).unwrap()).unwrap();
        prop_assert_eq!(settings.to_string().matches("agentgem ").count(), 10);
        prop_assert_eq!(&state(&home)["mcpServers"]["agentgem"]["args"], &json!(["mcp"]));
        home.text(&["setup", "claude", "--no-carry"]);
        home.text(&["uninstall"]);
        prop_assert_eq!(paths.map(|path| fs::read_to_string(path).unwrap()), [own.clone(), own]);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn what_we_add_follows_the_layout_and_a_later_edit_stays_as_it_was_typed() {
    let home = Home::new();
    let path = home.write(".claude.json", "{\r\n\t\"mcpServers\": null,\r\n\t\"a\": 1\r\n}");
    home.text(&["setup", "claude"]);
    let text = fs::read_to_string(&path).unwrap();
    assert!(text.starts_with("{\r\n\t\"mcpServers\": {\r\n\t\t\"agentgem\": {\r\n\t\t\t\"type\""), "{text}");
    home.write(".claude.json", text.replace("\"a\": 1", "\"a\" :  2.50"));
    home.text(&["uninstall"]);
    assert_eq!(fs::read_to_string(path).unwrap(), "{\r\n\t\"mcpServers\": null,\r\n\t\"a\" :  2.50\r\n}");
}

#[test]
fn the_owner_the_mode_and_each_kind_of_link_stay() {
    for (agent, file) in JSON_FILES.into_iter().chain([("gptme", ".config/gptme/config.toml")]) {
        for has_second_name in [false, true] {
            let home = Home::new();
            let path = home.write(file, "");
            fs::set_permissions(&path, Permissions::from_mode(0o640)).unwrap();
            // Only root can give a file away.
            let _ = chown(&path, Some(4321), Some(4322));
            if has_second_name {
                fs::hard_link(&path, home.path("other name")).unwrap();
            }
            let traits =
                || path.metadata().map(|found| (found.uid(), found.gid(), found.mode(), found.nlink())).unwrap();
            let before = traits();
            for (command, has_ours) in [(&["setup", agent][..], true), (&["uninstall"], false)] {
                home.text(command);
                assert_eq!((traits(), fs::read_to_string(&path).unwrap().contains("agentgem")), (before, has_ours));
            }
        }

        let home = Home::new();
        fs::create_dir_all(home.path(file).parent().unwrap()).unwrap();
        symlink(home.path("not there yet"), home.path(file)).unwrap();
        for (command, has_ours) in [(&["setup", agent][..], true), (&["uninstall"], false)] {
            home.text(command);
            assert_eq!(fs::read_to_string(home.path("not there yet")).unwrap().contains("agentgem"), has_ours);
            assert!(home.path(file).is_symlink());
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_is_mounted_into_a_container_is_written_where_it_is() {
    let home = Home::new();
    let outside = home.write("outside", "{\"a\": 1}");
    home.write(".claude.json", "");
    let script = "mount --bind outside .claude.json && exec \"$0\" setup claude";
    let arguments = ["--map-root-user", "--mount", "sh", "-c", script, env!("CARGO_BIN_EXE_agentgem")];
    let output = home.program("unshare").args(arguments).finish();
    assert!(fs::read_to_string(outside).unwrap().contains("mcpServers"), "{output:?}");
}

#[test]
fn the_lock_of_claude_code_is_waited_for_unless_it_was_left_by_a_crash() {
    let home = Home::new();
    let lock = home.path(".claude.json.lock");
    home.write(".claude.json", "{}");
    fs::create_dir(&lock).unwrap();
    let mut setup = home.spawn(&mut home.command(&["setup", "claude"]));
    let is_listed = || fs::read_to_string(home.path(".local/share/agentgem/setup.json")).unwrap_or_default();
    until("the set-up to reach the file", || is_listed().contains(".claude.json"));
    std::thread::sleep(Duration::from_millis(300));
    assert_eq!(state(&home), json!({}));
    home.write(".claude.json", "{\"meanwhile\": 1}");
    fs::remove_dir(&lock).unwrap();
    assert!(setup.wait().success() && state(&home)["mcpServers"].is_object() && !lock.exists());

    fs::create_dir(&lock).unwrap();
    File::open(&lock).unwrap().set_modified(UNIX_EPOCH).unwrap();
    home.text(&["uninstall"]);
    assert_eq!(state(&home), json!({ "meanwhile": 1 }));
}

#[test]
fn no_write_of_an_agent_that_takes_its_lock_is_lost_and_none_of_ours() {
    let (home, is_over) = (Home::new(), AtomicBool::new(false));
    home.write(".claude.json", "{\"count\": 0}");
    let count_up = || {
        let (lock, mut count) = (home.path(".claude.json.lock"), 0);
        while !is_over.load(Ordering::Relaxed) {
            if fs::create_dir(&lock).is_ok() {
                let mut state = state(&home);
                state["count"] = json!(state["count"].as_u64().unwrap() + 1);
                home.write(".claude.json", state.to_string());
                fs::remove_dir(&lock).unwrap();
                count += 1;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        count
    };
    let (count, has_server) = std::thread::scope(|scope| {
        let agent = scope.spawn(count_up);
        let step =
            |command: &&[&str]| home.run(command).status.success().then(|| state(&home)["mcpServers"].is_object());
        let has_server: Vec<_> = [&["setup", "claude"][..], &["uninstall"]].repeat(10).iter().map(step).collect();
        is_over.store(true, Ordering::Relaxed);
        (agent.join().unwrap(), has_server)
    });
    assert_eq!((state(&home), has_server), (json!({ "count": count }), [Some(true), Some(false)].repeat(10)));
}
