//! The console's port and the files to share. The page itself is tested by `browser.test.js`.

mod port;
mod share;
