//! A person at a terminal, who is shown the command's last lines while its output is held back.

pub enum Live<'a> {
    Output(&'a [u8]),
    /// Comes at least ten times a second.
    Tick,
    /// The command's own output comes next, and nothing may be drawn any more.
    End,
}

pub type Show = Box<dyn FnMut(Live<'_>)>;

pub(super) struct Watcher(pub(super) Option<Show>);

impl Watcher {
    pub(super) fn is_there(&self) -> bool {
        self.0.is_some()
    }

    pub(super) fn show(&mut self, block: &[u8]) {
        self.tell(Live::Output(block));
    }

    pub(super) fn tick(&mut self) {
        self.tell(Live::Tick);
    }

    pub(super) fn close(&mut self) {
        self.tell(Live::End);
        self.0 = None;
    }

    fn tell(&mut self, live: Live<'_>) {
        if let Some(show) = &mut self.0 {
            show(live);
        }
    }
}
