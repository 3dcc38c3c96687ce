//! Draws answers for a terminal. Text from a log goes through [`style::safe`] before it gets there.

pub(crate) mod archive;
mod axes;
mod chart;
pub(crate) mod choice;
pub(crate) mod context;
pub(crate) mod doctor;
mod empty;
pub(crate) mod events;
pub(crate) mod forget;
pub(crate) mod gauge;
mod page;
pub(crate) mod replay;
pub(crate) mod status_line;
pub(crate) mod tail;

pub(crate) mod insights;
pub(crate) mod map;
pub(crate) mod nudges;
pub(crate) mod pager;
pub(crate) mod progress;
pub(crate) mod report;
pub(crate) mod savings;
pub(crate) mod scorecard;
pub(crate) mod screen;
pub(crate) mod search;
pub(crate) mod sessions;
pub(crate) mod setup;
pub(crate) mod status;
pub(crate) mod style;
pub(crate) mod table;
pub(crate) mod transcript;
pub(crate) mod usage;
pub(crate) mod words;

pub(crate) use self::empty::{more, nothing, nowhere};
pub(crate) use self::page::{heading, paragraph, width};
use self::page::{how_to_find, how_to_read, known_width, quoted, true_width};
