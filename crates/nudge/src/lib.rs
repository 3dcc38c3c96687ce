//! The words of a nudge, whether it is owed, and the channels that it goes through. It knows nothing of watching.

pub mod command;
mod delivery;
pub mod desktop;
pub mod hook;
mod last_turn;
mod message;
mod outbox;
mod policy;
mod record;
mod silence;
pub mod terminal;

pub use delivery::{Delivery, deliveries, record_size};
pub use last_turn::LastTurn;
pub use message::{Message, compose};
pub use outbox::{FIRST_RETRY, Now, Outbox, Parcel, Receipt};
pub use silence::{end_snooze, is_muted, set_muted, snooze};
pub use store::nudges::{Attempt, Channel, Nudge, Outcome, Shown};
