//! Desktop notifications.

#[cfg(not(target_os = "macos"))]
mod freedesktop;
#[cfg(target_os = "macos")]
mod macos;
mod notification;

#[cfg(not(target_os = "macos"))]
pub use self::freedesktop::{FIX, HANDED_OVER_AFTER, Handle, probe, show, withdraw};
#[cfg(target_os = "macos")]
pub use self::macos::{FIX, HANDED_OVER_AFTER, Handle, probe, show, withdraw};
pub use self::notification::{Action, Notification, Response};
