//! How a copy follows its log, and how it is given back.

use std::fs;
use std::os::unix::fs::{FileExt, PermissionsExt};

use serde_json::json;

use super::{
    ARCHIVE, SHOP, age, assert_copied, files_under, ids, packed_files, session, session_of, subagent_of, unpacked,
};
use crate::support::{Claude, Codex, Gptme, Home, append};

#[test]
fn a_growing_log_adds_only_what_is_new_and_is_packed_anew_once_it_rests() {
    let home = Home::new();
    let log = Claude::new(&home, SHOP);
    log.turn(10_000);
    home.text(&["archive", "on"]);
    let packed = || fs::read(&packed_files(&home, &log.id)[0]).unwrap();
    for turn in 0..6 {
        let before = packed();
        append(&log.path, if turn == 5 { "{\"half a rec".to_owned() } else { format!("{}\n", log.reply(11_000)) });
        home.text(&["warm"]);
        assert!(packed().starts_with(&before));
        assert_copied(&home, &log);
    }
    let loose = packed().len();
    age(&log.path, 1);
    home.text(&["warm"]);
    assert_copied(&home, &log);
    assert!(packed().len() * 2 < loose);
    for path in files_under(&home.path(ARCHIVE)) {
        let modes = [&path, path.parent().unwrap()].map(|path| path.metadata().unwrap().permissions().mode() & 0o777);
        assert_eq!(modes, [0o600, 0o700]);
    }
}

#[test]
fn a_gptme_rewrite_keeps_what_the_log_held_and_the_session_is_what_it_holds_last() {
    let home = Home::new();
    let mut chat = Gptme::new(&home, "otter", "markdown");
    chat.reply(9_000, "First.").replace();
    home.text(&["archive", "on"]);
    chat.reply(9_500, "Withdrawn.").replace();
    home.text(&["warm"]);
    let held = fs::read(&chat.path).unwrap();
    chat.messages.pop();
    chat.reply(9_900, "Better.").replace();
    home.text(&["warm"]);
    let last = fs::read(&chat.path).unwrap();
    fs::write(&chat.path, "").unwrap();
    home.text(&["warm"]);

    fs::remove_dir_all(chat.path.parent().unwrap()).unwrap();
    assert_eq!(session(&home, "otter")["context"]["tokens"], 9_900);
    let said = home.text(&["archive", "restore", "otter", "--to", "out"]);
    let restored = |name: &str| fs::read(home.path("out/otter").join(name)).unwrap();
    assert!(restored("conversation.jsonl") == last && restored("conversation.jsonl.earlier-1") == held);
    assert_eq!(files_under(&home.path("out")).len(), 3, "the third is its config");
    assert!(said.contains(chat.path.to_str().unwrap()) && said.contains("earlier-1"), "{said}");
}

#[test]
fn an_edit_in_the_middle_of_a_log_that_also_grows_is_noticed() {
    let home = Home::new();
    let log = session_of(&home, SHOP, 3_000_000);
    home.text(&["archive", "on"]);
    let before = fs::read(&log.path).unwrap();
    fs::File::options().write(true).open(&log.path).unwrap().write_all_at(b"edited", 1_400_000).unwrap();
    log.turn(11_000);
    home.text(&["warm"]);
    let versions: Vec<_> = packed_files(&home, &log.id).iter().map(|path| unpacked(path)).collect();
    assert!(versions == [before, fs::read(&log.path).unwrap()]);
}

#[test]
fn a_log_that_is_moved_or_compressed_takes_its_copy_along() {
    let home = Home::new();
    let codex = Codex::new(&home, SHOP).begin(json!({}));
    codex.turn(9_000);
    home.text(&["archive", "on"]);
    let (content, name) = (fs::read(&codex.path).unwrap(), codex.path.file_name().unwrap().to_str().unwrap());
    let moved = home.write(&format!(".codex/archived_sessions/{name}.zst"), zstd::encode_all(&content[..], 0).unwrap());
    fs::remove_file(&codex.path).unwrap();
    assert_eq!(session(&home, &codex.id)["archived"], false);
    assert_eq!(home.json(&["usage"])["totals"]["requests"], 1);

    home.text(&["warm"]);
    assert_eq!(packed_files(&home, "rollout").len(), 1);
    fs::remove_file(moved).unwrap();
    assert_eq!(home.text(&["show", &codex.id, "--raw"]).as_bytes(), content);
}

#[test]
fn a_session_is_restored_with_its_subagents_never_over_a_file_and_counts_once_when_it_is_back() {
    let home = Home::new();
    let log = session_of(&home, SHOP, 0);
    let subagent = subagent_of(&log, "Look around.");
    home.text(&["archive", "on"]);
    let contents = || [&log.path, &subagent.path].map(|path| fs::read(path).unwrap());
    let (before, folder) = (contents(), log.path.parent().unwrap().to_str().unwrap());
    fs::remove_dir_all(folder).unwrap();

    let said = home.text(&["archive", "restore", &log.id[..8], "--to", "elsewhere"]);
    assert!(said.contains(&format!("--to {folder}")), "{said}");
    append(&subagent.path, "mine");
    assert!(home.error(&["archive", "restore", &log.id, "--to", folder], 1).contains("exists, so nothing was written"));
    assert!(!log.path.exists() && fs::read(&subagent.path).unwrap() == b"mine");

    fs::remove_file(&subagent.path).unwrap();
    assert!(home.text(&["archive", "restore", &log.id, "--to", folder]).contains("can be resumed"));
    assert!(contents() == before);
    log.turn(12_000);
    home.text(&["warm"]);
    assert_copied(&home, &log);
    assert_eq!((ids(&home).len(), &home.json(&["usage"])["totals"]["requests"]), (1, &json!(3)));
    assert!(home.error(&["archive", "restore", "nothing", "--to", "out"], 1).contains("`nothing`"));
}
