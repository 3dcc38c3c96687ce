//! What the fuzz targets share.

mod folds;

use std::path::Path;

use transcript::{Agent, BRIEF_CLOSING, BRIEF_OPENING, Depth, NoHost, Reader, leading_brief};

use self::folds::Folds;

/// Reads `log` into all that is folded from one. A restart halfway must change nothing, nor must the depth a verdict.
pub fn read(agent: Agent, log: &[u8]) {
    let lines: Vec<&[u8]> = log.split(|&byte| byte == b'\n').collect();
    let [mut whole, mut resumed, mut quick] = [(); 3].map(|()| Folds::new(agent));
    let mut replay = folds::replay(log.len());
    for (index, line) in lines.iter().enumerate() {
        assert!(transcript::complete_prefix(line) <= line.len());
        std::hint::black_box(Agent::of_line(line));
        whole.read(line, Depth::Everything, Some(&mut replay));
        quick.read(line, Depth::Verdicts, None);
        if index == lines.len() / 2 {
            resumed = whole.stored_and_loaded();
        } else if index > lines.len() / 2 {
            resumed.read(line, Depth::Everything, None);
        }
    }
    assert_eq!(whole.standing(), quick.standing());
    assert_eq!(whole.answers(), resumed.answers());
    let totals = replay.finish().totals;
    assert!(totals.saved_tokens <= totals.sent_tokens && totals.lost_words <= totals.needed_words);
}

pub fn reader(agent: Agent) -> Reader {
    Reader::new(agent, &NoHost, Path::new("log.jsonl"))
}

/// Whatever a brief quotes, it keeps to its size, steers no terminal, and is found whole when it is pasted.
pub fn checked_brief(recorder: &brief::Recorder, reader: &Reader, max_bytes: usize) -> String {
    let text = recorder.brief(&brief::Origin { agent: "Agent", short_id: "id", facts: reader.facts() }, max_bytes);
    assert!(text.len() <= max_bytes, "{text}");
    assert!(text.starts_with(BRIEF_OPENING) && text.ends_with(BRIEF_CLOSING), "{text}");
    assert!(!text.contains(|letter| transcript::is_invisible(letter) && !matches!(letter, '\n' | '\t')), "{text:?}");
    assert_eq!(leading_brief(&format!("{text}\nGo on.")), Some((text.as_str(), "\nGo on.")));
    text
}
