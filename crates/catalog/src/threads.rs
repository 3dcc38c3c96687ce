//! The threads that work in the background.

/// Starts a thread without which the daemon would be blind. If it dies the process exits, to be restarted.
pub fn spawn_vital(name: &'static str, work: impl FnOnce() + Send + 'static) {
    let die = move || -> ! {
        tracing::error!("the {name} thread has stopped");
        std::process::exit(1)
    };
    let started = std::thread::Builder::new().name(name.into()).spawn(move || {
        let _ = crate::crash::contain(work);
        die()
    });
    started.unwrap_or_else(|_| die());
}

/// Lets everything else go first. Only Linux has a priority for each thread.
pub fn lower_thread_priority() {
    if cfg!(target_os = "linux") {
        let _ = rustix::process::nice(5);
    }
}
