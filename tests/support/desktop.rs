//! A real, private D-Bus with a notification server on it that remembers what it is shown.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use tokio::sync::oneshot;

use super::{Home, Process, WAIT_TIMEOUT, until, until_some};

#[derive(Clone, Debug)]
pub(crate) struct Notification {
    pub(crate) id: u32,
    pub(crate) replaces: u32,
    pub(crate) title: String,
    pub(crate) body: String,
}

type Shown = Arc<Mutex<Vec<Notification>>>;

struct Server {
    shown: Shown,
    is_mute: Arc<AtomicBool>,
}

#[zbus::interface(name = "org.freedesktop.Notifications")]
impl Server {
    fn get_capabilities(&self) -> Vec<&'static str> {
        vec!["body", "body-markup"]
    }

    #[allow(clippy::too_many_arguments)]
    async fn notify(
        &self,
        _app: String,
        replaces: u32,
        _icon: String,
        title: String,
        body: String,
        _actions: Vec<String>,
        _hints: HashMap<String, zbus::OwnedVariant>,
        _timeout: i32,
    ) -> u32 {
        let id = {
            let mut shown = self.shown.lock().unwrap();
            let id = if replaces == 0 { shown.len() as u32 + 1 } else { replaces };
            shown.push(Notification { id, replaces, title, body });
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
    _stop: oneshot::Sender<()>,
}

impl Desktop {
    pub(crate) fn start(home: &Home) -> Self {
        let address = home.env["DBUS_SESSION_BUS_ADDRESS"].clone();
        let policy = r#"<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>"#;
        let config = home.write(
            "bus.conf",
            format!("<busconfig><type>session</type><listen>{address}</listen>{policy}</busconfig>"),
        );
        let bus = home.spawn(home.program("dbus-daemon").arg("--nofork").arg("--config-file").arg(config));
        until("the bus", || std::os::unix::net::UnixStream::connect(home.path("run/bus")).is_ok());

        let (shown, (stop, stopped), (ready, is_ready)) =
            (Shown::default(), oneshot::channel(), std::sync::mpsc::channel());
        let is_mute = Arc::default();
        let server = Server { shown: Arc::clone(&shown), is_mute: Arc::clone(&is_mute) };
        std::thread::spawn(move || {
            tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
                let builder = zbus::connection::Builder::address(address.as_str());
                let builder = builder.serve_at("/org/freedesktop/Notifications", server);
                let _connection = builder.name("org.freedesktop.Notifications").build().await.unwrap();
                ready.send(()).unwrap();
                let _ = stopped.await;
            });
        });
        is_ready.recv_timeout(WAIT_TIMEOUT).unwrap();
        Self { bus, shown, is_mute, _stop: stop }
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
