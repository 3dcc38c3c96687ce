//! Edits the text of a JSON object in place, so that every byte outside an edit stays.
//!
//! A part is named by a JSON pointer, such as `/hooks/Stop/0`. Only the parts on the way to it are taken apart, so the
//! rest may hold what JavaScript reads and `serde_json::Value` does not: half an emoji, `1e999` or any depth of nesting.

use std::borrow::Cow;
use std::ops::Range;
use std::ptr;
use std::rc::Rc;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use regex::{Captures, Regex};
use serde::Serialize;
use serde_json::ser::PrettyFormatter;
use serde_json::{Serializer, Value, json};

use super::json_members::{Member, is_container, members, span};

const BYTE_ORDER_MARK: char = '\u{feff}';
const UTF16_MARK: [u8; 2] = [0xff, 0xfe];
/// A `Value` takes many times the room of its text.
const LARGEST_VALUE: usize = 1 << 20;

#[derive(Clone, Default, PartialEq)]
pub(super) struct JsonText {
    bytes: Rc<Vec<u8>>,
    was_utf16: bool,
    allows_comments: bool,
    /// Kept, since finding these takes a pass over the whole text.
    top: Vec<Member>,
}

impl JsonText {
    /// A blank text counts as an empty object.
    pub(super) fn parse(bytes: Rc<Vec<u8>>, allows_comments: bool) -> Result<Self> {
        let was_utf16 = bytes.starts_with(&UTF16_MARK);
        let units = || bytes.as_chunks().0.iter().map(|&unit| u16::from_le_bytes(unit)).collect::<Vec<_>>();
        let bytes = if was_utf16 { Rc::new(String::from_utf16(&units())?.into_bytes()) } else { bytes };
        Self::new(bytes, was_utf16, allows_comments)
    }

    fn new(bytes: Rc<Vec<u8>>, was_utf16: bool, allows_comments: bool) -> Result<Self> {
        let mut parsed = Self { bytes, was_utf16, allows_comments, top: Vec::new() };
        let text = parsed.readable();
        ensure!(root(&text).is_empty() || root(&text).starts_with('{'), "it does not begin with a brace");
        parsed.top = members(&text, text.trim_start_matches(BYTE_ORDER_MARK))?;
        Ok(parsed)
    }

    pub(super) fn to_bytes(&self) -> Rc<Vec<u8>> {
        let utf16 = || self.readable().encode_utf16().flat_map(u16::to_le_bytes).collect();
        if self.was_utf16 { Rc::new(utf16()) } else { Rc::clone(&self.bytes) }
    }

    /// The bytes, with a question mark for each that is not UTF-8 and spaces for comments, so that positions hold in both.
    fn readable(&self) -> Cow<'_, str> {
        let mended = |chunk: std::str::Utf8Chunk<'_>| chunk.valid().to_owned() + &"?".repeat(chunk.invalid().len());
        let text =
            str::from_utf8(&self.bytes).map_or_else(|_| self.bytes.utf8_chunks().map(mended).collect(), Cow::Borrowed);
        if self.allows_comments { without_comments(&text).into() } else { text }
    }

    /// The part at `pointer`, as it is spelled.
    pub(super) fn get(&self, pointer: &str) -> Result<Option<&[u8]>> {
        let text = self.readable();
        Ok(self.find(&text, pointer)?.map(|part| &self.bytes[span(&text, part)]))
    }

    /// Whether there is nothing at `pointer`, or `null`, `{}` or `[]`.
    pub(super) fn is_vacant(&self, pointer: &str) -> Result<bool> {
        Ok(self.find(&self.readable(), pointer)?.is_none_or(is_vacant))
    }

    /// The part at `pointer`, or null. What lies over `depth` levels down in it, or fits no `Value`, stays raw text.
    pub(super) fn view(&self, pointer: &str, depth: usize) -> Result<Value> {
        let text = self.readable();
        let Some(part) = self.find(&text, pointer)? else { return Ok(Value::Null) };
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
        if self.find(&text, pointer)?.is_some() {
            let ending = if text.is_empty() { layout.line_break } else { "" };
            return self.respell(pointer, (layout.spell(&value, depth)? + ending).as_bytes());
        }
        let (above, name) = pointer.rsplit_once('/').unwrap_or_default();
        let is_element = name == "-";
        let Some(parent) = self.find(&text, above)?.filter(|parent| !is_vacant(parent)) else {
            return self.set(above, if is_element { json!([value]) } else { json!({ name: value }) });
        };
        if !parent.starts_with(if is_element { '[' } else { '{' }) {
            bail!("`{}` does not have the shape that it should", above[1..].replace('/', "."));
        }
        let key = if is_element { String::new() } else { format!("{}: ", json!(name)) };
        let addition = format!(",{}{key}{}", layout.lead(depth), layout.spell(&value, depth)?);
        let end = span(&text, parent[..parent.len() - 1].trim_ascii_end()).end;
        self.splice(end..end, addition.as_bytes())
    }

    /// Gives the part at `pointer` the spelling that `get` gave.
    pub(super) fn respell(&mut self, pointer: &str, spelling: &[u8]) -> Result<()> {
        let text = self.readable();
        let old = self.find(&text, pointer)?.with_context(|| format!("there is no `{pointer}`"))?;
        self.splice(span(&text, old), spelling)
    }

    /// Takes out a member with its comma. For the last one, that undoes `set` to the byte.
    pub(super) fn remove(&mut self, pointer: &str) -> Result<()> {
        let text = self.readable();
        let (above, name) = pointer.rsplit_once('/').unwrap_or_default();
        let Some(parent) = self.find(&text, above)? else { return Ok(()) };
        let members = self.members_of(&text, parent)?;
        let gone = match members.iter().rposition(|member| member.name == name) {
            None => return Ok(()),
            Some(0) if members.len() == 1 => span(&text, &parent[1..parent.len() - 1]),
            Some(0) => members[0].start..members[1].start,
            Some(index) => members[index - 1].value.end..members[index].value.end,
        };
        self.splice(gone, b"")
    }

    /// Fails rather than leave a text that does not parse.
    fn splice(&mut self, old: Range<usize>, new: &[u8]) -> Result<()> {
        *self = Self::new(
            Rc::new([&self.bytes[..old.start], new, &self.bytes[old.end..]].concat()),
            self.was_utf16,
            self.allows_comments,
        )?;
        Ok(())
    }

    /// Of two members with one name the last counts, as in JavaScript.
    fn find<'a>(&self, text: &'a str, pointer: &str) -> Result<Option<&'a str>> {
        let mut part = root(text);
        for name in pointer.split('/').skip(1) {
            match self.members_of(text, part)?.iter().rfind(|member| member.name == name) {
                Some(member) => part = &text[member.value.clone()],
                None => return Ok(None),
            }
        }
        Ok(Some(part))
    }

    fn members_of(&self, text: &str, part: &str) -> Result<Cow<'_, [Member]>> {
        Ok(if ptr::eq(part, root(text)) { Cow::Borrowed(&self.top) } else { members(text, part)?.into() })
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
            line_break: if text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r')) {
                "\r\n"
            } else {
                "\n"
            },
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

fn without_comments(text: &str) -> String {
    static STRING_OR_COMMENT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?s)"(?:[^"\\]|\\.)*"|//[^\r\n]*|/\*.*?\*/"#).expect("the pattern is valid"));
    let blanked =
        |found: &Captures<'_>| if found[0].starts_with('"') { found[0].to_owned() } else { " ".repeat(found[0].len()) };
    STRING_OR_COMMENT.replace_all(text, blanked).into_owned()
}

fn root(text: &str) -> &str {
    text.trim_start_matches(BYTE_ORDER_MARK).trim_ascii()
}

fn is_vacant(part: &str) -> bool {
    ["", "null"].contains(&part) || is_container(part) && part[1..].trim_ascii_start().len() == 1
}

fn view(part: &str, depth: usize) -> Result<Value> {
    if depth == 0 || !is_container(part) {
        let plain = (!is_container(part)).then(|| serde_json::from_str(part).ok()).flatten();
        return Ok(plain.unwrap_or_else(|| part.into()));
    }
    let inner = members(part, part)?.into_iter().map(|member| Ok((member.name, view(&part[member.value], depth - 1)?)));
    if part.starts_with('{') { inner.collect() } else { inner.map(|member: Result<_>| Ok(member?.1)).collect() }
}
