//! The remote selector: TypeSafe's Jev classifier, over HTTP. Nothing else in agentgem sends text to a service.

mod request;

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use guard::arrival::{self, OVERSIZED};
use guard::{Answers, Chunk, Excerpt, Kept, Output};
use settings::GuardSettings;
use ureq::tls::TlsConfig;

use self::request::{Request, requests};

const KEY_VARIABLE: &str = "OPENROUTER_API_KEY";
const CHUNK_SIZE: usize = 800;

/// Serves one pass: its time runs from when it is made.
pub(crate) struct Jev {
    url: String,
    deadline: Instant,
}

impl Jev {
    /// No larger output is sent.
    pub(crate) const LARGEST_OUTPUT: u64 = 100_000;

    pub(crate) fn new(settings: &GuardSettings) -> Self {
        Self { url: settings.jev_url.clone(), deadline: Instant::now() + Duration::from_secs_f64(settings.jev_seconds) }
    }

    /// Whether `text` is sent. Jev chooses whole lines, so an oversized line is better served by a preview.
    pub(crate) fn takes(text: &str) -> bool {
        text.len() as u64 <= Self::LARGEST_OUTPUT && text.lines().all(|line| line.len() <= OVERSIZED)
    }

    /// The bodies of the requests about `output`, byte for byte.
    pub(crate) fn preview(output: &Output<'_>) -> Option<Vec<String>> {
        let requests = requests(output, &guard::chunks(output.text, CHUNK_SIZE))?;
        Some(requests.into_iter().map(|request| request.body).collect())
    }

    /// What stays of an output as it arrives. `None` means that it stays whole.
    pub(crate) fn keep(&self, output: &Output<'_>) -> Option<Excerpt> {
        arrival::keep_with(|output| self.select(output), output)
    }

    /// The lines that Jev keeps. `None` means that the output stays whole.
    pub(crate) fn select(&self, output: &Output<'_>) -> Option<Kept> {
        guard::select(output.text, CHUNK_SIZE, |chunks| {
            self.ask(output, chunks).inspect_err(|error| tracing::info!("Jev gave no answer: {error:#}")).ok()
        })
    }

    fn ask(&self, output: &Output<'_>, chunks: &[Chunk<'_>]) -> Result<Answers> {
        ensure!(Self::takes(output.text), "the output or one of its lines is too large");
        let key = std::env::var(KEY_VARIABLE).ok().filter(|key| !key.is_empty());
        let key = &key.with_context(|| format!("{KEY_VARIABLE} is not set"))?;
        let requests = requests(output, chunks).context("a line is too large")?;
        // One after the other, they would use up the time.
        let parts = thread::scope(|scope| {
            let start = |request| thread::Builder::new().spawn_scoped(scope, move || self.send(request, key));
            let threads: Vec<_> = requests.iter().map(start).collect();
            threads
                .into_iter()
                .map(|thread| thread?.join().ok().context("a request panicked")?)
                .collect::<Result<Vec<_>>>()
        })?;
        Answers::join(&parts).context("an answer is out of range")
    }

    fn send(&self, request: &Request, key: &str) -> Result<Answers> {
        let left = self.deadline.checked_duration_since(Instant::now()).context("the time is used up")?;
        #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds with a C compiler alone")]
        let tls =
            TlsConfig::builder().unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        // A redirect would take the text to an address that the user did not choose.
        let config =
            ureq::config::Config::builder().timeout_global(Some(left)).max_redirects(0).tls_config(tls.build());
        let post = config.build().new_agent().post(&self.url).header("authorization", format!("Bearer {key}"));
        let reply = post.content_type("application/json").send(&request.body)?.body_mut().read_to_vec()?;
        request.answers(&serde_json::from_slice(&reply)?).context("an answer is missing")
    }
}
