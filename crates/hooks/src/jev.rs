//! The remote selector: TypeSafe's Jev classifier, over HTTP. Nothing else in agentgem sends text to a service.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use guard::arrival::OVERSIZED;
use guard::{Answers, Best, Chunk, Kept, Output};
use serde_json::{Map, Value, json};
use settings::GuardSettings;
use ureq::tls::TlsConfig;

const MODEL: &str = "~typesafe/jev-latest";
const KEY_VARIABLE: &str = "OPENROUTER_API_KEY";
const CHUNK_SIZE: usize = 800;
/// No larger output is sent.
const LARGEST: u64 = 100_000;

/// Serves one pass: its time runs from when it is made.
pub(crate) struct Jev {
    url: String,
    deadline: Instant,
}

impl Jev {
    pub(crate) fn new(settings: &GuardSettings) -> Self {
        Self { url: settings.jev_url.clone(), deadline: Instant::now() + Duration::from_secs_f64(settings.jev_seconds) }
    }

    pub(crate) fn takes_on_arrival(size: u64) -> bool {
        size > OVERSIZED as u64 && size <= LARGEST
    }

    /// The body of the request about `output`, byte for byte.
    pub(crate) fn preview(output: &Output<'_>) -> String {
        request(output, &guard::chunks(output.text, CHUNK_SIZE))
    }

    /// The lines that Jev keeps. `None` means that the output stays whole.
    pub(crate) fn select(&self, output: &Output<'_>) -> Option<Kept> {
        guard::select(output.text, CHUNK_SIZE, |chunks| {
            self.ask(output, chunks).inspect_err(|error| tracing::info!("Jev gave no answer: {error:#}")).ok()
        })
    }

    fn ask(&self, output: &Output<'_>, chunks: &[Chunk<'_>]) -> Result<Answers> {
        ensure!(output.text.len() as u64 <= LARGEST, "the output is too large");
        let key = std::env::var(KEY_VARIABLE).ok().filter(|key| !key.is_empty());
        let key = key.with_context(|| format!("{KEY_VARIABLE} is not set"))?;
        let body = request(output, chunks);
        let left = self.deadline.checked_duration_since(Instant::now()).context("the time is used up")?;
        #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds with a C compiler alone")]
        let tls =
            TlsConfig::builder().unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        // A redirect would take the text to an address that the user did not choose.
        let config =
            ureq::config::Config::builder().timeout_global(Some(left)).max_redirects(0).tls_config(tls.build());
        let post = config.build().new_agent().post(&self.url).header("authorization", format!("Bearer {key}"));
        let reply = post.content_type("application/json").send(body)?.body_mut().read_to_vec()?;
        answers(&serde_json::from_slice::<Value>(&reply)?["answers"], chunks.len()).context("an answer is missing")
    }
}

fn name(index: usize) -> String {
    format!("chunk_{}", index + 1)
}

fn request(output: &Output<'_>, chunks: &[Chunk<'_>]) -> String {
    // Masked as a whole, since a secret can span chunks.
    let masked = mask(output.text);
    let mut lines = masked.split_inclusive('\n');
    let (mut texts, mut choices, mut questions) = (Map::new(), Map::new(), Map::new());
    let yes_or_no = |instructions: String| {
        let criteria =
            json!({ "true": "The agent needs it for its next steps.", "false": "The agent can do without it." });
        json!({ "type": "noul", "instructions": instructions, "criteria": criteria })
    };
    questions.insert(
        "whole".into(),
        yes_or_no("A coding agent got this output from its call. Does it need all of it?".into()),
    );
    for (index, chunk) in chunks.iter().enumerate() {
        let name = name(index);
        texts.insert(
            name.clone(),
            lines.by_ref().take(chunk.last_line + 1 - chunk.first_line).collect::<String>().into(),
        );
        choices.insert(name.clone(), format!("Lines {} to {}.", chunk.first_line, chunk.last_line).into());
        questions.insert(name.clone(), yes_or_no(format!("Does the coding agent need {name} of the output?")));
    }
    choices.insert("all".into(), "Every chunk matters.".into());
    choices.insert("none".into(), "No chunk matters.".into());
    let best = json!({ "type": "choice", "instructions": "Which chunk matters most to the coding agent?", "criteria": choices });
    questions.insert("best".into(), best);
    let state = json!({ "task": mask(output.task), "call": mask(output.call), "output": texts });
    json!({ "model": MODEL, "state": state, "questions": questions }).to_string()
}

fn answers(answers: &Value, chunks: usize) -> Option<Answers> {
    let probability = |question: &str| answers[question]["noul"].as_f64();
    let best = match answers["best"]["choice"].as_str()? {
        "all" => Best::All,
        "none" => Best::None,
        choice => Best::Chunk((0..chunks).find(|&index| name(index) == choice)?),
    };
    let needed = (0..chunks).map(|index| probability(&name(index))).collect::<Option<_>>()?;
    Some(Answers { whole: probability("whole")?, best, needed })
}

fn mask(text: &str) -> String {
    secrets::mask(text, secrets::InDoubt::Mask)
}
