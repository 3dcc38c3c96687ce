//! Shell commands, patches, paths, and the escape sequences in output.
#![no_main]

use std::hint::black_box;

use analysis::checks;
use transcript::{Action, Call, Text, one_line, paths, simple_commands, without_escapes};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let text = &*String::from_utf8_lossy(text);
    for action in [Action::Shell { command: text.into(), folder: None }, Action::Patch(text.into())] {
        let call = Call { call_id: "".into(), tool: "tool".into(), input: Text::default(), action, result: None };
        assert!(call.touches(Some("/p")).iter().all(|touch| !touch.path.split('/').any(|part| part == ".")));
        assert!(call.label(Some("/p")).chars().count() <= 80);
    }
    black_box((checks::step_among(&simple_commands(text)), checks::reports_failure(text)));

    // Words that are quoted as a shell wants them come back as they were.
    let words: Vec<&str> = ["program"].into_iter().chain(text.split('\0').take(100)).collect();
    let quoted: Vec<String> = words.iter().map(|word| format!("'{}'", word.replace('\'', r"'\''"))).collect();
    assert_eq!(simple_commands(&quoted.join(" ")), [words]);

    let (base, path) = text.split_once('\n').unwrap_or(("/p", text));
    let resolved = paths::resolve(Some(base), path);
    assert!(!resolved.contains("//") && !resolved.contains('\\'));
    assert!(paths::worktree_owner(path).is_none_or(|owner| path.starts_with(owner)));
    assert!(paths::sibling_worktrees(path).is_none_or(|(folder, owner)| folder.starts_with(owner)));
    assert!(path.ends_with(paths::without_worktree(path)));

    assert!(!without_escapes(text).contains('\u{1b}'));
    let line = one_line(text, 40);
    assert!(line.chars().count() <= 40 && !line.contains('\n'));
});
