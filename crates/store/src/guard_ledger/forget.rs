//! Takes entries out of the ledger for good.

use std::io::{self, BufRead};
use std::path::Path;

use super::rows::{self, LedgerEntry};
use super::shrink;
use crate::files::{self, Lock};

impl super::GuardLedger {
    /// Removes the entries for which `forget` returns `true`.
    pub fn forget(&self, mut forget: impl FnMut(&LedgerEntry) -> bool) -> io::Result<()> {
        let _no_shrinking = Lock::wait(&self.entries.with_extension("lock"))?;
        if let Some(staying) = without(shrink::open_archive(&self.archive)?, &mut forget)? {
            files::replace(&self.archive, &zstd::encode_all(&staying[..], shrink::LEVEL)?)?;
        }
        forget_in_newest(&self.entries, &mut forget)
    }
}

fn forget_in_newest(ledger: &Path, forget: &mut impl FnMut(&LedgerEntry) -> bool) -> io::Result<()> {
    if !ledger.exists() {
        return Ok(());
    }
    let _lock = rows::lock(ledger)?;
    without(rows::open(ledger)?, forget)?.map_or(Ok(()), |staying| files::replace(ledger, &staying))
}

/// The lines that stay; `None` if all do.
fn without(lines: Option<impl BufRead>, forget: &mut impl FnMut(&LedgerEntry) -> bool) -> io::Result<Option<Vec<u8>>> {
    let (mut staying, mut has_changed) = (Vec::new(), false);
    rows::each_line(lines, |line| match rows::parse(line) {
        Some(entry) if forget(&entry) => has_changed = true,
        _ => staying.extend(line),
    })?;
    Ok(has_changed.then_some(staying))
}
