//! The values that the page shares with the Rust code, as a module for it to import.

use analysis::culprits::CulpritKind;
use hygiene::{Category, LIVE_FOR, MAX_FORECAST};
use serde::Serialize;
use serde_json::{Value, json};
use transcript::Agent;

/// `web/constants.d.ts` declares the same names.
pub(crate) fn module() -> String {
    let mut agents = Agent::ALL.to_vec();
    agents.sort_by_key(|agent| agent.name());
    let values = [
        ("AGENTS", titles(agents, |agent| agent.profile().title)),
        ("CATEGORIES", titles(Category::ALL, Category::title)),
        ("CULPRITS", titles(CulpritKind::ALL, CulpritKind::title)),
        ("LIVE_FOR", json!(LIVE_FOR.as_millis())),
        ("MAX_FORECAST", json!(MAX_FORECAST)),
    ];
    values.map(|(name, value)| format!("export const {name} = {value};\n")).concat()
}

/// By their names in JSON.
fn titles<T: Copy + Serialize>(all: impl IntoIterator<Item = T>, title: fn(T) -> &'static str) -> Value {
    all.into_iter().filter_map(|one| Some((json!(one).as_str()?.to_owned(), title(one)))).collect()
}
