//! Notifications over D-Bus.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Context, Result};
use futures_util::StreamExt;
use quick_xml::escape::partial_escape;
use store::nudges::Shown;
use tokio::time::timeout;
use zbus::message::{Flags, Type};
use zbus::{Connection, MatchRule, Message, MessageStream, OwnedVariant};

use super::{Action, Notification, Response};

pub const FIX: &str = "Start a notification server such as dunst or mako. On a machine with no desktop, \
    set `command` and `desktop = false` under [nudge] in the config.";

const SERVICE: &str = "org.freedesktop.Notifications";
const OBJECT: &str = "/org/freedesktop/Notifications";
const PROBE_TIMEOUT: Duration = Duration::from_secs(3);
/// By then [`show`] has either failed, or waits only for the server's answer.
pub const HANDED_OVER_AFTER: Duration = Duration::from_secs(4);

/// Each with its key and its label. `default` is a click on the notification itself.
const ACTIONS: [(Action, &str, &str); 3] = [
    (Action::Focus, "default", "Go to the session"),
    (Action::CopyHandoff, "copy", "Copy the handoff"),
    (Action::Mute, "mute", "Mute this session"),
];
const NORMAL: u8 = 1;
/// GNOME takes no notice of the expiry, and keeps only these on the screen.
const CRITICAL: u8 = 2;
const NEVER_EXPIRES: i32 = 0;
const EXPIRES_AS_USUAL: i32 = -1;
/// A reason for `NotificationClosed`. Plasma keeps such a one in its history.
const EXPIRED: u32 = 1;

pub struct Server {
    bus: Connection,
    /// The server's own name on the bus.
    owner: String,
    capabilities: Vec<String>,
}

impl Server {
    /// Differs after a restart of the server or of the bus, when notification ids start again.
    fn identity(&self) -> String {
        format!("{}{}", self.bus.server_guid(), self.owner)
    }

    fn can(&self, capability: &str) -> bool {
        self.capabilities.iter().any(|own| own == capability)
    }

    /// It asks for no answer, which for a notification that is gone would be an error.
    async fn close(&self, shown: &Shown) -> Result<()> {
        if shown.server == self.identity() {
            let call = Message::method_call(OBJECT, "CloseNotification").destination(SERVICE).interface(SERVICE);
            self.bus.send(&call.with_flags(Flags::NO_REPLY_EXPECTED).build(&(shown.id,))?).await?;
        }
        Ok(())
    }

    async fn signals(&self) -> Result<MessageStream> {
        let rule = MatchRule::builder().msg_type(Type::Signal).sender(&*self.owner).interface(SERVICE).build()?;
        Ok(MessageStream::for_match_rule(rule, &self.bus, None).await?)
    }
}

/// Finds out whether a server answers.
pub async fn probe() -> Result<Server> {
    let asking = async {
        let bus = Connection::session().await.context("there is no desktop session bus")?;
        let reply = bus.call_method(Some(SERVICE), OBJECT, Some(SERVICE), "GetCapabilities", &()).await;
        let reply = reply.context("no notification server is running")?;
        let owner = reply.header().sender().map(ToString::to_string).unwrap_or_default();
        Ok(Server { bus, owner, capabilities: reply.body().deserialize()? })
    };
    timeout(PROBE_TIMEOUT, asking).await.context("the notification server does not answer")?
}

/// It waits for the server's answer for as long as the caller lets it.
pub async fn show(notification: Notification<'_>) -> Result<Handle> {
    let Notification { title, body, previous, is_lasting, log, .. } = notification;
    let server = probe().await?;
    // Plasma hides a notification that replaces an expired one by its id.
    if let Some(previous) = previous {
        server.close(previous).await?;
    }
    let body = if server.can("body-markup") { partial_escape(body) } else { body.into() };
    let offered = ACTIONS.iter().filter(|_| log.is_some() && server.can("actions"));
    let actions: Vec<_> = offered.flat_map(|&(_, key, label)| [key, label]).collect();
    let (urgency, expiry) = if is_lasting { (CRITICAL, NEVER_EXPIRES) } else { (NORMAL, EXPIRES_AS_USUAL) };
    let hints = HashMap::from([("urgency", OwnedVariant::from(urgency))]);

    let signals = server.signals().await?;
    let arguments = ("AgentGem", 0_u32, "dialog-warning", title, &*body, actions, hints, expiry);
    let reply = server.bus.call_method(Some(SERVICE), OBJECT, Some(SERVICE), "Notify", &arguments).await?;
    let shown = Shown { server: server.identity(), id: reply.body().deserialize()? };
    Ok(Handle { shown, server, signals })
}

/// For a notification whose [`Handle`] went with an earlier daemon.
pub async fn withdraw(shown: &Shown) -> Result<()> {
    probe().await?.close(shown).await
}

/// It holds the connection that showed a notification, since most servers answer only to that.
pub struct Handle {
    pub shown: Shown,
    server: Server,
    signals: MessageStream,
}

impl Handle {
    /// While this connection lasts, GNOME lets no other close the notification.
    pub async fn withdraw(self) -> Result<()> {
        let id = (self.shown.id,);
        let call =
            self.server.bus.call_method(Some(&*self.server.owner), OBJECT, Some(SERVICE), "CloseNotification", &id);
        Ok(timeout(PROBE_TIMEOUT, call).await?.map(drop)?)
    }

    /// `None` once there can be no more.
    pub async fn next_response(&mut self) -> Option<Response> {
        loop {
            let signal = self.signals.next().await?.ok()?;
            if let Some(response) = self.read(&signal) {
                return Some(response);
            }
        }
    }

    fn read(&self, signal: &Message) -> Option<Response> {
        let (id, response) = match signal.header().member()?.as_str() {
            "ActionInvoked" => {
                let (id, key): (u32, String) = signal.body().deserialize().ok()?;
                (id, Response::Chosen(ACTIONS.iter().find(|(_, known, _)| *known == key)?.0))
            }
            "NotificationClosed" => {
                let (id, reason): (u32, u32) = signal.body().deserialize().ok()?;
                (id, (reason != EXPIRED).then_some(Response::Dismissed)?)
            }
            _ => return None,
        };
        (id == self.shown.id).then_some(response)
    }
}
