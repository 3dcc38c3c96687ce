//! One transaction's worth of indexing. One thread reads the logs while another writes what it has found.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::{io, thread};

use anyhow::{Result, bail};
use settings::Settings;
use store::index::{Index, Stretch, Writer};

use super::reading::{BYTES_PER_TRANSACTION, End, Job, Piece, Reading};
use crate::{Tracker, crash};

const PIECES_IN_FLIGHT: usize = 8;
/// What a log costs however little is new in it, so that a transaction takes a bounded number.
const BYTES_PER_LOG: u64 = 16 << 10;

/// Removes the logs that are `gone` and works on the last of `jobs`, taking off each list what is done.
pub(super) fn write_some(
    index: &mut Index,
    gone: &mut Vec<u64>,
    jobs: &mut Vec<Job>,
    tracker: &Tracker,
    settings: &Settings,
) -> Result<()> {
    let mut writer = index.writer()?;
    gone.drain(..).try_for_each(|log| writer.remove_log(log))?;
    let (share, resumed) = take_share(&writer, jobs, settings)?;
    let first_bookmarks: Vec<u64> =
        resumed.iter().map(|reading| reading.as_ref().map_or(0, Reading::next_bookmark)).collect();

    let mut paused = Vec::new();
    thread::scope(|scope| -> Result<()> {
        let (sender, pieces) = mpsc::sync_channel(PIECES_IN_FLIGHT);
        let share = &share;
        thread::Builder::new()
            .name("index".into())
            .spawn_scoped(scope, move || read(share, resumed, settings, &sender))?;
        for (job, first_bookmark) in share.iter().zip(first_bookmarks) {
            match write(&mut writer, job, first_bookmark, &pieces)? {
                Ok(end) if end.paused_before.is_some() => paused.push(job.key),
                Ok(_) => tracker.note_indexed(&job.log),
                // The tracker drops a log that is gone by itself.
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => tracker.note_index_failure(&job.log, &error),
            }
        }
        Ok(())
    })?;
    jobs.extend(share.into_iter().filter(|job| paused.contains(&job.key)));
    Ok(writer.commit()?)
}

/// The jobs for this transaction, and for each the reading that it goes on from.
fn take_share(
    writer: &Writer<'_>,
    jobs: &mut Vec<Job>,
    settings: &Settings,
) -> Result<(Vec<Job>, Vec<Option<Reading>>)> {
    let (mut share, mut resumed, mut bytes) = (Vec::new(), Vec::new(), 0);
    let machine = settings.machine();
    while let Some(job) = jobs.pop_if(|_| bytes < BYTES_PER_TRANSACTION) {
        // What crashes here does so again on the reading thread, which reports it.
        let resume = |checkpoint| crash::contain(|| Reading::resume(checkpoint, &job.log, settings, &machine)).ok()?;
        let reading = writer.checkpoint(job.key)?.and_then(resume);
        bytes += job.size.saturating_sub(reading.as_ref().map_or(0, Reading::bytes_read)).max(BYTES_PER_LOG);
        share.push(job);
        resumed.push(reading);
    }
    Ok((share, resumed))
}

fn read(jobs: &[Job], resumed: Vec<Option<Reading>>, settings: &Settings, sender: &SyncSender<Piece>) {
    let machine = settings.machine();
    let send = |piece| sender.send(piece).is_ok();
    for (job, reading) in jobs.iter().zip(resumed) {
        let end = crash::contain(|| {
            let reading = reading.unwrap_or_else(|| Reading::from_start(&job.log, &machine));
            reading.read_on(job.key, settings, &machine, &send)
        });
        if !send(Piece::End(end.unwrap_or_else(|crashed| Err(io::Error::other(crashed))))) {
            return;
        }
    }
}

/// Writes the pieces of one log. The inner error is the log's, which is then left out of the index.
fn write(
    writer: &mut Writer<'_>,
    job: &Job,
    first_bookmark: u64,
    pieces: &Receiver<Piece>,
) -> Result<io::Result<Box<End>>> {
    let mut stretch = Stretch::begin(writer, job.key, first_bookmark)?;
    for piece in pieces {
        match piece {
            Piece::Texts(texts) => texts.iter().try_for_each(|text| stretch.add_text(writer, text))?,
            Piece::Facts(edits) => stretch.edit_facts(writer, edits)?,
            Piece::End(Err(error)) => {
                writer.remove_log(job.key)?;
                return Ok(Err(error));
            }
            Piece::End(Ok(end)) => {
                stretch.finish(writer, end.paused_before)?;
                writer.put_log(&end.log)?;
                if let Some(state) = &end.new_state {
                    writer.save_state(job.key, &state.fold, &state.columns, &state.extra)?;
                }
                let signature = if end.paused_before.is_some() { 0 } else { job.signature };
                writer.note_read(job.key, signature, end.position.as_deref())?;
                return Ok(Ok(end));
            }
        }
    }
    bail!("the thread that reads the logs has stopped")
}
