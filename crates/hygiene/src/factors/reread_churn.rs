//! `reread-churn`: the same part of a file is read again although nothing has changed it.

use serde::{Deserialize, Serialize};
use transcript::{Address, Profile, Touch, one_line};

use super::detector::{Detector, Epoch};
use crate::ReadCounts;
use crate::threshold::Threshold;

const REREADS: Threshold = Threshold::count("rereads", 3, 2..=u32::MAX);

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct RereadChurn {
    reads: ReadCounts,
    most_reads: u32,
    most_read_file: String,
    last_read: Address,
}

impl Detector for RereadChurn {
    const WEIGHT: u8 = 8;
    const IS_DRIFT: bool = true;
    const THRESHOLDS: &[Threshold] = &[REREADS];

    fn touch(&mut self, touch: &Touch, shown_path: &str, call: Address) {
        let reads = self.reads.add(touch);
        if reads > self.most_reads {
            self.most_reads = reads;
            self.most_read_file = one_line(shown_path, 100);
            self.last_read = call;
        }
    }

    fn fires(&self, epoch: &Epoch<'_>) -> bool {
        f64::from(self.most_reads) >= epoch.thresholds.get(REREADS)
    }

    fn detail(&self, _epoch: &Epoch<'_>) -> String {
        format!("{} was read {} times with no edit seen in between", self.most_read_file, self.most_reads)
    }

    fn address(&self) -> Option<Address> {
        Some(self.last_read)
    }

    fn advice(agent: &Profile) -> String {
        format!("Ask for only the lines that are needed, or run {} to drop the copies.", agent.compact)
    }
}
