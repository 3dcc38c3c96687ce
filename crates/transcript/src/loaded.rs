//! What an agent loads into a context unasked, by the names under which a user can shorten it or turn it off.

#[derive(Clone, Debug)]
pub struct Loaded {
    pub kind: LoadedKind,
    pub name: String,
    pub bytes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoadedKind {
    InstructionFile,
    /// Its line in a listing, not the skill itself.
    Skill,
    /// Named as in its tools' names.
    McpServer,
}

impl Loaded {
    /// From a listing with a line `- name: description` for each.
    pub(crate) fn skills(listing: &str) -> Vec<Self> {
        let skill = |line: &str| {
            let name = line.strip_prefix("- ")?.split_once(": ").map(|(name, _)| name)?;
            let is_name = !name.contains(char::is_whitespace);
            is_name.then(|| Self { kind: LoadedKind::Skill, name: name.to_owned(), bytes: line.len() })
        };
        listing.lines().filter_map(skill).collect()
    }
}
