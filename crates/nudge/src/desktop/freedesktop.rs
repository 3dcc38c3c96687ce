//! Notifications over D-Bus.

use std::time::Duration;

use anyhow::{Context, Result};
use quick_xml::escape::partial_escape;
use store::nudges::Shown;
use tokio::time::timeout;

use super::Notification;

pub const FIX: &str = "Start a notification server such as dunst or mako. On a machine with no desktop, \
    set `command` and `desktop = false` under [nudge] in the config.";

const SERVICE: &str = "org.freedesktop.Notifications";
const PROBE_TIMEOUT: Duration = Duration::from_secs(3);
/// By then [`show`] has either failed, or waits only for the server's answer.
pub const HANDED_OVER_AFTER: Duration = Duration::from_secs(4);

pub struct Server {
    /// Differs after a restart of the server or of the bus, when notification ids start again.
    identity: String,
    reads_markup: bool,
}

/// Finds out whether a server answers. notify-rust can ask this only in a way that blocks.
pub async fn probe() -> Result<Server> {
    let asking = async {
        let bus = zbus::Connection::session().await.context("there is no desktop session bus")?;
        let call =
            bus.call_method(Some(SERVICE), "/org/freedesktop/Notifications", Some(SERVICE), "GetCapabilities", &());
        let reply = call.await.context("no notification server is running")?;
        let capabilities: Vec<String> = reply.body().deserialize()?;
        let owner = reply.header().sender().map(ToString::to_string).unwrap_or_default();
        Ok(Server {
            identity: format!("{}{owner}", bus.server_guid()),
            reads_markup: capabilities.iter().any(|capability| capability == "body-markup"),
        })
    };
    timeout(PROBE_TIMEOUT, asking).await.context("the notification server does not answer")?
}

/// It waits for the server's answer for as long as the caller lets it.
pub async fn show(notification: Notification<'_>) -> Result<Option<Shown>> {
    let server = probe().await?;
    let body = if server.reads_markup { partial_escape(notification.body) } else { notification.body.into() };
    let mut message = notify_rust::Notification::new();
    message.appname("AgentGem").summary(notification.title).body(&body).icon("dialog-warning");
    if let Some(previous) = notification.previous.filter(|previous| previous.server == server.identity) {
        message.id(previous.id);
    }
    let handle = message.show_async().await?;
    Ok(Some(Shown { server: server.identity, id: handle.id() }))
}
