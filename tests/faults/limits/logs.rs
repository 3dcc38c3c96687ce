//! A whole log that is too much.

use std::io::Write;

use serde_json::json;

use super::{MIB, Rig};
use crate::support::{Codex, append, lines};

/// A compressed log of one turn, and then `tail`, which is compressed already.
fn compressed(rig: &Rig, window_log: u32, tail: &[u8]) -> String {
    let log = Codex::new(rig, "/home/dev/shop").begin(json!({}));
    log.turn(10_000);
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.window_log(window_log).unwrap();
    encoder.write_all(&std::fs::read(&log.path).unwrap()).unwrap();
    std::fs::remove_file(&log.path).unwrap();
    let path = log.path.with_added_extension("zst");
    append(&path, [&encoder.finish().unwrap(), tail].concat());
    path.to_str().unwrap().to_owned()
}

#[test]
fn a_compressed_log_that_unpacks_to_gigabytes_or_needs_a_huge_window_is_refused_and_named() {
    let rig = Rig::new();
    let bomb = compressed(&rig, 20, &zstd::encode_all(&vec![0; 16 * MIB][..], 1).unwrap().repeat(4_000));
    let wide = compressed(&rig, 27, &[]);
    compressed(&rig, 25, &[]);
    rig.capped(&["warm"]);
    assert_eq!(rig.capped_json(&["sessions"])["total"], 1);
    let unreadable = rig.capped_json(&["status"])["reading"]["unreadable"].to_string();
    assert!(unreadable.contains(&format!("{bomb}: it unpacks to over 200 times")), "{unreadable}");
    assert!(unreadable.contains(&format!("{wide}: Frame requires too much memory")), "{unreadable}");
    for command in ["report", "show", "handoff"] {
        assert!(rig.refusal(&[command, &bomb]).contains("200 times its size"));
    }
}

#[test]
fn a_log_is_read_up_to_its_hundred_thousandth_turn() {
    let rig = Rig::new();
    let log = rig.session("shop", 10_000);
    let reply = |id| format!(r#"{{"type":"assistant","message":{{"id":"{id}","usage":{{"input_tokens":9}}}}}}"#) + "\n";
    append(&log.path, (0..100_009).map(reply).collect::<String>());
    assert_eq!(rig.capped_json(&["sessions"])["sessions"][0]["turns"], 100_000);
    assert!(rig.incomplete().contains(".jsonl: it has more turns or events than are read; 10 lines skipped"));
}

#[test]
fn a_transcript_that_is_too_large_for_a_page_is_refused() {
    let rig = Rig::new();
    let log = rig.session("shop", 10_000);
    for tokens in 11_000..11_016 {
        append(&log.path, lines(&[log.reply(tokens)]).replace("Done.", &"&".repeat(MIB - 1_000)));
    }
    assert!(rig.refusal(&["report", &log.id, "--html", "page.html", "--transcript"]).contains("show --full"));
    assert!(!rig.path("page.html").exists());
}
