//! The words of a nudge, whether it is due, and the channels that it goes through. It knows nothing of watching.

pub mod command;
mod delivery;
pub mod desktop;
pub mod hook;
mod message;
pub mod policy;
mod silence;

pub use delivery::{Delivery, deliveries, record_size};
pub use message::{Message, compose, standing};
pub use silence::{set_muted, snooze};
pub use store::nudges::{Attempt, Channel, Nudge, Outcome};
