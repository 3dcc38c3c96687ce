//! A scratch home, a private desktop and writers of small logs.

mod claude;
mod codex;
mod desktop;
mod gemini;
mod gptme;
mod home;
mod long_read;
mod opencode;
mod pi;
mod proxy;
mod socket;
mod wait;

use std::io::Write;
use std::path::Path;

pub(crate) use self::claude::Claude;
pub(crate) use self::codex::Codex;
pub(crate) use self::desktop::{Desktop, start_bus};
pub(crate) use self::gemini::Gemini;
pub(crate) use self::gptme::Gptme;
pub(crate) use self::home::{Home, Process};
pub(crate) use self::long_read::LongRead;
pub(crate) use self::opencode::{Line, Opencode};
pub(crate) use self::pi::Pi;
pub(crate) use self::proxy::{Proxy, ProxyMode};
pub(crate) use self::socket::Socket;
pub(crate) use self::wait::{Finish, Lines, WAIT_TIMEOUT, until, until_some};

/// Appends to a file in one write, making it and its folders if need be.
pub(crate) fn append(path: &Path, bytes: impl AsRef<[u8]>) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::File::options().append(true).create(true).open(path).unwrap().write_all(bytes.as_ref()).unwrap();
}

pub(crate) fn lines(records: &[serde_json::Value]) -> String {
    records.iter().map(|record| format!("{record}\n")).collect()
}
