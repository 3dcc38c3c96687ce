//! Windows and prices, from an embedded snapshot of genai-prices.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::Usage;

static TABLE: LazyLock<HashMap<&str, &str>> =
    LazyLock::new(|| include_str!("../data/models.tsv").lines().filter_map(|row| row.split_once('\t')).collect());

/// What Bedrock puts before a model's name, after an optional region.
const BEDROCK_MAKERS: [&str; 5] = ["anthropic.", "openai.", "google.", "mistral.", "moonshot."];
/// Endings that name a variant with the window and prices of its base model.
const VARIANTS: [&str; 5] = ["-max", "-codex", "-chat", "-preview", "-thinking"];

/// A model id without provider, region, date, version or `[1m]` marker, and with dashes for dots.
pub fn canonical(id: &str) -> String {
    let id = id.trim().to_lowercase();
    // OpenRouter can name a subprovider after an `@`, and Vertex a date.
    let id = id.split(['@', '[']).next().unwrap_or_default();
    let id = id.rsplit('/').next().unwrap_or_default().split(':').next().unwrap_or_default();
    let bedrock = BEDROCK_MAKERS.iter().filter(|_| id.contains('.')).find_map(|maker| Some(id.split_once(maker)?.1));
    let mut parts: Vec<&str> = bedrock.unwrap_or(id).split(['-', '.']).collect();
    let is_number = |part: &str, length: usize| part.len() == length && part.bytes().all(|byte| byte.is_ascii_digit());
    loop {
        let surplus = match parts[..] {
            // `gemini-pro` is an old model with a small window, and no name for the newest.
            [_, .., "latest"] if parts[..2] != ["gemini", "pro"] => 1,
            ["claude", _, _, .., "v1" | "v2"] => 1,
            [_, .., date] if is_number(date, 8) => 1,
            [_, .., year, month, day] if is_number(year, 4) && is_number(month, 2) && is_number(day, 2) => 3,
            _ => return parts.join("-"),
        };
        parts.truncate(parts.len() - surplus);
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Model {
    row: &'static str,
}

/// US dollars per million tokens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prices {
    pub input: f64,
    pub output: f64,
    pub cache_read: f64,
    pub cache_write: f64,
    pub cache_write_1h: f64,
}

impl Model {
    pub fn find(id: &str) -> Option<Self> {
        let id = canonical(id);
        let mut name = id.as_str();
        loop {
            if let Some(row) = TABLE.get(name).or_else(|| TABLE.get(format!("{name}-0").as_str())) {
                return Some(Self { row });
            }
            name = VARIANTS.iter().find_map(|variant| name.strip_suffix(variant))?;
        }
    }

    pub fn window(self) -> Option<u64> {
        self.row.split('\t').next()?.parse().ok()
    }

    /// The prices for a request whose prompt has `prompt` tokens.
    pub fn prices(self, prompt: u64) -> Prices {
        let mut cells = self.row.split('\t').skip(1).map(|cell| price(cell, prompt));
        let mut next = || cells.next().flatten();
        let (input, output) = (next().unwrap_or_default(), next().unwrap_or_default());
        let (cache_read, cache_write) = (next().unwrap_or(input), next().unwrap_or(input));
        Prices { input, output, cache_read, cache_write, cache_write_1h: next().unwrap_or(cache_write) }
    }

    pub fn cost(self, usage: &Usage) -> f64 {
        let prices = self.prices(usage.prompt());
        let long_lived = usage.cache_write_1h.min(usage.cache_write);
        let parts = [
            (usage.input, prices.input),
            (usage.output, prices.output),
            (usage.cache_read, prices.cache_read),
            (usage.cache_write - long_lived, prices.cache_write),
            (long_lived, prices.cache_write_1h),
        ];
        parts.iter().map(|&(tokens, price)| tokens as f64 * price).sum::<f64>() / 1e6
    }
}

fn price(cell: &str, prompt: u64) -> Option<f64> {
    let Some((base, tier)) = cell.split_once('>') else { return cell.parse().ok() };
    let (threshold, above) = tier.split_once(':')?;
    if prompt > threshold.parse().ok()? { above } else { base }.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dated_regional_and_prefixed_ids_are_one_model() {
        for id in [
            "claude-sonnet-4-5-20250929",
            "anthropic/claude-sonnet-4-5",
            "openrouter/anthropic/claude-sonnet-4.5@google-vertex/global",
            "us.anthropic.claude-sonnet-4-5-20250929-v1:0",
            "arn:aws:bedrock:eu-west-1:1:inference-profile/global.anthropic.claude-sonnet-4-5-20250929-v1:0",
            "claude-sonnet-4-5@20250929",
            "Claude-Sonnet-4-5[1m]",
        ] {
            assert_eq!(canonical(id), "claude-sonnet-4-5", "{id}");
        }
        assert_eq!(canonical("gpt-5.1-2025-11-13"), "gpt-5-1");
    }

    #[test]
    fn variants_are_found_and_strangers_are_not() {
        assert_eq!(Model::find("gpt-5.1-codex-max").and_then(Model::window), Some(400_000));
        assert_eq!(Model::find("claude-opus-4-20250514").and_then(Model::window), Some(200_000));
        assert!(Model::find("claude-opus-4-99").is_none());
        assert!(Model::find("gemini-pro-latest").is_none());
    }

    #[test]
    fn cache_lifetimes_and_long_prompts_have_their_own_prices() {
        let sonnet = Model::find("claude-sonnet-4-5").unwrap();
        let write =
            |cache_write, cache_write_1h| sonnet.cost(&Usage { cache_write, cache_write_1h, ..Usage::default() });
        assert_eq!((write(100_000, 0), write(100_000, 100_000)), (0.375, 0.6));
        assert_eq!(write(1_000_000, 0), 7.5);
    }
}
