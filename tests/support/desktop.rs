//! A real, private D-Bus with a notification server on it that remembers what it is shown.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use tokio::sync::mpsc;

use super::{Home, Process, WAIT_TIMEOUT, until, until_some};

#[derive(Clone, Debug)]
pub(crate) struct Notification {
    pub(crate) id: u32,
    pub(crate) replaces: u32,
    pub(crate) title: String,
    pub(crate) body: String,
    /// Each key, followed by its label.
    pub(crate) actions: Vec<String>,
    pub(crate) is_lasting: bool,
    pub(crate) is_closed: bool,
    /// For the benchmark.
    #[allow(dead_code)]
    pub(crate) arrived: Instant,
    /// The connection that showed it.
    sender: String,
}

const NAME: &str = "org.freedesktop.Notifications";
const OBJECT: &str = "/org/freedesktop/Notifications";

type Shown = Arc<Mutex<Vec<Notification>>>;

struct Server {
    shown: Shown,
    is_mute: Arc<AtomicBool>,
}

#[zbus::interface(name = "org.freedesktop.Notifications")]
impl Server {
    fn get_capabilities(&self) -> Vec<&'static str> {
        vec!["actions", "body", "body-markup"]
    }

    /// As in GNOME, no other connection may do this while the one that showed it lasts.
    async fn close_notification(
        &self,
        id: u32,
        #[zbus(header)] header: zbus::message::Header<'_>,
        #[zbus(connection)] bus: &zbus::Connection,
    ) {
        let Some(owner) = self.shown.lock().unwrap().iter().find(|it| it.id == id).map(|it| it.sender.clone()) else {
            return;
        };
        let (name, arguments) = (Some("org.freedesktop.DBus"), (owner.as_str(),));
        let is_there = bus.call_method(name, "/org/freedesktop/DBus", name, "GetNameOwner", &arguments).await.is_ok();
        if !is_there || header.sender().unwrap().as_str() == owner {
            self.shown.lock().unwrap().iter_mut().filter(|it| it.id == id).for_each(|it| it.is_closed = true);
        }
    }

    #[allow(clippy::too_many_arguments)]
    async fn notify(
        &self,
        _app: String,
        replaces: u32,
        _icon: String,
        title: String,
        body: String,
        actions: Vec<String>,
        hints: HashMap<String, zbus::OwnedVariant>,
        timeout: i32,
        #[zbus(header)] header: zbus::message::Header<'_>,
    ) -> u32 {
        let is_lasting = timeout == 0 && hints["urgency"] == zbus::OwnedVariant::from(2_u8);
        let sender = header.sender().unwrap().to_string();
        let id = {
            let mut shown = self.shown.lock().unwrap();
            let id = if replaces == 0 { shown.len() as u32 + 1 } else { replaces };
            shown.push(Notification {
                id,
                replaces,
                title,
                body,
                actions,
                is_lasting,
                is_closed: false,
                arrived: Instant::now(),
                sender,
            });
            id
        };
        if self.is_mute.load(Ordering::SeqCst) {
            std::future::pending::<()>().await;
        }
        id
    }
}

pub(crate) struct Desktop {
    pub(crate) bus: Process,
    shown: Shown,
    is_mute: Arc<AtomicBool>,
    /// The server stops when this is dropped.
    clicks: mpsc::UnboundedSender<(Notification, &'static str)>,
}

/// A bus with nothing on it.
pub(crate) fn start_bus(home: &Home) -> Process {
    let address = &home.env["DBUS_SESSION_BUS_ADDRESS"];
    let policy = r#"<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>"#;
    let config = home
        .write("bus.conf", format!("<busconfig><type>session</type><listen>{address}</listen>{policy}</busconfig>"));
    let bus = home.spawn(home.program("dbus-daemon").arg("--nofork").arg("--config-file").arg(config));
    until("the bus", || std::os::unix::net::UnixStream::connect(home.path("run/bus")).is_ok());
    bus
}

impl Desktop {
    pub(crate) fn start(home: &Home) -> Self {
        Self::on(start_bus(home), home)
    }

    /// `bus` is the process that the home's bus lives and dies with.
    pub(crate) fn on(bus: Process, home: &Home) -> Self {
        let (address, shown, is_mute) =
            (home.env["DBUS_SESSION_BUS_ADDRESS"].clone(), Shown::default(), Arc::default());
        let ((clicks, mut clicked), (ready, is_ready)) = (mpsc::unbounded_channel(), std::sync::mpsc::channel());
        let server = Server { shown: Arc::clone(&shown), is_mute: Arc::clone(&is_mute) };
        std::thread::spawn(move || {
            tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
                let builder = zbus::connection::Builder::address(address.as_str());
                let connection = builder.serve_at(OBJECT, server).name(NAME).build().await.unwrap();
                ready.send(()).unwrap();
                while let Some((Notification { id, sender, .. }, key)) = clicked.recv().await {
                    connection
                        .emit_signal(Some(sender.as_str()), OBJECT, NAME, "ActionInvoked", &(id, key))
                        .await
                        .unwrap();
                }
            });
        });
        is_ready.recv_timeout(WAIT_TIMEOUT).unwrap();
        Self { bus, shown, is_mute, clicks }
    }

    /// As real servers do, it tells only the connection that showed the notification.
    pub(crate) fn click(&self, notification: &Notification, key: &'static str) {
        self.clicks.send((notification.clone(), key)).unwrap();
    }

    /// Waits until the notifications that have been closed are just those with these `ids`.
    #[track_caller]
    pub(crate) fn expect_closed(&self, ids: &[u32]) {
        let closed = || {
            self.shown.lock().unwrap().iter().filter(|shown| shown.is_closed).map(|shown| shown.id).collect::<Vec<_>>()
        };
        until("a notification to be closed", || closed().len() >= ids.len());
        assert_eq!(closed(), ids);
    }

    /// From now on it shows each notification without saying so.
    pub(crate) fn stop_answering(&self) {
        self.is_mute.store(true, Ordering::SeqCst);
    }

    /// Waits for `count` notifications in all, and fails if there are more.
    ///
    /// To show that a step is silent, follow it with one that is not, and count.
    #[track_caller]
    pub(crate) fn expect(&self, count: usize) -> Vec<Notification> {
        let shown = until_some("a notification", || {
            Some(self.shown.lock().unwrap().clone()).filter(|shown| shown.len() >= count)
        });
        assert_eq!(shown.len(), count, "{shown:#?}");
        shown
    }
}
