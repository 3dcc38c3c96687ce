//! The `[nudge]` table, and what still holds of it in a broken config.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::quiet_hours::QuietHours;

/// Of a key's value in a broken config, where nothing may say that it has ended.
const LONGEST_VALUE: usize = 16 << 10;
/// Each is parsed several times.
const MAX_MENTIONS: usize = 4;
const MAX_ENDS_TRIED: usize = 32;
const MAX_STRAYS: usize = 256;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NudgeSettings {
    pub desktop: bool,
    /// Run by `sh`, with the nudge as JSON on its standard input.
    pub command: Option<String>,
    pub mute_projects: Vec<String>,
    pub quiet_hours: Option<QuietHours>,
    /// Leaves out every name, for screen sharing.
    pub minimal: bool,
    /// Whether the config is too broken to tell when the user wants silence. Then no nudge goes out.
    #[serde(skip)]
    pub is_silence_unknown: bool,
}

impl Default for NudgeSettings {
    fn default() -> Self {
        Self {
            desktop: true,
            command: None,
            mute_projects: Vec::new(),
            quiet_hours: None,
            minimal: false,
            is_silence_unknown: false,
        }
    }
}

impl NudgeSettings {
    /// What the `text` of a broken config says, key by key; `None` if the file cannot be read.
    ///
    /// What asks for silence is taken at its likeliest meaning, even if the mistake is in it.
    pub(crate) fn salvage(text: Option<&str>) -> Self {
        let Some(text) = text else { return Self { is_silence_unknown: true, ..Self::default() } };
        let lines: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with('#')).collect();
        let text = &lines.join("\n");
        let named = |name: &'static str| values(text, move |key| key == name);
        let is_hours = |key: &str| key.starts_with("quiet") && key.contains("hour");
        let spans = values(text, is_hours).filter(|value| !matches!(first_line(value), "\"\"" | "''" | "false"));
        let mut spans: Vec<_> = spans.map(|value| QuietHours::find_in(until_next_key(value))).collect();
        let mut projects: Vec<_> = values(text, |key| key.starts_with("mute")).flat_map(names_in).collect();
        for stray in stray_strings(&lines) {
            match QuietHours::find_in(stray) {
                Some(hours) => spans.push(Some(hours)),
                None if !projects.iter().any(|known| known == stray) => projects.push(stray.to_owned()),
                None => {}
            }
        }
        spans.dedup();
        let has_mute_table = lines.iter().filter_map(|line| table_name(line)).any(|name| name.contains("mute"));
        Self {
            desktop: named("desktop").find_map(parse).unwrap_or(true),
            command: named("command").find_map(parse),
            mute_projects: projects,
            quiet_hours: spans.first().copied().flatten(),
            minimal: named("minimal").any(|value| parse(value) != Some(false)),
            is_silence_unknown: has_mute_table || !matches!(spans[..], [] | [Some(_)]),
        }
    }

    /// These settings, with any silence that a `broken` config has added since.
    pub fn with_silence_of(mut self, broken: Self) -> Self {
        let added: Vec<_> =
            broken.mute_projects.into_iter().filter(|name| !self.mute_projects.contains(name)).collect();
        self.mute_projects.extend(added);
        self.quiet_hours = self.quiet_hours.or(broken.quiet_hours);
        self.minimal |= broken.minimal;
        self.is_silence_unknown &= broken.is_silence_unknown;
        self
    }
}

/// The text that follows each key that `is_wanted`, in any table, since the mistake may be in the table's name.
fn values(text: &str, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let assignments = text.split_inclusive(['=', ':', '\n']).filter_map(move |part| {
        start += part.len();
        let written = part.strip_suffix(['=', ':']).filter(|written| !written.contains('#'))?;
        let key = written.rsplit(['.', '{', ',', ']']).next()?.trim().trim_matches(['"', '\'']);
        is_wanted(&key.to_lowercase()).then(|| text[start..].trim_start())
    });
    assignments.take(MAX_MENTIONS).map(|rest| &rest[..rest.floor_char_boundary(LONGEST_VALUE)])
}

fn table_name(line: &str) -> Option<String> {
    let name = first_line(line).strip_prefix('[')?.strip_suffix(']')?;
    (!name.contains(['"', '\'', ','])).then(|| name.to_lowercase())
}

/// The strings in the nudges' table, but for the command. Whatever their key, they may be projects or hours.
fn stray_strings<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let (mut strings, mut is_inside) = (Vec::new(), false);
    for line in lines {
        if let Some(name) = table_name(line) {
            is_inside = name.contains("nudge");
        }
        let mut rest = if is_inside && !line.trim_start().starts_with("command") { first_line(line) } else { "" };
        while let Some(start) = rest.find(['"', '\''])
            && let Some((string, after)) = rest[start + 1..].split_once(&rest[start..=start])
            && strings.len() < MAX_STRAYS
        {
            let is_key = after.trim_start().starts_with('=');
            strings.extend(Some(string).filter(|string| !string.is_empty() && !is_key));
            rest = after;
        }
    }
    strings
}

/// The TOML value that `rest` begins with.
fn parse<T: DeserializeOwned>(rest: &str) -> Option<T> {
    let ends = rest.match_indices(['\n', ',', '}']).map(|(end, _)| end).take(MAX_ENDS_TRIED).chain([rest.len()]);
    let tries = ends.map(|end| format!("value = {}", &rest[..end])).filter(|text| crate::toml_fits_a_tree(text));
    let mut tables = tries.filter_map(|text| text.parse::<toml::Table>().ok());
    tables.next()?.remove("value")?.try_into().ok()
}

fn first_line(rest: &str) -> &str {
    rest.split(['\n', '#']).next().unwrap_or_default().trim()
}

/// The lines of a value that may lack its end.
fn until_next_key(rest: &str) -> &str {
    let is_next = |&(at, _): &(usize, &str)| {
        let line = first_line(&rest[at + 1..]);
        line.starts_with('[') || line.contains('=')
    };
    rest.match_indices('\n').find(is_next).map_or(rest, |(end, _)| &rest[..end])
}

/// The names in a list, whatever quotes, commas or brackets it lacks.
fn names_in(rest: &str) -> Vec<String> {
    parse(rest).unwrap_or_else(|| {
        let lines = until_next_key(rest).lines().map(first_line);
        let names = lines.flat_map(|line| line.split(['[', ']', ',', '"', '\'', '“', '”', '‘', '’'])).map(str::trim);
        names.filter(|name| !name.is_empty()).map(str::to_owned).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn salvage(text: &str) -> NudgeSettings {
        NudgeSettings::salvage(Some(text))
    }

    #[test]
    fn a_mistake_elsewhere_changes_nothing() {
        let table = "[nudge]\r\n# mute_projects = ['old']\ndesktop = false # too loud\ncommand = '''a, b\nc'''\n\
            mute_projects = [\n  \"it's\", # mine\n  '~/a,b',\n]\nquiet_hours = '22:00-07:30'\nminimal = false\n";
        let intended: NudgeSettings = toml::from_str(table.split_once('\n').unwrap().1).unwrap();
        for mistake in ["bogus = 1\n", "budget = [\n", "x = \"open\n", "```toml\n", "[nudge\n"] {
            assert_eq!(salvage(&format!("{mistake}{table}")), intended, "{mistake}");
            assert_eq!(salvage(&format!("{table}{mistake}")), intended, "{mistake}");
        }
    }

    #[test]
    fn a_mute_holds_through_a_mistake_in_it() {
        for written in [
            "mute_projects = 'my shop'",
            "mute_projects = [\"my shop\"\nminimal = true",
            "mute_projects = [\"my shop]\n[carry]",
            "mute_projects = [my shop] # later: blog",
            "mute_projects\u{a0}= [“my shop”]",
            "Mute-Project: ['my shop']",
            "nudge = { bogus = 1, mute_projects = ['my shop'] }",
            "[nudges]\n\"mute_projects\" = ['my shop']",
            "[nudge]\nmute_projects ['my shop']",
            "[nudge]\nprojects_muted = ['my shop']",
            "[nudge]\nmute_projects = [\n[\"my shop\"]]",
        ] {
            assert_eq!(salvage(written).mute_projects, ["my shop"], "{written}");
        }
    }

    #[test]
    fn quiet_hours_hold_through_a_mistake_in_them_or_else_all_day() {
        let night = QuietHours::try_from("22:00-07:30".to_owned()).ok();
        for written in ["22:00-07:30", "['22:00', '7:30']", "\"22:00 to 07:30\nbudget = 1", "“22:00—07:30”"] {
            assert_eq!(salvage(&format!("quiet_hours = {written}")).quiet_hours, night, "{written}");
        }
        let is_unknown = |written| salvage(&format!("nudge.quiet_hours = {written}")).is_silence_unknown;
        assert_eq!(["'night'", "22", "'10:00pm-7:30am'", "''"].map(is_unknown), [true, true, true, false]);
        assert_eq!(salvage("[nudge]\nquite_hours = '22:00-07:30'").quiet_hours, night);
        for unclear in
            ["quiet_hours = '22:00-07:30'\nquiet_hours = '12:00-13:00'", "[nudge.mute_projects]\nshop = true"]
        {
            assert!(salvage(unclear).is_silence_unknown, "{unclear}");
        }
    }
}
