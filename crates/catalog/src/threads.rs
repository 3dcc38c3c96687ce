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

/// Lets everything else go first. It is for work that no hook and no nudge waits for.
pub fn lower_thread_priority() {
    // On Linux this holds for the thread alone.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(10);
    #[cfg(target_os = "macos")]
    #[allow(unsafe_code)]
    // SAFETY: this takes no pointer, and changes only how the calling thread is scheduled.
    unsafe {
        libc::pthread_set_qos_class_self_np(libc::qos_class_t::QOS_CLASS_UTILITY, 0);
    }
}
