//! Full-text recall.

use std::collections::HashSet;

use anyhow::Result;
use catalog::{Tracker, crash};
use jiff::Timestamp;
use logs::Log;
use serde::{Deserialize, Serialize};
use store::index::{self, Arrangement, IndexedLog, Passage};
use transcript::{Address, Agent};
use ts_rs::TS;

use crate::reread::snippets;
use crate::scope::Scope;
use crate::terms::{Terms, phrases};
use crate::{Filter, Needs, QueryContext, Question, Refusal};

#[derive(Serialize, Deserialize)]
pub struct SearchQuery {
    #[serde(rename = "q", default)]
    pub words: String,
    /// The whole id of the only session to search.
    pub session: Option<String>,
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
    /// The session's.
    pub title: Option<String>,
    pub project: Option<String>,
    pub turn: u32,
    pub address: Address,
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
        let tracker = context.tracker()?;
        context.indexer()?.read(|index| self.hits(&Scope::new(index, &self.filter, context.settings, false)?, tracker))
    }
}

impl SearchQuery {
    fn hits(&self, scope: &Scope<'_>, tracker: &Tracker) -> index::Result<Hits> {
        crash::if_asked("search", &self.words);
        let phrases = phrases(&self.words);
        let arrangements: &[Arrangement] = match phrases.len() {
            0 => &[],
            1 => &[Arrangement::InARow],
            _ => &[Arrangement::InARow, Arrangement::Anywhere],
        };
        let is_wanted = |log: &&IndexedLog| self.session.as_ref().is_none_or(|id| *id == log.session);
        let (mut found, mut turns) = (Vec::new(), HashSet::new());
        for &arrangement in arrangements {
            if found.len() == self.filter.max_rows() {
                break;
            }
            scope.index.search(&phrases, arrangement, &mut |passage| {
                // One hit stands for its whole turn.
                if let Some(log) = scope.logs.get(&passage.log).filter(is_wanted)
                    && scope.period.contains(passage.at)
                    && turns.insert((log.agent, &log.session, passage.address.turn))
                {
                    found.push((log, passage));
                }
                found.len() < self.filter.max_rows()
            })?;
        }
        let terms = Terms::of(&phrases);
        let snippets = snippets(&found, &terms, &tracker.settings());
        let hit =
            |((log, passage), snippet): (_, Option<String>)| Some(Hit::new(log, passage, snippet?, &terms, tracker));
        Ok(Hits { hits: found.into_iter().zip(snippets).filter_map(hit).collect() })
    }
}

impl Hit {
    fn new(log: &IndexedLog, passage: Passage, snippet: String, terms: &Terms, tracker: &Tracker) -> Self {
        let characters = |end: usize| snippet[..end].chars().count();
        let summary = tracker.known_summary(&Log::new(log.agent, log.path.clone()));
        Self {
            agent: log.agent,
            session: log.session.clone(),
            title: summary.and_then(|summary| summary.title.clone()),
            project: log.project.clone(),
            turn: passage.address.turn,
            address: passage.address,
            at: passage.at,
            kind: passage.kind,
            highlights: terms.places(&snippet).map(|(place, _)| [place.start, place.end].map(characters)).collect(),
            snippet,
        }
    }
}
