//! Tells whether a document can be loaded as a tree, without loading it.
//!
//! A tree takes up to forty times the room of its text, and is built, walked and dropped by recursion.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use serde_json::Value;

use crate::limits::MAX_VALUES;

const MAX_DEPTH: usize = 100;

/// Whether `document` is well formed, and neither too deep nor of too many values.
pub fn fits_a_tree<'de>(document: impl Deserializer<'de>) -> bool {
    Count { depth: 0, values: &mut 0 }.deserialize(document).is_ok()
}

/// JSON from a log as a tree, unless it is malformed or too large for one.
pub fn json_tree(text: &str) -> Option<Value> {
    // A short text cannot have too many values, and serde_json limits the depth itself.
    (text.len() <= MAX_VALUES || json_fits_a_tree(text)).then(|| serde_json::from_str(text).ok())?
}

pub(crate) fn json_fits_a_tree(text: &str) -> bool {
    fits_a_tree(&mut serde_json::Deserializer::from_str(text))
}

struct Count<'c> {
    depth: usize,
    values: &'c mut usize,
}

impl Count<'_> {
    fn inside(&mut self) -> Count<'_> {
        Count { depth: self.depth + 1, values: self.values }
    }
}

impl<'de> DeserializeSeed<'de> for Count<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<(), D::Error> {
        *self.values += 1;
        if self.depth > MAX_DEPTH || *self.values > MAX_VALUES {
            return Err(Error::custom("too large"));
        }
        value.deserialize_any(self)
    }
}

macro_rules! accept {
    ($($method:ident($($scalar:ty)?)),*) => {
        $(fn $method<E>(self $(, _: $scalar)?) -> Result<(), E> { Ok(()) })*
    };
}

impl<'de> Visitor<'de> for Count<'_> {
    type Value = ();

    accept! { visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str) }

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any value")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(self.inside())?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<(), A::Error> {
        while entries.next_key::<String>()?.is_some() {
            entries.next_value_seed(self.inside())?;
        }
        Ok(())
    }
}
