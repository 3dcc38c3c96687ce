//! Edits the text of a JSON object in place, so that every byte outside an edit stays.
//!
//! A part is named by a JSON pointer, such as `/hooks/Stop/0`. Only the parts on the way to it are taken apart, so the
//! rest may hold what JavaScript reads and `serde_json::Value` does not: half an emoji, `1e999` or any depth of nesting.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::ser::PrettyFormatter;
use serde_json::value::RawValue;
use serde_json::{Serializer, Value, json};

const BYTE_ORDER_MARK: char = '\u{feff}';
const UTF16_MARK: [u8; 2] = [0xff, 0xfe];
const MAX_MEMBERS: usize = 100_000;
/// A `Value` takes many times the room of its text.
const LARGEST_VALUE: usize = 1 << 20;

#[derive(Clone, Default, PartialEq)]
pub(super) struct JsonText {
    bytes: Rc<Vec<u8>>,
    was_utf16: bool,
}

/// A key with its value, or an element under its index.
struct Member<'a> {
    name: String,
    first: &'a str,
    value: &'a str,
}

impl JsonText {
    /// A blank text counts as an empty object.
    pub(super) fn parse(bytes: Rc<Vec<u8>>) -> Result<Self> {
        let was_utf16 = bytes.starts_with(&UTF16_MARK);
        let units = || bytes.as_chunks().0.iter().map(|&unit| u16::from_le_bytes(unit)).collect::<Vec<_>>();
        let bytes = if was_utf16 { Rc::new(String::from_utf16(&units())?.into_bytes()) } else { bytes };
        let parsed = Self { bytes, was_utf16 };
        let text = parsed.readable();
        if !root(&text).is_empty() {
            let root: &RawValue = serde_json::from_str(text.trim_start_matches(BYTE_ORDER_MARK))?;
            ensure!(root.get().starts_with('{'), "it does not begin with a brace");
        }
        Ok(parsed)
    }

    pub(super) fn to_bytes(&self) -> Rc<Vec<u8>> {
        let utf16 = || self.readable().encode_utf16().flat_map(u16::to_le_bytes).collect();
        if self.was_utf16 { Rc::new(utf16()) } else { Rc::clone(&self.bytes) }
    }

    /// The bytes, with a question mark for each that is not UTF-8, so that positions hold in both.
    fn readable(&self) -> Cow<'_, str> {
        let mended = |chunk: std::str::Utf8Chunk<'_>| chunk.valid().to_owned() + &"?".repeat(chunk.invalid().len());
        str::from_utf8(&self.bytes).map_or_else(|_| self.bytes.utf8_chunks().map(mended).collect(), Cow::Borrowed)
    }

    /// The part at `pointer`, as it is spelled.
    pub(super) fn get(&self, pointer: &str) -> Result<Option<&[u8]>> {
        let text = self.readable();
        Ok(find(&text, pointer)?.map(|part| &self.bytes[span(&text, part)]))
    }

    /// Whether there is nothing at `pointer`, or `null`, `{}` or `[]`.
    pub(super) fn is_vacant(&self, pointer: &str) -> Result<bool> {
        Ok(find(&self.readable(), pointer)?.is_none_or(is_vacant))
    }

    /// The part at `pointer`, or null. What lies over `depth` levels down in it, or fits no `Value`, stays raw text.
    pub(super) fn view(&self, pointer: &str, depth: usize) -> Result<Value> {
        let text = self.readable();
        let Some(part) = find(&text, pointer)? else { return Ok(Value::Null) };
        ensure!(part.len() <= LARGEST_VALUE, "`{}` is over {} MiB", &pointer[1..], LARGEST_VALUE >> 20);
        view(part, depth)
    }

    /// The whole, if it is small and holds nothing odd.
    pub(super) fn value(&self) -> Option<Value> {
        (self.bytes.len() <= LARGEST_VALUE).then(|| serde_json::from_str(root(&self.readable())).ok())?
    }

    /// Puts `value` at `pointer`, with any object that is missing on the way. A last step of `-` appends to a list.
    pub(super) fn set(&mut self, pointer: &str, value: Value) -> Result<()> {
        let text = self.readable();
        let (layout, depth) = (Layout::of(&text), pointer.matches('/').count());
        if find(&text, pointer)?.is_some() {
            let ending = if text.is_empty() { layout.line_break } else { "" };
            return self.respell(pointer, (layout.spell(&value, depth)? + ending).as_bytes());
        }
        let (above, name) = pointer.rsplit_once('/').unwrap_or_default();
        let is_element = name == "-";
        let Some(parent) = find(&text, above)?.filter(|parent| !is_vacant(parent)) else {
            return self.set(above, if is_element { json!([value]) } else { json!({ name: value }) });
        };
        if !parent.starts_with(if is_element { '[' } else { '{' }) {
            bail!("`{}` does not have the shape that it should", above[1..].replace('/', "."));
        }
        let key = if is_element { String::new() } else { format!("{}: ", json!(name)) };
        let addition = format!(",{}{key}{}", layout.lead(depth), layout.spell(&value, depth)?);
        let end = span(&text, parent[..parent.len() - 1].trim_ascii_end()).end;
        self.splice(end..end, addition.as_bytes());
        Ok(())
    }

    /// Gives the part at `pointer` the spelling that `get` gave.
    pub(super) fn respell(&mut self, pointer: &str, spelling: &[u8]) -> Result<()> {
        let text = self.readable();
        let old = find(&text, pointer)?.with_context(|| format!("there is no `{pointer}`"))?;
        self.splice(span(&text, old), spelling);
        Ok(())
    }

    /// Takes out a member with its comma. For the last one, that undoes `set` to the byte.
    pub(super) fn remove(&mut self, pointer: &str) -> Result<()> {
        let text = self.readable();
        let (above, name) = pointer.rsplit_once('/').unwrap_or_default();
        let parent = find(&text, above)?.unwrap_or_default();
        let members = members(parent)?;
        let Some(index) = members.iter().rposition(|member| member.name == name) else { return Ok(()) };
        let (start, end) =
            (|at: usize| span(&text, members[at].first).start, |at: usize| span(&text, members[at].value).end);
        let gone = match index {
            0 if members.len() == 1 => span(&text, &parent[1..parent.len() - 1]),
            0 => start(0)..start(1),
            _ => end(index - 1)..end(index),
        };
        self.splice(gone, b"");
        Ok(())
    }

    fn splice(&mut self, old: Range<usize>, new: &[u8]) {
        self.bytes = Rc::new([&self.bytes[..old.start], new, &self.bytes[old.end..]].concat());
    }
}

/// How a text is broken into lines, which what we add follows.
struct Layout {
    line_break: &'static str,
    /// `None` if the members share a line.
    indent: Option<String>,
}

impl Layout {
    fn of(text: &str) -> Self {
        let inside = root(text).strip_prefix('{').filter(|_| !is_vacant(root(text))).unwrap_or("\n  ");
        let before_first = &inside[..inside.len() - inside.trim_ascii_start().len()];
        Self {
            line_break: if text.contains("\r\n") { "\r\n" } else { "\n" },
            indent: before_first.rsplit_once('\n').map(|(_, indent)| indent.to_owned()),
        }
    }

    /// What goes before a member at `depth`.
    fn lead(&self, depth: usize) -> String {
        self.indent.as_ref().map_or(" ".to_owned(), |indent| self.line_break.to_owned() + &indent.repeat(depth))
    }

    fn spell(&self, value: &Value, depth: usize) -> Result<String> {
        let Some(indent) = &self.indent else { return Ok(value.to_string()) };
        let mut text = Vec::new();
        value.serialize(&mut Serializer::with_formatter(&mut text, PrettyFormatter::with_indent(indent.as_bytes())))?;
        Ok(String::from_utf8(text)?.replace('\n', &self.lead(depth)))
    }
}

fn root(text: &str) -> &str {
    text.trim_start_matches(BYTE_ORDER_MARK).trim_ascii()
}

fn is_container(part: &str) -> bool {
    part.starts_with(['{', '['])
}

fn is_vacant(part: &str) -> bool {
    ["", "null"].contains(&part) || is_container(part) && part[1..].trim_ascii_start().len() == 1
}

/// Where `part`, which is a slice of `text`, lies in it.
fn span(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// Of two members with one name the last counts, as in JavaScript.
fn find<'a>(text: &'a str, pointer: &str) -> Result<Option<&'a str>> {
    let mut part = root(text);
    for name in pointer.split('/').skip(1) {
        let Some(member) = members(part)?.into_iter().rfind(|member| member.name == name) else { return Ok(None) };
        part = member.value;
    }
    Ok(Some(part))
}

fn view(part: &str, depth: usize) -> Result<Value> {
    if depth == 0 || !is_container(part) {
        let plain = (!is_container(part)).then(|| serde_json::from_str(part).ok()).flatten();
        return Ok(plain.unwrap_or_else(|| part.into()));
    }
    let inner = members(part)?.into_iter().map(|member| Ok((member.name, view(member.value, depth - 1)?)));
    if part.starts_with('{') { inner.collect() } else { inner.map(|member: Result<_>| Ok(member?.1)).collect() }
}

fn members(part: &str) -> Result<Vec<Member<'_>>> {
    if !is_container(part) {
        return Ok(Vec::new());
    }
    Ok(serde_json::Deserializer::from_str(part).deserialize_any(Members)?)
}

struct Members;

impl Members {
    fn collect<'a, E: de::Error>(members: impl Iterator<Item = Result<Member<'a>, E>>) -> Result<Vec<Member<'a>>, E> {
        let members: Vec<_> = members.take(MAX_MEMBERS + 1).collect::<Result<_, _>>()?;
        if members.len() > MAX_MEMBERS { Err(E::custom(format!("over {MAX_MEMBERS} members"))) } else { Ok(members) }
    }
}

impl<'a> Visitor<'a> for Members {
    type Value = Vec<Member<'a>>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object or a list")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let member = |(key, value): (&'a RawValue, &'a RawValue)| Member {
            name: serde_json::from_str(key.get()).unwrap_or_else(|_| key.get().to_owned()),
            first: key.get(),
            value: value.get(),
        };
        Self::collect(std::iter::from_fn(|| map.next_entry().transpose()).map(|entry| entry.map(member)))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let elements = std::iter::from_fn(|| list.next_element::<&RawValue>().transpose()).enumerate();
        Self::collect(elements.map(|(index, value)| {
            value.map(|value| Member { name: index.to_string(), first: value.get(), value: value.get() })
        }))
    }
}
