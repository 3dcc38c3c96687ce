//! The one list of questions. Each has a file with its parameters, its answer and its route.

mod choices;
mod context;
mod epoch;
mod handoff;
mod insights;
mod live;
mod lookahead;
mod map;
mod nudges;
mod open;
mod replay;
mod report;
mod savings;
mod scorecard;
mod search;
mod sessions;
mod status;
mod transcript;
mod usage;

pub use self::choices::*;
pub use self::context::*;
pub use self::epoch::*;
pub use self::handoff::*;
pub use self::insights::*;
pub use self::live::*;
pub use self::lookahead::*;
pub use self::map::*;
pub use self::nudges::*;
pub use self::open::*;
pub use self::replay::*;
pub use self::report::*;
pub use self::savings::*;
pub use self::scorecard::*;
pub use self::search::*;
pub use self::sessions::*;
pub use self::status::*;
pub use self::transcript::*;
pub use self::usage::*;
use crate::Route;

pub const ROUTES: &[Route] = &[
    Route::of::<ChoicesQuery>(),
    Route::of::<ContentsQuery>(),
    Route::of::<DueNudgeQuery>(),
    Route::of::<HandoffQuery>(),
    Route::of::<InsightsQuery>(),
    Route::of::<LastEpochQuery>(),
    Route::of::<LeaderboardQuery>(),
    Route::of::<LookaheadQuery>(),
    Route::of::<MapQuery>(),
    Route::of::<NudgesQuery>(),
    Route::of::<OpenQuery>(),
    Route::of::<ReplayQuery>(),
    Route::of::<ReportQuery>(),
    Route::of::<SavingsQuery>(),
    Route::of::<ScorecardQuery>(),
    Route::of::<SearchQuery>(),
    Route::of::<SessionsQuery>(),
    Route::of::<StatusQuery>(),
    Route::of::<StatusLineQuery>(),
    Route::of::<TranscriptQuery>(),
    Route::of::<UsageQuery>(),
];
