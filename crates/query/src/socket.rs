//! One request to the daemon. HTTP/1.0 needs no runtime and no chunk decoding, which keeps a command's start short.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Duration;

use settings::Folders;

use crate::protocol::{ENVIRONMENT_HEADER, ROOTS_HEADER, VERSION_HEADER};

pub(crate) struct Target {
    pub(crate) url: String,
    /// Headers, each with a hash that the daemon has to share.
    pub(crate) conditions: Vec<(&'static str, u64)>,
}

pub(crate) struct Reply {
    pub(crate) status: u16,
    pub(crate) version: String,
    pub(crate) roots_hash: Option<u64>,
    pub(crate) environment_hash: Option<u64>,
    pub(crate) body: String,
}

fn connect(folders: &Folders) -> Option<UnixStream> {
    let noted = std::fs::read(folders.instance_lock()).ok().map(|path| PathBuf::from(OsString::from_vec(path)));
    let is_ours =
        |socket: &PathBuf| socket.metadata().is_ok_and(|found| found.uid() == rustix::process::getuid().as_raw());
    noted
        .into_iter()
        .chain(folders.socket_candidates())
        .filter(is_ours)
        .find_map(|socket| UnixStream::connect(socket).ok())
}

/// Once the queue of a stopped daemon is full, connecting blocks, and the standard library has no time limit for that.
fn connect_within(folders: &Folders, timeout: Duration) -> io::Result<Option<UnixStream>> {
    let (folders, (reply, connected)) = (folders.clone(), std::sync::mpsc::channel());
    std::thread::Builder::new().spawn(move || drop(reply.send(connect(&folders))))?;
    connected.recv_timeout(timeout).map_err(|_| io::ErrorKind::TimedOut.into())
}

/// `None` if no daemon is there, or it went away; an error if it says nothing within `timeout`.
/// The daemon waits at most `wait` for a long read.
pub(crate) fn get(folders: &Folders, target: &Target, wait: Duration, timeout: Duration) -> io::Result<Option<Reply>> {
    let headers: String = target.conditions.iter().map(|(name, hash)| format!("{name}: {hash}\r\n")).collect();
    send(folders, &format!("GET {}", target.url), &headers, wait, timeout)
}

pub(crate) fn post(folders: &Folders, route: &str, timeout: Duration) -> io::Result<Option<Reply>> {
    send(folders, &format!("POST {route}"), "", Duration::ZERO, timeout)
}

/// The lines of the daemon's events, which end when it does. `None` if no daemon is there.
pub fn events(folders: &Folders) -> Option<impl Iterator<Item = String> + use<>> {
    let mut stream = connect(folders)?;
    stream.write_all(b"GET /v1/events HTTP/1.0\r\nHost: localhost\r\n\r\n").ok()?;
    Some(BufReader::new(stream).lines().map_while(Result::ok))
}

fn send(
    folders: &Folders,
    target: &str,
    headers: &str,
    wait: Duration,
    timeout: Duration,
) -> io::Result<Option<Reply>> {
    let Some(mut stream) = connect_within(folders, timeout)? else { return Ok(None) };
    let mut response = String::new();
    let request =
        format!("{target} HTTP/1.0\r\nHost: localhost\r\n{headers}Prefer: wait={}\r\n\r\n", wait.as_secs_f64());
    let exchange = stream
        .set_read_timeout(Some(wait + timeout))
        .and_then(|()| stream.write_all(request.as_bytes()))
        .and_then(|()| stream.read_to_string(&mut response));
    match exchange {
        Ok(_) => Ok(parse(&response)),
        Err(error) if matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut) => Err(error),
        Err(_) => Ok(None),
    }
}

fn parse(response: &str) -> Option<Reply> {
    let (head, body) = response.split_once("\r\n\r\n")?;
    let header =
        |name: &str| head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).map(str::to_owned);
    let is_whole = header("content-length")?.parse() == Ok(body.len());
    is_whole.then_some(Reply {
        status: head.split(' ').nth(1)?.parse().ok()?,
        version: header(VERSION_HEADER)?,
        roots_hash: header(ROOTS_HEADER).and_then(|hash| hash.parse().ok()),
        environment_hash: header(ENVIRONMENT_HEADER).and_then(|hash| hash.parse().ok()),
        body: body.to_owned(),
    })
}
