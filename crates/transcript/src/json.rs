//! Forgiving access to JSON: a field of an unexpected type reads as absent instead of failing its line.

use std::borrow::Cow;

use serde::de::{Deserialize, Deserializer};

use crate::decode::{unquote, unquote_start};
use crate::limits::MAX_WORD_BYTES;
use crate::scan;

/// No real counter comes near this, and sums of counters below it cannot overflow.
const LARGEST_COUNT: u64 = 1 << 30;

/// A JSON value that is left undecoded until someone needs it. Empty if the field was missing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Json<'a>(pub(crate) &'a str);

impl<'de: 'a, 'a> Deserialize<'de> for Json<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Our scanner gives any value as its own text.
        <&str>::deserialize(deserializer).map(Json)
    }
}

impl<'a> Json<'a> {
    /// The value that `text` begins with.
    pub(crate) fn leading(text: &'a str) -> Option<Self> {
        text.get(..scan::value_length(text.as_bytes())?).map(Json)
    }

    pub(crate) fn is_present(self) -> bool {
        !matches!(self.0, "" | "null")
    }

    pub(crate) fn is_true(self) -> bool {
        self.0 == "true"
    }

    pub(crate) fn is_string(self) -> bool {
        self.0.starts_with('"')
    }

    pub(crate) fn or(self, other: Self) -> Self {
        if self.is_present() { self } else { other }
    }

    /// The value if it is a string that is not empty. It is for ids, names and paths, so a long one is cut off.
    pub(crate) fn string(self) -> Option<Cow<'a, str>> {
        (self.is_string() && self.0.len() > 2).then(|| unquote_start(self.0, MAX_WORD_BYTES))
    }

    /// The whole of a string; empty if the value is something else.
    pub(crate) fn prose(self) -> Cow<'a, str> {
        if self.is_string() { unquote(self.0) } else { Cow::Borrowed("") }
    }

    pub(crate) fn owned(self) -> Option<String> {
        self.string().map(Cow::into_owned)
    }

    /// The value as a name to match on; empty if it is no string.
    pub(crate) fn word(self) -> Cow<'a, str> {
        self.string().unwrap_or_default()
    }

    pub(crate) fn integer(self) -> Option<i64> {
        let digits = self.0.trim_matches('"');
        digits.parse().ok().or_else(|| digits.parse::<f64>().ok().map(|number| number as i64))
    }

    /// An amount of money that is more than nothing.
    pub(crate) fn dollars(self) -> Option<f64> {
        self.0.parse().ok().filter(|dollars| *dollars > 0.0 && *dollars < LARGEST_COUNT as f64)
    }

    pub(crate) fn count(self) -> u64 {
        self.integer().map_or(0, |number| number.clamp(0, LARGEST_COUNT as i64) as u64)
    }

    /// The value as an object of shape `T`; all fields are absent if it is something else.
    pub(crate) fn fields<T: Deserialize<'a> + Default>(self) -> T {
        if self.0.starts_with('{') { scan::parse(self.0).unwrap_or_default() } else { T::default() }
    }

    pub(crate) fn items(self) -> Vec<Json<'a>> {
        if self.0.starts_with('[') { scan::parse(self.0).unwrap_or_default() } else { Vec::new() }
    }

    pub(crate) fn entries(self) -> Vec<(String, Json<'a>)> {
        self.fields::<std::collections::BTreeMap<String, Json<'a>>>().into_iter().collect()
    }

    /// One field of an object. For rare records; frequent ones get a struct, which is parsed once.
    pub(crate) fn get(self, key: &str) -> Json<'a> {
        self.entries().into_iter().find(|(name, _)| name == key).map(|(_, value)| value).unwrap_or_default()
    }
}

/// Declares a struct of optional, undecoded fields: `name` or `name = "keyInTheLog"`.
macro_rules! fields {
    ($(#[$meta:meta])* $vis:vis struct $name:ident { $($field:ident $(= $key:literal)?),* $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Default, serde::Deserialize)]
        #[serde(default)]
        $vis struct $name<'a> {
            $(#[serde(borrow $(, rename = $key)?)] $vis $field: $crate::json::Json<'a>,)*
        }
    };
}
pub(crate) use fields;
