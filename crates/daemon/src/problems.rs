//! The faults that stand now. Each is logged once, when it appears, and shown by `status` until it goes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::sync::Mutex;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    /// What it is about: `cache`, `config`, `desktop` and so on.
    pub id: String,
    pub detail: String,
    pub fix: String,
}

#[derive(Default)]
pub(crate) struct Problems(Mutex<BTreeMap<&'static str, Problem>>);

impl Problems {
    pub(crate) fn raise(&self, id: &'static str, detail: String, fix: &str) {
        let problem = Problem { id: id.to_owned(), detail, fix: fix.to_owned() };
        if self.0.lock().insert(id, problem.clone()).is_none() {
            tracing::warn!("{}. {fix}", problem.detail);
        }
    }

    pub(crate) fn clear(&self, id: &'static str) {
        if self.0.lock().remove(id).is_some() {
            tracing::info!("the {id} problem is over");
        }
    }

    pub(crate) fn list(&self) -> Vec<Problem> {
        self.0.lock().values().cloned().collect()
    }
}
