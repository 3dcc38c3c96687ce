//! Bounds the open connections, so that clients that hang cannot use up the descriptors that logs are read with.

use std::collections::VecDeque;
use std::io;
use std::net::Shutdown;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream as Handle;
use std::pin::Pin;
use std::sync::{Arc, Weak};
use std::task::{Context, Poll};

use axum::serve::Listener;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::unix::SocketAddr;
use tokio::net::{UnixListener, UnixStream};

/// Each takes two descriptors, and macOS gives a process 256.
const MOST_CONNECTIONS: usize = 64;

/// Makes room for a new client by hanging up on the oldest, since refusing it would let hung ones lock all others out.
pub(super) struct Connections {
    listener: UnixListener,
    open: VecDeque<Weak<Handle>>,
}

pub(super) struct Connection {
    stream: UnixStream,
    /// Lets the listener hang up for as long as the connection lasts.
    _handle: Arc<Handle>,
}

impl Connections {
    pub(super) fn new(listener: UnixListener) -> Self {
        Self { listener, open: VecDeque::new() }
    }
}

impl Listener for Connections {
    type Io = Connection;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Connection, SocketAddr) {
        loop {
            let (stream, address) = Listener::accept(&mut self.listener).await;
            self.open.retain(|handle| handle.strong_count() > 0);
            if self.open.len() >= MOST_CONNECTIONS {
                self.open.pop_front().and_then(|oldest| oldest.upgrade()?.shutdown(Shutdown::Both).ok());
                // Its task has to run before its descriptors are free.
                tokio::task::yield_now().await;
            }
            if let Ok(copy) = stream.as_fd().try_clone_to_owned() {
                let handle = Arc::new(Handle::from(copy));
                self.open.push_back(Arc::downgrade(&handle));
                return (Connection { stream, _handle: handle }, address);
            }
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }
}

impl AsyncRead for Connection {
    fn poll_read(mut self: Pin<&mut Self>, task: &mut Context<'_>, buffer: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(task, buffer)
    }
}

impl AsyncWrite for Connection {
    fn poll_write(mut self: Pin<&mut Self>, task: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(task, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(task)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(task)
    }
}
