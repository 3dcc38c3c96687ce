//! Full-text recall.

use std::collections::HashSet;

use anyhow::Result;
use catalog::crash;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use store::index::{self, IndexedLog, Passage};
use transcript::{Agent, Host};
use ts_rs::TS;

use crate::reread::snippets;
use crate::scope::Scope;
use crate::snippet::{occurrences, phrases, words};
use crate::{Filter, Needs, QueryContext, Question, Refusal};

#[derive(Serialize, Deserialize)]
pub struct SearchQuery {
    #[serde(rename = "q", default)]
    pub words: String,
    #[serde(flatten)]
    pub filter: Filter,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Hits {
    pub hits: Vec<Hit>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Hit {
    #[ts(type = "string")]
    pub agent: Agent,
    pub session: String,
    pub project: Option<String>,
    pub turn: u32,
    #[ts(type = "string")]
    pub at: Timestamp,
    /// `prompt`, `reply`, `call` or `result`.
    pub kind: String,
    pub snippet: String,
    /// Where the words are in the snippet: start and end, counted in Unicode characters from 0.
    pub highlights: Vec<[usize; 2]>,
}

impl Question for SearchQuery {
    type Answer = Hits;
    const ROUTE: &'static str = "/v1/search";
    const USES_LIMITS: bool = false;

    fn needs(&self) -> Needs {
        Needs::Index
    }

    fn answer(&self, context: &QueryContext<'_>) -> Result<Hits> {
        if !context.settings.search.enabled {
            let config = context.settings.folders.config_file();
            let advice = format!("search is turned off; set `enabled = true` under [search] in {}", config.display());
            return Err(Refusal::BadRequest(advice).into());
        }
        let machine = context.settings.machine();
        context.indexer()?.read(|index| self.hits(&Scope::new(index, &self.filter, context.settings, false)?, &machine))
    }
}

impl SearchQuery {
    fn hits(&self, scope: &Scope<'_>, host: &dyn Host) -> index::Result<Hits> {
        crash::if_asked("search", &self.words);
        let phrases = phrases(&self.words);
        let terms: Vec<String> =
            phrases.iter().flat_map(|phrase| words(phrase)).map(|(_, word)| word.to_lowercase()).collect();
        let (mut found, mut turns) = (Vec::new(), HashSet::new());
        if phrases.is_empty() {
            return Ok(Hits { hits: Vec::new() });
        }
        scope.index.search(&phrases, &mut |passage| {
            // One hit stands for its whole turn.
            if let Some(log) = scope.logs.get(&passage.log).filter(|_| scope.period.contains(passage.at))
                && turns.insert((log.agent, &log.session, passage.turn))
            {
                found.push((log, passage));
            }
            found.len() < self.filter.max_rows()
        })?;
        let snippets = snippets(&found, &terms, host);
        let hits = found.into_iter().zip(snippets);
        Ok(Hits {
            hits: hits.filter_map(|((log, passage), snippet)| Some(hit(log, passage, snippet?, &terms))).collect(),
        })
    }
}

fn hit(log: &IndexedLog, Passage { turn, at, kind, .. }: Passage, snippet: String, terms: &[String]) -> Hit {
    let characters = |end: usize| snippet[..end].chars().count();
    let places = occurrences(&snippet, terms).into_iter();
    let highlights = places.map(|(place, _)| [place.start, place.end].map(characters)).collect();
    let (session, project) = (log.session.clone(), log.project.clone());
    Hit { agent: log.agent, session, project, turn, at, kind, snippet, highlights }
}
