//! Folds a session's events into turns, factors, verdicts and nudges.
//!
//! There is no I/O, no clock and no agent's field name here: the same events and rules always give the same result.

pub mod advice;
mod areas;
mod category;
mod episodes;
mod factors;
mod forecast;
mod heavy_stretch;
mod judge;
mod live;
mod past_turns;
mod pieces;
mod prompt_cache;
mod reads;
mod rules;
mod scorer;
mod series;
mod threshold;
mod threshold_table;
mod timeline;
mod turn;
mod verdict;
mod window;
mod words;

pub use category::Category;
pub use episodes::{Cut, Episode};
pub use factors::{Factor, Weights};
pub use heavy_stretch::{HeavyStretch, NudgeTurn, TurnId};
pub use live::{LIVE_FOR, is_live};
pub use prompt_cache::{CacheUse, PromptCache};
pub use reads::ReadCounts;
pub use rules::{Limit, Rules};
pub use scorer::{Context, Scorer, Standing};
pub use threshold::Thresholds;
pub use timeline::{Jump, Marker, NudgeMark, Recorder, Timeline};
pub use turn::{Cause, Point};
pub use verdict::{Finding, Judgement, Verdict, Worst};
pub use window::{Item, LARGEST_STARTUP, LargeItem, Window};
pub use words::{MAX_FORECAST, counted, over_the_limit, percent, percent_to, short, turns_left_short};
