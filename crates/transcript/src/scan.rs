//! A JSON parser for the one thing that readers do: pick a few fields out of a line and pass over the rest.
//!
//! serde_json stops at every escape of a string that it skips, and tool output has one every few dozen bytes. Looking
//! only for the closing quote halves the time of a first pass. In return, what is passed over is checked only for
//! closed strings and balanced brackets, which is enough to tell a torn line.

use std::fmt;

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, Deserialize, DeserializeSeed, Visitor};

use crate::decode::unquote;
use crate::limits::MAX_VALUES;

const BLOCK: usize = 16;

#[derive(Debug)]
pub(crate) struct Malformed;

type Result<T> = std::result::Result<T, Malformed>;

impl fmt::Display for Malformed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("malformed JSON")
    }
}

impl std::error::Error for Malformed {}

impl de::Error for Malformed {
    fn custom<T>(_: T) -> Self {
        Self
    }
}

/// `text` as one value of shape `T`.
pub(crate) fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    let mut scanner = Scanner { text, position: 0 };
    let value = T::deserialize(&mut scanner)?;
    scanner.peek().map_or(Ok(value), |_| Err(Malformed))
}

/// The length of the value that `bytes` begins with, if it is whole.
pub(crate) fn value_length(bytes: &[u8]) -> Option<usize> {
    match *bytes.first()? {
        b'"' => string_end(bytes, 1),
        b'{' | b'[' => container_length(bytes),
        b'-' | b'0'..=b'9' | b't' | b'f' | b'n' | b'N' | b'I' => {
            Some(bytes.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count())
        }
        _ => None,
    }
}

fn container_length(bytes: &[u8]) -> Option<usize> {
    let (mut position, mut depth) = (0, 0_usize);
    loop {
        position += 1;
        match *bytes.get(position - 1)? {
            b'"' => position = string_end(bytes, position)?,
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth == 1 => return Some(position),
            b'}' | b']' => depth -= 1,
            _ => {}
        }
    }
}

/// Just past the closing quote of the string whose content begins at `position`.
#[inline]
fn string_end(bytes: &[u8], mut position: usize) -> Option<usize> {
    loop {
        // Most strings are keys and ids, which end within the first block.
        match first_quote(bytes.get(position..)?) {
            Ok(index) => {
                position += index + 1;
                if bytes[..position - 1].iter().rev().take_while(|&&byte| byte == b'\\').count().is_multiple_of(2) {
                    return Some(position);
                }
            }
            Err(0) => return None,
            Err(looked_at) => position = pass_inner_blocks(bytes, position + looked_at),
        }
    }
}

/// The index of the first quote within one block, or how many bytes had none.
#[inline]
fn first_quote(bytes: &[u8]) -> std::result::Result<usize, usize> {
    const ONES: u128 = u128::MAX / 255;
    let Some(block) = bytes.first_chunk::<BLOCK>() else {
        return bytes.iter().position(|&byte| byte == b'"').ok_or(bytes.len());
    };
    let quotes_as_zeros = u128::from_le_bytes(*block) ^ (ONES * u128::from(b'"'));
    match quotes_as_zeros.wrapping_sub(ONES) & !quotes_as_zeros & (ONES << 7) {
        0 => Err(BLOCK),
        found => Ok(found.trailing_zeros() as usize / 8),
    }
}

/// Moves on while a string cannot end. It has no branch for each byte, so the compiler turns it into vector code.
#[inline]
fn pass_inner_blocks(bytes: &[u8], mut position: usize) -> usize {
    const STRIDE: usize = 2 * BLOCK;
    while let Some(window) = bytes[position - 2..].first_chunk::<{ STRIDE + 2 }>() {
        let may_end =
            |index: usize| (window[index + 2] == b'"') & ((window[index + 1] != b'\\') | (window[index] == b'\\'));
        if (0..STRIDE).fold(false, |found, index| found | may_end(index)) {
            break;
        }
        position += STRIDE;
    }
    position
}

struct Scanner<'a> {
    text: &'a str,
    position: usize,
}

impl<'a> Scanner<'a> {
    #[inline]
    fn peek(&mut self) -> Option<u8> {
        loop {
            let byte = *self.text.as_bytes().get(self.position)?;
            if !byte.is_ascii_whitespace() {
                return Some(byte);
            }
            self.position += 1;
        }
    }

    #[inline]
    fn eat(&mut self, byte: u8) -> bool {
        let is_there = self.peek() == Some(byte);
        self.position += usize::from(is_there);
        is_there
    }

    #[inline]
    fn value(&mut self) -> Result<&'a str> {
        self.peek();
        let start = self.position;
        self.position += value_length(&self.text.as_bytes()[start..]).ok_or(Malformed)?;
        Ok(&self.text[start..self.position])
    }

    fn members(&mut self, opening: u8, closing: u8) -> Result<Members<'_, 'a>> {
        self.eat(opening).then_some(Members { scanner: self, closing, count: 0 }).ok_or(Malformed)
    }
}

impl<'a> de::Deserializer<'a> for &mut Scanner<'a> {
    type Error = Malformed;

    /// Gives any value as its own undecoded text.
    #[inline]
    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_borrowed_str(self.value()?)
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        if self.peek() == Some(b'n') {
            self.value().and_then(|_| visitor.visit_none())
        } else {
            visitor.visit_some(self)
        }
    }

    /// What is not a list comes undecoded, for the visitor to take or refuse.
    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        if self.peek() == Some(b'[') {
            visitor.visit_seq(self.members(b'[', b']')?)
        } else {
            self.deserialize_any(visitor)
        }
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_map(self.members(b'{', b'}')?)
    }

    fn deserialize_struct<V: Visitor<'a>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        self.deserialize_map(visitor)
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct newtype_struct tuple
        tuple_struct enum identifier ignored_any
    }
}

/// The inside of an object or a list.
struct Members<'s, 'a> {
    scanner: &'s mut Scanner<'a>,
    closing: u8,
    count: usize,
}

impl Members<'_, '_> {
    #[inline]
    fn has_next(&mut self) -> Result<bool> {
        if self.scanner.eat(self.closing) {
            return Ok(false);
        }
        self.count += 1;
        (self.count == 1 || self.count <= MAX_VALUES && self.scanner.eat(b',')).then_some(true).ok_or(Malformed)
    }
}

impl<'a> de::SeqAccess<'a> for Members<'_, 'a> {
    type Error = Malformed;

    fn next_element_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.has_next()?.then(|| seed.deserialize(&mut *self.scanner)).transpose()
    }
}

impl<'a> de::MapAccess<'a> for Members<'_, 'a> {
    type Error = Malformed;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        if !self.has_next()? {
            return Ok(None);
        }
        let literal = self.scanner.value()?;
        let key = literal.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        match key.filter(|_| self.scanner.eat(b':')).ok_or(Malformed)? {
            key if key.bytes().all(|byte| byte != b'\\') => seed.deserialize(BorrowedStrDeserializer::new(key)),
            _ => seed.deserialize(de::value::StrDeserializer::new(&unquote(literal))),
        }
        .map(Some)
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value> {
        seed.deserialize(&mut *self.scanner)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use serde_json::{Map, Value};

    use super::*;
    use crate::json::Json;

    fn objects() -> impl Strategy<Value = Map<String, Value>> {
        const TEXT: &str = r#"[a"\\{}\[\],: é\n]{0,90}"#;
        let leaves = prop_oneof![
            Just(Value::Null),
            any::<bool>().prop_map(Value::from),
            any::<f32>().prop_map(Value::from),
            TEXT.prop_map(Value::from)
        ];
        let object = |values| prop::collection::btree_map(TEXT, values, 0..4).prop_map(Map::from_iter);
        object(
            leaves
                .prop_recursive(3, 24, 4, move |inner| {
                    prop_oneof![
                        prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
                        object(inner).prop_map(Value::from)
                    ]
                })
                .boxed(),
        )
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn it_finds_the_fields_that_serde_json_wrote_and_refuses_any_part_of_them(object in objects(), is_pretty: bool) {
            let text = if is_pretty { serde_json::to_string_pretty(&object) } else { serde_json::to_string(&object) }.unwrap();
            let found: Map<_, _> = Json(&text).entries().into_iter().map(|(key, value)| (key, serde_json::from_str(value.0).unwrap())).collect();
            prop_assert_eq!(found, object);
            for end in (0..text.len()).filter(|&end| text.is_char_boundary(end)) {
                prop_assert!(parse::<Json>(&text[..end]).is_err());
            }
        }
    }
}
