//! The `[carry]` table.

use serde::Deserialize;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CarrySettings {
    pub enabled: bool,
}

impl Default for CarrySettings {
    fn default() -> Self {
        Self { enabled: true }
    }
}

impl CarrySettings {
    /// What a broken config says of it. A mistake elsewhere changes nothing; one in this table turns carrying off.
    pub(crate) fn salvage(text: Option<&str>) -> Self {
        #[derive(Deserialize)]
        struct OwnLines {
            carry: CarrySettings,
        }

        let off = Self { enabled: false };
        let Some(text) = text else { return off };
        let is_first =
            |line: &str| line.split(['#', '=']).next().is_some_and(|key| key.to_lowercase().contains("carry"));
        let mut lines = text.lines().map(str::trim).skip_while(|line| !is_first(line));
        let Some(first) = lines.next() else { return Self::default() };
        let own: Vec<_> = [first].into_iter().chain(lines.take_while(|line| !line.starts_with('['))).collect();
        let own = Some(own.join("\n")).filter(|own| crate::toml_fits_a_tree(own));
        own.and_then(|own| toml::from_str(&own).ok()).map_or(off, |lines: OwnLines| lines.carry)
    }
}
