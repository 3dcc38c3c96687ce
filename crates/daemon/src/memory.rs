//! Keeps the daemon small and out of the way.

use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

const LOOK_EVERY: Duration = Duration::from_secs(3);
/// At rest, far less CPU time than this passes between two looks.
const LEAST_WORK: Duration = Duration::from_millis(15);
/// Caches let go of their memory some time after their last use. Each of these counts the looks since work ended.
const RELEASE_AT: [u32; 5] = [0, 1, 3, 15, 60];
const UNMAP_AT: u32 = 3;

/// Gives memory back after work. That takes a system call for each hole in the heap, so at rest it does nothing.
pub(crate) struct Releaser {
    last_look: Instant,
    cpu_time: Duration,
    quiet_looks: u32,
}

impl Releaser {
    pub(crate) fn new() -> Self {
        Self { last_look: Instant::now(), cpu_time: Duration::ZERO, quiet_looks: 0 }
    }

    pub(crate) fn release_if_due(&mut self) {
        if self.last_look.elapsed() < LOOK_EVERY {
            return;
        }
        self.quiet_looks = if cpu_time() - self.cpu_time > LEAST_WORK { 0 } else { self.quiet_looks.saturating_add(1) };
        if RELEASE_AT.contains(&self.quiet_looks) {
            release();
        }
        if self.quiet_looks == UNMAP_AT {
            unmap_code();
        }
        (self.last_look, self.cpu_time) = (Instant::now(), cpu_time());
    }
}

fn cpu_time() -> Duration {
    clock_gettime(ClockId::ProcessCPUTime).try_into().unwrap_or_default()
}

/// Little of the code that work has touched runs at rest. It stays in the system's file cache while there is room.
fn unmap_code() {
    #[cfg(target_os = "linux")]
    {
        let own_range = |mapping: &str| {
            let (start, end) = mapping.split_once(" r-xp ")?.0.split_once('-')?;
            let range = usize::from_str_radix(start, 16).ok()?..usize::from_str_radix(end, 16).ok()?;
            range.contains(&(unmap_code as *const () as usize)).then_some(range)
        };
        if let Some(code) = std::fs::read_to_string("/proc/self/maps").unwrap_or_default().lines().find_map(own_range) {
            #[allow(unsafe_code)]
            // SAFETY: these pages are never written, so they come back from the file as they were.
            unsafe {
                libc::madvise(code.start as *mut libc::c_void, code.len(), libc::MADV_DONTNEED);
            }
        }
    }
}

/// glibc keeps freed memory for itself, and more of it after each large line. This stops that.
pub(crate) fn configure_allocator() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[allow(unsafe_code)]
    // SAFETY: these calls only set thresholds of the allocator.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 << 20);
    }
}

/// Gives freed pages back to the system.
pub(crate) fn release() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[allow(unsafe_code)]
    // SAFETY: this touches only memory that is free.
    unsafe {
        libc::malloc_trim(0);
    }
}
