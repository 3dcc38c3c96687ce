//! The factors. To add one, write a file that implements [`Detector`], and name it in `register!` below.

mod cache_churn_late;
mod context_filling;
mod context_full;
mod context_pinned;
mod detector;
mod reread_churn;
mod task_pingpong;
mod task_sprawl;

use std::fmt;

use serde::{Deserialize, Serialize};
use transcript::{Address, Event, Profile, Touch};

use self::detector::Detector;
pub(crate) use self::detector::Epoch;
use crate::threshold::Threshold;

macro_rules! register {
    ($($module:ident :: $name:ident),* $(,)?) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum Factor { $($name),* }

        impl Factor {
            pub(crate) const ALL: &[Self] = &[$(Self::$name),*];

            pub(crate) fn weight(self, weights: &Weights) -> u32 {
                match self { $(Self::$name => weights.$module.into()),* }
            }

            pub(crate) fn is_drift(self) -> bool {
                match self { $(Self::$name => $module::$name::IS_DRIFT),* }
            }

            pub(crate) fn is_about_areas(self) -> bool {
                match self { $(Self::$name => $module::$name::IS_ABOUT_AREAS),* }
            }

            pub(crate) fn thresholds(self) -> &'static [Threshold] {
                match self { $(Self::$name => $module::$name::THRESHOLDS),* }
            }

            pub(crate) fn advice(self, agent: &Profile) -> String {
                match self { $(Self::$name => $module::$name::advice(agent)),* }
            }
        }

        /// The points that each factor takes off the score. 0 turns a factor off.
        #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
        pub struct Weights { $(pub $module: u8),* }

        impl Default for Weights {
            fn default() -> Self {
                Self { $($module: $module::$name::WEIGHT),* }
            }
        }

        /// Every detector's state.
        #[derive(Clone, Default, Serialize, Deserialize)]
        pub(crate) struct Detectors { $($module: $module::$name),* }

        impl Detectors {
            pub(crate) fn begin_turn(&mut self, epoch: &Epoch<'_>) {
                $(self.$module.begin_turn(epoch);)*
            }

            pub(crate) fn touch(&mut self, touch: &Touch, shown_path: &str, call: Address) {
                $(self.$module.touch(touch, shown_path, call);)*
            }

            pub(crate) fn observe(&mut self, event: &Event<'_>) {
                $(self.$module.observe(event);)*
            }

            pub(crate) fn fires(&self, factor: Factor, epoch: &Epoch<'_>) -> bool {
                match factor { $(Factor::$name => self.$module.fires(epoch)),* }
            }

            pub(crate) fn detail(&self, factor: Factor, epoch: &Epoch<'_>) -> String {
                match factor { $(Factor::$name => self.$module.detail(epoch)),* }
            }

            pub(crate) fn address(&self, factor: Factor) -> Option<Address> {
                match factor { $(Factor::$name => self.$module.address()),* }
            }
        }
    };
}

// Findings of equal weight come in this order. A file's name is its key in `[weights]`, so it must match the type's.
register! {
    context_filling::ContextFilling,
    context_full::ContextFull,
    context_pinned::ContextPinned,
    cache_churn_late::CacheChurnLate,
    task_sprawl::TaskSprawl,
    task_pingpong::TaskPingpong,
    reread_churn::RereadChurn,
}

impl fmt::Display for Factor {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

#[cfg(test)]
mod tests {
    use serde::de::value::{Error, MapDeserializer};

    use super::*;

    #[test]
    fn a_factors_id_is_the_key_of_its_weight() {
        for factor in Factor::ALL {
            let table = MapDeserializer::<_, Error>::new([(factor.to_string(), 255_u8)].into_iter());
            assert_eq!(Weights::deserialize(table).map(|weights| factor.weight(&weights)), Ok(255));
        }
    }
}
