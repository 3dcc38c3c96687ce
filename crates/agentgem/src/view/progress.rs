//! The progress bar of a long first pass. indicatif draws it only on a terminal.

use indicatif::{ProgressBar, ProgressStyle};
use query::OnProgress;

const TEMPLATE: &str = "{msg} {wide_bar:.cyan} {bytes} of {total_bytes}";

pub(crate) fn bar() -> OnProgress {
    bar_for("Reading logs")
}

pub(crate) fn bar_for(work: &'static str) -> OnProgress {
    let mut shown: Option<ProgressBar> = None;
    Box::new(move |progress| match progress {
        Some(progress) => {
            let style = || ProgressStyle::with_template(TEMPLATE).unwrap_or_else(|_| ProgressStyle::default_bar());
            let bar =
                shown.get_or_insert_with(|| ProgressBar::new(progress.total).with_style(style()).with_message(work));
            bar.set_length(progress.total);
            bar.set_position(progress.done);
        }
        None => shown.take().iter().for_each(ProgressBar::finish_and_clear),
    })
}
