//! Process quality: a second score, over the whole session, for how the work was done.
//! It tells real sessions apart too poorly for any view to show it, so it is only in the JSON.
//!
//! To add a detector, write a file that implements [`Rule`], and name it in `register!` below.

mod no_verify_finish;
mod regression_cycle;
mod retry_storm;
mod rule;
mod thrash_loop;
mod unverified;
mod unverified_tail;

use serde::{Deserialize, Serialize};
use transcript::{Address, Event, Facts, Kind, paths};
use ts_rs::TS;

use self::rule::{Rule, Work};
use crate::checks::RunningChecks;

const MAX_FINDINGS: usize = 50;
const DISCIPLINED_FROM: u32 = 80;
const LOOSE_FROM: u32 = 50;

macro_rules! register {
    ($($module:ident :: $name:ident),* $(,)?) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum Detector { $($name),* }

        /// Every detector's state.
        #[derive(Default, Serialize, Deserialize)]
        struct Detectors { $($module: $module::$name),* }

        impl Detectors {
            fn observe(&mut self, work: Work<'_>, at: Address, findings: &mut Vec<ProcessFinding>) {
                $(if let Some(detail) = self.$module.observe(work, at) {
                    let weight = $module::$name::WEIGHT;
                    findings.push(ProcessFinding { id: Detector::$name, turn: at.turn, address: at, weight, detail });
                })*
            }

            fn at_end(&self, findings: &mut Vec<ProcessFinding>) {
                $(if let Some((at, detail)) = self.$module.at_end() {
                    let weight = $module::$name::WEIGHT;
                    findings.push(ProcessFinding { id: Detector::$name, turn: at.turn, address: at, weight, detail });
                })*
            }
        }
    };
}

register! {
    retry_storm::RetryStorm,
    thrash_loop::ThrashLoop,
    regression_cycle::RegressionCycle,
    no_verify_finish::NoVerifyFinish,
    unverified_tail::UnverifiedTail,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum ProcessLabel {
    Disciplined,
    Loose,
    Chaotic,
}

impl ProcessLabel {
    pub fn of(score: u32) -> Self {
        match score {
            DISCIPLINED_FROM.. => Self::Disciplined,
            LOOSE_FROM.. => Self::Loose,
            _ => Self::Chaotic,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ProcessFinding {
    // A plain string for the page, so that a new detector changes no generated type.
    #[ts(type = "string")]
    pub id: Detector,
    pub turn: u32,
    pub address: Address,
    pub weight: u32,
    pub detail: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Process {
    pub score: u32,
    pub label: ProcessLabel,
    pub findings: Vec<ProcessFinding>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Auditor {
    running: RunningChecks,
    detectors: Detectors,
    findings: Vec<ProcessFinding>,
}

impl Auditor {
    pub fn observe(&mut self, event: &Event<'_>, facts: &Facts) {
        let mut show = |work: Work<'_>| self.detectors.observe(work, event.address, &mut self.findings);
        match &event.kind {
            _ if event.aside => {}
            Kind::Prompt { .. } => show(Work::Prompt),
            Kind::ToolCall(call) | Kind::NestedCall(call) => {
                show(Work::Call { call, facts });
                let touches = call.touches(facts.current_folder.as_deref());
                for edit in touches.iter().filter(|touch| touch.read.is_none()) {
                    show(Work::Edit { file: &paths::relative(facts.start_folder.as_deref(), &edit.path) });
                }
                if self.running.start(call) {
                    show(Work::CheckStarted);
                }
            }
            Kind::ToolResult(result) => {
                if let Some((command, passed)) = self.running.finish(result) {
                    show(Work::CheckEnded { command: &command, passed });
                }
            }
            _ => {}
        }
        self.findings.truncate(MAX_FINDINGS);
    }

    pub fn process(&self) -> Process {
        let mut findings = self.findings.clone();
        self.detectors.at_end(&mut findings);
        let score = 100_u32.saturating_sub(findings.iter().map(|finding| finding.weight).sum());
        Process { score, label: ProcessLabel::of(score), findings }
    }
}
