//! Where the members of a JSON object or list lie in its text. Their values are checked, but not decoded.

use std::ops::Range;
use std::{fmt, iter};

use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

const MAX_MEMBERS: usize = 100_000;

/// A key with its value, or an element under its index.
#[derive(Clone, PartialEq)]
pub(super) struct Member {
    pub(super) name: String,
    pub(super) start: usize,
    pub(super) value: Range<usize>,
}

/// Of `part`, which is a slice of `text`; none if it is no object or list.
pub(super) fn members(text: &str, part: &str) -> serde_json::Result<Vec<Member>> {
    if !is_container(part.trim_ascii_start()) {
        return Ok(Vec::new());
    }
    let mut parser = serde_json::Deserializer::from_str(part);
    let members = parser.deserialize_any(MembersIn(text))?;
    parser.end().map(|()| members)
}

pub(super) fn is_container(part: &str) -> bool {
    part.starts_with(['{', '['])
}

/// Where `part`, which is a slice of `text`, lies in it.
pub(super) fn span(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

struct MembersIn<'a>(&'a str);

impl MembersIn<'_> {
    fn member(&self, name: String, first: &RawValue, value: &RawValue) -> Member {
        Member { name, start: span(self.0, first.get()).start, value: span(self.0, value.get()) }
    }
}

impl<'a> Visitor<'a> for MembersIn<'a> {
    type Value = Vec<Member>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object or a list")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Vec<Member>, A::Error> {
        let name = |key: &RawValue| serde_json::from_str(key.get()).unwrap_or_else(|_| key.get().to_owned());
        let entries = iter::from_fn(|| map.next_entry::<&RawValue, &RawValue>().transpose());
        within_limit(entries.map(|entry| entry.map(|(key, value)| self.member(name(key), key, value))))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Vec<Member>, A::Error> {
        let elements = iter::from_fn(|| list.next_element::<&RawValue>().transpose()).enumerate();
        within_limit(elements.map(|(index, value)| value.map(|value| self.member(index.to_string(), value, value))))
    }
}

fn within_limit<E: de::Error>(members: impl Iterator<Item = Result<Member, E>>) -> Result<Vec<Member>, E> {
    let members: Vec<_> = members.take(MAX_MEMBERS + 1).collect::<Result<_, _>>()?;
    if members.len() > MAX_MEMBERS { Err(E::custom(format!("over {MAX_MEMBERS} members"))) } else { Ok(members) }
}
