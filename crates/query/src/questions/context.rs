//! What fills one session's window, and what was kept out of it.

use std::cmp::Reverse;

use anyhow::Result;
use hygiene::{Category, LargeItem, PromptCache, Window};
use logs::Session;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Needs, QueryContext, Question, Saved, Subject};

const LARGEST_LISTED: usize = 10;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Contents {
    pub session: Session,
    /// Unknown between a compaction and the next reply; the lists are then empty.
    pub tokens: Option<u64>,
    /// Largest first. They add up to `tokens`.
    pub categories: Vec<CategoryShare>,
    pub largest: Vec<LargeItem>,
    pub cache: Option<PromptCache>,
    #[serde(flatten)]
    pub saved: Saved,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct CategoryShare {
    pub name: Category,
    pub tokens: u64,
    /// For tool results, each tool's part.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tools: Vec<ToolShare>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct ToolShare {
    pub name: String,
    pub tokens: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct ContentsQuery(pub Subject);

impl Question for ContentsQuery {
    type Answer = Contents;
    const ROUTE: &'static str = "/private/sessions/{agent}/{id}/context";

    fn needs(&self) -> Needs {
        self.0.needs_for_detail()
    }

    fn answer(&self, context: &QueryContext<'_>) -> Result<Contents> {
        context.detail(&self.0, |detail| {
            let (session, scorer) = (detail.fold().session(context.settings), detail.fold().scorer());
            let (tokens, prices) = (session.context.tokens, &context.settings.rules.prices);
            let window = tokens.map(|_| scorer.window());
            Contents {
                tokens,
                categories: window.map(shares).unwrap_or_default(),
                largest: window.map(largest).unwrap_or_default(),
                cache: tokens.and_then(|tokens| scorer.cache().forecast(tokens, session.model.as_deref(), prices)),
                saved: Saved::of(detail.savings(), None, context.settings),
                session,
            }
        })
    }
}

fn largest(window: &Window) -> Vec<LargeItem> {
    window.largest().into_iter().take(LARGEST_LISTED).map(LargeItem::from).collect()
}

fn shares(window: &Window) -> Vec<CategoryShare> {
    let mut shares = vec![CategoryShare { name: Category::Unattributed, tokens: 0, tools: Vec::new() }];
    for group in window.groups() {
        let known = shares.iter().position(|share| share.name == group.category);
        let share = match known {
            Some(index) => &mut shares[index],
            None => shares.push_mut(CategoryShare { name: group.category, tokens: 0, tools: Vec::new() }),
        };
        share.tokens += group.tokens;
        share.tools.extend((!group.tool.is_empty()).then_some(ToolShare { name: group.tool, tokens: group.tokens }));
    }
    shares.sort_by_key(|share| Reverse(share.tokens));
    shares
}
