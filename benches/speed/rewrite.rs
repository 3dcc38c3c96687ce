//! One message that gptme adds to a 10 MB log by replacing the file, until a search finds it.

use std::time::Instant;

use anyhow::{Result, ensure};

use crate::row::Row;
use crate::support::{Gptme, Home, Socket};
use crate::{Options, corpus, daemon, run};

const MESSAGES: usize = 21;

pub(crate) fn measure(_: &Options) -> Result<Vec<Row>> {
    let home = &Home::new();
    let (mut chat, mut seed) = (Gptme::new(home, "otter", "markdown"), 1);
    for turn in 0..1_250 {
        chat.reply(20_000 + turn, &corpus::source_text(&mut seed, 120));
        chat.say("system", &corpus::source_text(&mut seed, 120));
    }
    chat.replace();
    run::once(&mut home.command(&["warm"]))?;
    let daemon = daemon::start_warm(home)?;
    let (socket, before, mut times) = (Socket::of(home), run::written(&daemon)?, Vec::new());
    for number in 0..MESSAGES {
        chat.say("user", &format!("zebra{number}"));
        chat.replace();
        let start = Instant::now();
        let (_, found) = socket.get(&format!("/v1/search?q=zebra{number}"));
        times.push(start.elapsed());
        ensure!(found["hits"][0].is_object(), "the new message was not found");
    }
    std::thread::sleep(daemon::SETTLING);
    let written = (run::written(&daemon)? - before) / 1e6 / MESSAGES as f64;
    let work = |what| {
        format!(
            "one gptme message in a {:.0} MB log, {what}",
            chat.path.metadata().map_or(0, |found| found.len()) as f64 / 1e6
        )
    };
    Ok(vec![
        Row::at_most(&work("until it is found"), run::percentile(times, 50).as_secs_f64() * 1e3, 50.0, "ms"),
        Row::at_most(&work("written"), written, 0.5, "MB"),
    ])
}
