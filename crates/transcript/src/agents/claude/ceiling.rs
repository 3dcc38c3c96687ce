//! Where Claude Code compacts. No record gives the window, so it is pieced together from evidence.

use serde::{Deserialize, Serialize};

use super::settings::{Settings, is_marked};
use crate::dialect::{may_bound, window_for};
use crate::models::{self, canonical};
use crate::{Ceiling, Facts};

const SMALL_WINDOW: u64 = 200_000;
const LARGE_WINDOW: u64 = 1_000_000;
/// How much of a native 1M window the client uses unless it is told otherwise.
const USUAL_COMPACT_WINDOW: u64 = 400_000;
/// Up to this release the client used all of a 1M window, and gave a model that it did not know 200k.
const LAST_OLD_CLIENT: [u32; 3] = [2, 1, 221];
/// The client keeps room for a reply. It compacts at the first margin below that, and refuses to send at the second.
const OUTPUT_RESERVE: u64 = 20_000;
const COMPACT_MARGIN: u64 = 13_000;
const REFUSAL_MARGIN: u64 = 3_000;
const RESERVE_BEFORE_2_1_21: u64 = 45_000;
const SMALLEST_LEARNED_POINT: u64 = 50_000;
/// The API gives these 1M, but the client uses it only when asked to.
const OPT_IN_LARGE_MODELS: [&str; 2] = ["claude-opus-4-6", "claude-sonnet-4-6"];

fn is_native_large(model: &str, listed: Option<u64>) -> bool {
    model.starts_with("claude-") && listed >= Some(LARGE_WINDOW) && !OPT_IN_LARGE_MODELS.contains(&model)
}

/// What the log has shown of the window so far.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Evidence {
    /// Whether the model was asked for with `[1m]`; `None` while the log does not say.
    marked: Option<bool>,
    /// Whether `marked` was set since the last reply, and so is about the next one's model.
    is_mark_fresh: bool,
    last_automatic_compaction: Option<u64>,
}

impl Evidence {
    /// The log names the model that was chosen. Only a marker proves something: the default may be 1M too.
    pub(super) fn note_choice(&mut self, choice: &str) {
        self.mark(is_marked(choice).then_some(true));
        self.is_mark_fresh = true;
    }

    pub(super) fn note_reply(&mut self, model: Option<&str>, requested: Option<&str>, switched: bool) {
        if switched {
            self.last_automatic_compaction = None;
        }
        match requested {
            _ if model.is_some_and(|model| model.ends_with("[1m]")) => self.mark(Some(true)),
            Some(requested) => self.mark(Some(is_marked(requested))),
            None if switched && !self.is_mark_fresh => self.mark(None),
            None => {}
        }
        self.is_mark_fresh = false;
    }

    fn mark(&mut self, marked: Option<bool>) {
        if (marked == Some(true)) != (self.marked == Some(true)) {
            self.last_automatic_compaction = None;
        }
        self.marked = marked;
    }

    pub(super) fn note_automatic_compaction(&mut self, tokens: u64) {
        if tokens >= SMALLEST_LEARNED_POINT {
            self.last_automatic_compaction = Some(tokens);
        }
    }

    pub(super) fn ceiling(&self, facts: &Facts, settings: &Settings) -> Ceiling {
        let model = canonical(facts.model.as_deref().unwrap_or_default());
        let listed = models::window(&model);
        let (window, why, guessed) = self.window(&model, listed, facts, settings);
        let ceiling = |point, source: &'static str| Ceiling { window, point, source: source.into(), guessed };
        let output = settings.max_output.map_or(OUTPUT_RESERVE, |tokens| tokens.min(OUTPUT_RESERVE));
        let less = |size: u64, reserve| size.saturating_sub(reserve).max(size / 2);
        // A session that compacted by itself, or grew past a setting, was run without that setting.
        if settings.never_compacts && self.last_automatic_compaction.is_none() {
            return ceiling(less(window, output + REFUSAL_MARGIN), "where the window ends, as compaction is off");
        }
        let is_ancient = facts.client_version.is_some_and(|client| client < [2, 1, 21]) && window <= SMALL_WINDOW;
        let below = |size| less(size, if is_ancient { RESERVE_BEFORE_2_1_21 } else { output + COMPACT_MARGIN });
        let fits = |size: &u64| may_bound(*size, facts.peak);

        let own = settings.compact_window(&model).filter(fits).map(|size| size.min(window));
        let default = self
            .default_compact_window(&model, listed, facts, settings)
            .filter(|(size, _)| fits(size) && *size < window);
        let (usual, why) = default.unwrap_or((window, why));
        let by_percent = |percent| own.unwrap_or(usual).saturating_sub(output) * percent / 100;
        let usual = below(own.unwrap_or(usual));
        if own.is_some() || settings.compact_percent.is_some() {
            return ceiling(settings.compact_percent.map_or(usual, by_percent).min(usual), "your Claude Code settings");
        }
        let is_told = settings.unknown_model_window.is_some();
        match self.last_automatic_compaction {
            Some(point) if point.abs_diff(usual) > usual / 10 => {
                Ceiling { guessed: false, ..ceiling(point, "learned from this session's last compaction") }
            }
            // The client does not count against a third party's small window, so the usual reserve would waste it.
            _ if !model.starts_with("claude-") && window < SMALL_WINDOW && !is_told => {
                ceiling(usual.max(window - window / 6), why)
            }
            _ => ceiling(usual, why),
        }
    }

    /// The part of the window that the client fills if no setting says.
    fn default_compact_window(
        &self,
        model: &str,
        listed: Option<u64>,
        facts: &Facts,
        settings: &Settings,
    ) -> Option<(u64, &'static str)> {
        if facts.client_version.is_none_or(|client| client > LAST_OLD_CLIENT) {
            return is_native_large(model, listed)
                .then_some((USUAL_COMPACT_WINDOW, "Claude Code's compaction point, 1M window by the model"));
        }
        let was_told = self.marked == Some(true) || settings.unknown_model_window.is_some();
        (!model.starts_with("claude-") && !was_told)
            .then_some((SMALL_WINDOW, "this client's 200k for a third party's model"))
    }

    fn window(
        &self,
        model: &str,
        listed: Option<u64>,
        facts: &Facts,
        settings: &Settings,
    ) -> (u64, &'static str, bool) {
        let is_claude = model.starts_with("claude-");
        let for_third_party = |window: &u64| !is_claude && may_bound(*window, facts.peak);
        let is_unsaid = self.marked.is_none();
        let hint = settings.hint.as_ref().filter(|hint| canonical(&hint.model) == model && hint.window >= facts.peak);
        let known = |window, why| (window, why, false);
        if self.marked == Some(true) && !settings.small_window_only {
            known(LARGE_WINDOW, "1M window, by the [1m] marker in the log")
        } else if let Some(window) = settings.unknown_model_window.filter(for_third_party) {
            known(window, "CLAUDE_CODE_MAX_CONTEXT_TOKENS")
        } else if let Some(window) = listed.filter(for_third_party) {
            // What the client reports of such a model is only its default.
            known(window, "the model's own window, less room for a reply")
        } else if let Some(hint) = hint {
            known(hint.window, "the window that Claude Code reports")
        } else if facts.peak > SMALL_WINDOW && !is_claude {
            (window_for(facts.peak), "a larger window, since the context has passed 200k", true)
        } else if facts.peak > SMALL_WINDOW {
            known(LARGE_WINDOW.max(facts.peak), "1M window, since the context has passed 200k")
        } else if settings.small_window_only {
            known(SMALL_WINDOW, "200k window, by CLAUDE_CODE_DISABLE_1M_CONTEXT")
        } else if is_native_large(model, listed) {
            known(LARGE_WINDOW, "1M window, by the model")
        } else if is_unsaid && settings.is_large_by_default(model) {
            known(LARGE_WINDOW, "1M window, by the model in your Claude Code settings")
        } else if is_unsaid && model == "claude-opus-4-6" && facts.client_version >= Some([2, 1, 75]) {
            known(LARGE_WINDOW, "1M window, this client's default for the model")
        } else if listed.is_some() && is_claude {
            known(SMALL_WINDOW, "Claude Code's compaction point in a 200k window")
        } else {
            (SMALL_WINDOW, "a 200k window for an unknown model", true)
        }
    }
}
