//! However a session's rows come, change and go, and however often the daemon restarts, the result is that of one pass.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use settings::{Folders, Settings};
use transcript::{Agent, Depth};

use crate::fold_tests::{assert_detail_is_whole, restart, restart_details};
use crate::opencode::{Line, Opencode};
use crate::{Details, Fold, Log};

#[derive(Clone, Debug)]
enum Change {
    Prompt,
    /// A reply, which is looked at once while it is still open.
    Turn(u64),
    Compaction,
    Restart,
    Rename,
    Update(Index),
    Revert(Index),
    Delete(Index),
}

fn change() -> impl Strategy<Value = Change> {
    prop_oneof![
        3 => Just(Change::Prompt),
        10 => (1_000..160_000_u64).prop_map(Change::Turn),
        1 => Just(Change::Compaction),
        2 => Just(Change::Restart),
        1 => Just(Change::Rename),
        2 => any::<Index>().prop_map(Change::Update),
        1 => any::<Index>().prop_map(Change::Revert),
        2 => any::<Index>().prop_map(Change::Delete),
    ]
}

fn follows_like_one_pass(line: Line, changes: &[Change]) {
    let scratch = tempfile::tempdir().unwrap();
    let (home, session) = (scratch.path().to_owned(), Opencode::new(scratch.path(), line, "/srv"));
    let folders = Folders { config: home.clone(), cache: home.clone(), data: home.clone(), runtime: None, home };
    let (settings, log) = (Settings::defaults(folders), Log::new(Agent::Opencode, session.path.clone()));
    let machine = settings.machine();
    let read = |mut fold: Fold| {
        fold.advance(&machine, &settings.rules, Depth::Verdicts, &mut |_| true).unwrap();
        fold
    };
    let fresh = || read(Fold::new(log.clone(), &machine));
    let catch_up = |fold: Fold, has_only_grown: bool| {
        let can_resume = fold.can_resume(&machine).unwrap();
        assert!(can_resume || !has_only_grown, "a new row is no rewrite");
        let (fold, whole) = (if can_resume { read(fold) } else { fresh() }, fresh());
        assert_eq!((fold.summary(&settings.rules), fold.columns()), (whole.summary(&settings.rules), whole.columns()));
        fold
    };

    let (mut fold, mut details, mut turns) = (fresh(), Details::default(), Vec::new());
    for (number, change) in changes.iter().enumerate() {
        let mut has_only_grown = true;
        match change {
            Change::Prompt => _ = session.prompt("Carry on, s'il vous plaît."),
            Change::Turn(tokens) => {
                turns.push(session.begin("bash"));
                fold = catch_up(fold, true);
                session.finish(turns[turns.len() - 1], *tokens, "é line");
            }
            Change::Compaction => session.compact(),
            Change::Restart => (fold, details) = (restart(fold, &settings), restart_details(&details, &log, &settings)),
            _ if turns.is_empty() => {}
            rewrite => {
                has_only_grown = false;
                match rewrite {
                    Change::Update(turn) => session.finish(*turn.get(&turns), 2_000 + number as u64, "é line"),
                    Change::Revert(turn) => session.revert(*turn.get(&turns)),
                    Change::Delete(turn) => session.delete_from(turns.split_off(turn.index(turns.len()))[0]),
                    _ => session.set("title", Some(&format!("Name {number}"))),
                }
            }
        }
        fold = catch_up(fold, has_only_grown);
        details.with(&log, &settings, |_| ()).unwrap();
    }
    session.set("revert", None);
    assert_detail_is_whole(&details, &log, &settings);
    assert_eq!(catch_up(fold, false).summary(&settings.rules).turns as usize, turns.len());
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        max_shrink_iters: 20,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_change_of_rows_with_restarts_equals_one_pass(
        line in prop::sample::select(&[Line::First, Line::Second][..]),
        changes in prop::collection::vec(change(), 1..30),
    ) {
        follows_like_one_pass(line, &changes);
    }
}
