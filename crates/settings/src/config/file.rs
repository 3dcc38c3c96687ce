//! Reads and checks `config.toml`.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use hygiene::{Rules, Thresholds, Weights};
use serde::{Deserialize, Deserializer, de};
use toml::de::DeTable;
use transcript::models::canonical;
use transcript::prices::{OwnPrice, PriceList};
use transcript::{Agent, decode_strictly};

use super::{ArchiveSettings, CarrySettings, GuardSettings, NudgeSettings};

const SMALLEST_LIMIT: u64 = 1_000;
/// For each agent. Every log and every file event is compared with all of them.
const MAX_ROOTS: usize = 500;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ConfigFile {
    budget: Option<u64>,
    #[serde(deserialize_with = "roots")]
    pub(crate) roots: BTreeMap<Agent, Vec<String>>,
    limits: BTreeMap<String, u64>,
    prices: BTreeMap<String, OwnPrice>,
    thresholds: Thresholds,
    weights: Weights,
    pub(crate) nudge: NudgeSettings,
    pub(crate) carry: CarrySettings,
    pub(crate) search: SearchSettings,
    pub(crate) guard: GuardSettings,
    pub(crate) archive: ArchiveSettings,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SearchSettings {
    pub enabled: bool,
    pub exclude_projects: Vec<String>,
}

impl Default for SearchSettings {
    fn default() -> Self {
        Self { enabled: true, exclude_projects: Vec::new() }
    }
}

#[derive(Debug, thiserror::Error)]
pub struct ConfigError {
    path: PathBuf,
    line: Option<usize>,
    key: Option<String>,
    cause: String,
}

impl fmt::Display for ConfigError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.path.display())?;
        self.line.map_or(Ok(()), |line| write!(formatter, ", line {line}"))?;
        self.key.as_ref().map_or(Ok(()), |key| write!(formatter, ", at `{key}`"))?;
        write!(formatter, ": {}", self.cause)
    }
}

/// A key whose value has the right type but makes no sense.
type Mistake = (Vec<String>, String);

impl ConfigFile {
    pub(crate) fn read(path: &Path) -> Result<Self, ConfigError> {
        let error = |line, key, cause| ConfigError { path: path.to_owned(), line, key, cause };
        let bytes = super::bytes::read(path).map_err(|cause| error(None, None, cause.to_string()))?;
        let text = decode_strictly(&bytes).map_err(|cause| {
            let line = bytes[..cause.valid_up_to()].split(|&byte| byte == b'\n').count();
            error(None, None, format!("line {line} is not UTF-8; save the file again as UTF-8"))
        })?;
        let line_at =
            |offset: usize| text.as_bytes()[..offset.min(text.len())].iter().filter(|&&byte| byte == b'\n').count() + 1;
        let refusal = |cause: &toml::de::Error, key: Option<String>| {
            let line = cause.span().map(|span| line_at(span.start));
            let written = line.and_then(|line| text.lines().nth(line - 1)).unwrap_or_default();
            let hint = if key.is_none() { pasting_hint(written) } else { None };
            error(line, key.or_else(|| key_of(written)), hint.unwrap_or(cause.message().trim()).to_owned())
        };
        if !crate::toml_fits_a_tree(text) {
            return Err(error(None, None, "it is nested too deeply, or has too many tables".into()));
        }
        let document = toml::Deserializer::parse(text).map_err(|cause| refusal(&cause, None))?;
        let file: Self = serde_path_to_error::deserialize(document)
            .map_err(|cause| refusal(cause.inner(), Some(cause.path().to_string())))?;
        match file.mistake() {
            Some((key, cause)) => Err(error(offset_of(text, &key).map(line_at), Some(key.join(".")), cause)),
            None => Ok(file),
        }
    }

    /// As much text as can be made of a file that [`Self::read`] refuses.
    pub(crate) fn read_leniently(path: &Path) -> Option<String> {
        // The zeros are those of UTF-16.
        Some(transcript::decode(&super::bytes::read(path).ok()?).replace(['\0', '\u{fffd}'], ""))
    }

    fn mistake(&self) -> Option<Mistake> {
        let at = |key: &[&str], cause: &str| (key.iter().map(|&part| part.to_owned()).collect(), cause.to_owned());
        let too_small = format!("must be a number of tokens, at least {SMALLEST_LIMIT}");
        if self.budget.is_some_and(|budget| budget < SMALLEST_LIMIT) {
            return Some(at(&["budget"], &too_small));
        }
        if let Some((model, _)) = self.limits.iter().find(|&(_, &limit)| limit < SMALLEST_LIMIT) {
            return Some(at(&["limits", model], &too_small));
        }
        if let Some((model, key)) = self.prices.iter().find_map(|(model, price)| Some((model, price.bad_key()?))) {
            let cause = format!("must be US dollars per million tokens, from 0 to {}", OwnPrice::MAX);
            return Some(at(&["prices", model, key], &cause));
        }
        let is_relative = |path: &String| !path.starts_with(['/', '~']);
        if let Some((agent, _)) = self.roots.iter().find(|(_, paths)| paths.iter().any(is_relative)) {
            return Some(at(
                &["roots", agent.name()],
                "must begin with / or ~, since the daemon has no current folder",
            ));
        }
        if let Some((agent, _)) = self.roots.iter().find(|(_, paths)| paths.len() > MAX_ROOTS) {
            return Some(at(&["roots", agent.name()], &format!("may have at most {MAX_ROOTS} paths")));
        }
        if let Some((key, cause)) = self.guard.mistake() {
            return Some(at(&["guard", key], cause));
        }
        if let Some((key, cause)) = self.archive.mistake() {
            return Some(at(&["archive", key], cause));
        }
        self.thresholds.mistake().map(|(key, cause)| at(&["thresholds", key], &cause))
    }

    pub(crate) fn rules(&self) -> Rules {
        Rules {
            budget: self.budget.unwrap_or(Rules::default().budget),
            limits: self.limits.iter().map(|(model, &limit)| (canonical(model), limit)).collect(),
            prices: PriceList::new(&self.prices),
            thresholds: self.thresholds.clone(),
            weights: self.weights.clone(),
        }
    }
}

/// The key that a line which is no TOML seems to set.
fn key_of(line: &str) -> Option<String> {
    let key = line.split_once('=')?.0.trim();
    (!key.is_empty() && !key.contains(['#', '\r'])).then(|| key.to_owned())
}

/// Text from a web page or a chat brings characters that look right and that TOML refuses.
fn pasting_hint(line: &str) -> Option<&'static str> {
    let hints: [(&[char], _); 2] = [
        (&['\u{a0}', '\u{202f}', '\u{200b}'], "it has a non-breaking or invisible space; type the line again"),
        (&['“', '”', '‘', '’'], "it has curly quotes; use straight ones"),
    ];
    let fence = line.starts_with("```").then_some("this is a Markdown fence; delete the line");
    fence.or_else(|| hints.into_iter().find_map(|(characters, hint)| line.contains(characters).then_some(hint)))
}

/// Where `key` is written, or else the nearest table above it.
fn offset_of(text: &str, key: &[String]) -> Option<usize> {
    let document = DeTable::parse(text).ok()?;
    let (mut table, mut offset) = (Some(document.get_ref()), None);
    for part in key {
        let Some((name, value)) = table.and_then(|table| table.get_key_value(part.as_str())) else { break };
        (table, offset) = (value.get_ref().as_table(), Some(name.span().start));
    }
    offset
}

/// An agent's roots are one path or a list of them.
fn roots<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<Agent, Vec<String>>, D::Error> {
    struct Paths(Vec<String>);

    impl<'de> Deserialize<'de> for Paths {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            match toml::Value::deserialize(deserializer)? {
                toml::Value::String(path) => Ok(Self(vec![path])),
                other => {
                    other.try_into().map(Self).map_err(|_| de::Error::custom("expected a path or a list of paths"))
                }
            }
        }
    }

    let named = BTreeMap::<Agent, Paths>::deserialize(deserializer)?;
    Ok(named.into_iter().map(|(agent, Paths(paths))| (agent, paths)).collect())
}
