//! Tells text from other bytes, in blocks that may end in the middle of a character.

#[derive(Default)]
pub(super) struct TextCheck {
    /// The start of a character whose end is still to come.
    open: Vec<u8>,
    pub(super) is_binary: bool,
}

impl TextCheck {
    pub(super) fn feed(&mut self, block: &[u8]) {
        let joined;
        let bytes = if self.open.is_empty() {
            block
        } else {
            joined = [&std::mem::take(&mut self.open), block].concat();
            &joined
        };
        match str::from_utf8(bytes) {
            Err(error) if error.error_len().is_none() => self.open = bytes[error.valid_up_to()..].to_vec(),
            Err(_) => self.is_binary = true,
            Ok(_) => {}
        }
        self.is_binary |= memchr::memchr(0, block).is_some();
    }
}
