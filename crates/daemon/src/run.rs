//! The daemon from its start to its end.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use settings::{Settings, privacy};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::oneshot;

use crate::sender::NudgeSender;
use crate::server::{Instance, open_console};
use crate::state::Daemon;
use crate::{archiving, briefs, memory};

const UPKEEP_EVERY: Duration = Duration::from_secs(2);

pub enum Ending {
    Stopped,
    AlreadyRunning,
}

/// Runs the daemon until SIGTERM or SIGINT.
pub fn run(settings: Settings, is_nudging: bool) -> Result<Ending> {
    // launchd names its jobs there. A daemon that was started by hand has its terminal's permissions.
    if std::env::var("XPC_SERVICE_NAME").is_ok_and(|job| job == "agentgem-warm") {
        respect_privacy(&settings);
    }
    block_on(serve(settings, is_nudging))
}

/// Our own program and the agents' folders are no projects, wherever the user has put them.
fn respect_privacy(settings: &Settings) {
    privacy::respect(&settings.folders.home);
    let program = std::env::current_exe().ok();
    let paths = settings.roots.iter().map(|root| &root.path).chain(&program);
    for folder in paths.filter_map(|path| path.parent()) {
        privacy::admit(folder);
    }
}

/// Serves the console until SIGTERM or SIGINT, for when no daemon runs. It leaves a daemon free to start.
pub fn serve_console(settings: Settings, port: u16, announce: impl FnOnce(&str) -> Result<()>) -> Result<()> {
    block_on(async {
        let mut stop = std::pin::pin!(stop_signal()?);
        let daemon = Daemon::start(settings, false);
        announce(&open_console(&daemon, port)?)?;
        let warming = Arc::clone(&daemon);
        // Only one process can hold the cache of verdicts, so it is let go once it is up to date.
        tokio::task::spawn_blocking(move || {
            while warming.watch.catch_up(Duration::from_secs(1)).is_some() {}
            warming.catalog.tracker.close();
        });
        while tokio::time::timeout(UPKEEP_EVERY, &mut stop).await.is_err() {
            daemon.details.release_idle();
        }
        daemon.catalog.indexer.close();
        Ok(())
    })
}

fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    memory::configure_allocator();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(32).build()?;
    let ending = runtime.block_on(work);
    runtime.shutdown_background();
    ending
}

async fn serve(settings: Settings, is_nudging: bool) -> Result<Ending> {
    let mut stop = std::pin::pin!(stop_signal()?);
    let Some(mut instance) = Instance::claim(&settings.folders)? else { return Ok(Ending::AlreadyRunning) };
    let daemon = tokio::select! {
        started = tokio::task::spawn_blocking(move || Daemon::start(settings, is_nudging)) => started?,
        () = &mut stop => return Ok(Ending::Stopped),
    };
    briefs::prepare_in_background(Arc::clone(&daemon.catalog.tracker));
    archiving::follow(Arc::clone(&daemon.catalog.tracker));
    let (stop_sender, sender_stopped) = oneshot::channel::<()>();
    let sender = is_nudging.then(|| NudgeSender::new(Arc::clone(&daemon.catalog.tracker), daemon.nudges.clone()));
    let sender = sender.map(|sender| sender.spawn(async { drop(sender_stopped.await) }));

    let ending = loop {
        if !instance.maintain(&daemon) {
            break Ending::AlreadyRunning;
        }
        ensure!(!sender.as_ref().is_some_and(|task| task.is_finished()), "the task that sends nudges has crashed");
        daemon.details.release_idle();
        tokio::select! {
            () = &mut stop => break Ending::Stopped,
            () = tokio::time::sleep(UPKEEP_EVERY) => {}
        }
    };
    instance.stop_listening();
    drop(stop_sender);
    if let Some(sender) = sender {
        sender.await?;
    }
    daemon.catalog.tracker.close();
    daemon.catalog.indexer.close();
    Ok(ending)
}

/// Listens from the moment of the call, not only once the future is polled.
fn stop_signal() -> Result<impl Future<Output = ()>> {
    let listen = |kind| signal(kind).context("cannot listen for signals");
    let (mut terminate, mut interrupt) = (listen(SignalKind::terminate())?, listen(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}
