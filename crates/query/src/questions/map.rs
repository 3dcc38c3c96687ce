//! The phases of one session.

use analysis::phases::{Landmark, Phase};
use anyhow::Result;
use logs::Session;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Needs, QueryContext, Question, Subject};

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct MapQuery(pub Subject);

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct SessionMap {
    pub session: Session,
    pub phases: Vec<Phase>,
    pub landmarks: Vec<Landmark>,
}

impl Question for MapQuery {
    type Answer = SessionMap;
    const ROUTE: &'static str = "/private/sessions/{agent}/{id}/phases";

    fn needs(&self) -> Needs {
        self.0.needs_for_detail()
    }

    fn answer(&self, context: &QueryContext<'_>) -> Result<SessionMap> {
        context.detail(&self.0, |detail| SessionMap {
            session: detail.fold().session(context.settings),
            phases: detail.phases(),
            landmarks: detail.landmarks().to_vec(),
        })
    }
}
