//! Sends a long view through the user's pager when it goes to a terminal.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::process::{Child, Command, Stdio};

use anstream::{AutoStream, ColorChoice};

pub(crate) struct Pager {
    out: Box<dyn Write>,
    child: Option<Child>,
    is_coloured: bool,
}

fn start() -> Option<Child> {
    let pager = std::env::var("PAGER").unwrap_or_else(|_| "less".to_owned());
    // Started without a shell, a pager that is missing is noticed, and the view is printed without it.
    let words = if pager.contains(['|', '$', '=']) {
        vec!["sh".to_owned(), "-c".to_owned(), pager]
    } else {
        shlex::split(&pager)?
    };
    let mut command = Command::new(words.first()?);
    command.args(&words[1..]);
    // Pass colours through, and do not page what fits on the screen.
    let options = std::env::var("LESS").map_or("FRX".to_owned(), |own| own + " -R");
    command.env("LESS", options).stdin(Stdio::piped()).spawn().ok()
}

impl Pager {
    pub(crate) fn open(may_page: bool) -> Self {
        let choice = AutoStream::choice(&io::stdout());
        let mut child = (may_page && io::stdout().is_terminal()).then(start).flatten();
        let target: Box<dyn Write> = match child.as_mut().and_then(|child| child.stdin.take()) {
            Some(input) => Box::new(BufWriter::new(input)),
            None => Box::new(BufWriter::new(io::stdout())),
        };
        Self { out: Box::new(AutoStream::new(target, choice)), child, is_coloured: choice != ColorChoice::Never }
    }

    pub(crate) fn is_coloured(&self) -> bool {
        self.is_coloured
    }
}

impl Write for Pager {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

impl Drop for Pager {
    fn drop(&mut self) {
        // The pager ends only once its input is closed.
        self.out = Box::new(io::sink());
        self.child.as_mut().map(Child::wait);
    }
}
