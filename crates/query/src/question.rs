//! What a question is.

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Needs, QueryContext};

/// A value holds the question's parameters, which are also those of its route.
pub trait Question: Serialize + DeserializeOwned + 'static {
    type Answer: Serialize + DeserializeOwned;

    /// A part in braces stands for the parameter of that name. Routes under `/v1` are kept in every later release.
    const ROUTE: &'static str;

    /// Whether the answer depends on sessions' limits. If not, a daemon with other variables can give it.
    const USES_LIMITS: bool = true;

    fn needs(&self) -> Needs;

    fn answer(&self, context: &QueryContext<'_>) -> Result<Self::Answer>;
}
