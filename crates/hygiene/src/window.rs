//! What fills the context now.
//!
//! A log gives each turn's total, and we can only estimate the pieces. So each turn's growth is shared out among the
//! pieces that came before it, and the items always add up to the logged total.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use transcript::{Address, Event};
use ts_rs::TS;

use crate::Category;

/// Tokenizers differ, but text that would need more than this times its estimate does not explain the growth.
const MAX_STRETCH: u64 = 2;
/// No agent's own prompt and tools are larger; the rest of such a first turn is history that the log lacks.
pub const LARGEST_STARTUP: u64 = 80_000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    pub category: Category,
    /// For a tool's result, the tool.
    pub tool: String,
    /// Empty for something that has no name, or for many small things together.
    pub label: String,
    pub tokens: u64,
    /// For a result, that of its call.
    pub turn: u32,
    pub address: Address,
    pub(crate) handle: u64,
}

impl Item {
    pub(crate) fn new(category: Category, label: String, tokens: u64, event: &Event<'_>) -> Self {
        let &Event { address, handle, .. } = event;
        Self { category, tool: String::new(), label, tokens, turn: address.turn, address, handle }
    }

    fn unnamed(category: Category, tokens: u64, turn: u32) -> Self {
        Self {
            category,
            tool: String::new(),
            label: String::new(),
            tokens,
            turn,
            address: Address::of_turn(turn),
            handle: 0,
        }
    }

    /// The label without the tool's name.
    pub(crate) fn subject(&self) -> &str {
        self.label.strip_prefix(&self.tool).map(str::trim).filter(|rest| !rest.is_empty()).unwrap_or(&self.label)
    }

    fn is_preamble(&self) -> bool {
        self.category == Category::Startup || self.category == Category::Instructions && self.turn == 0
    }
}

/// An item as it is shown.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct LargeItem {
    pub category: Category,
    pub label: String,
    pub tokens: u64,
    pub turn: u32,
    pub address: Address,
}

impl From<&Item> for LargeItem {
    fn from(&Item { category, ref label, tokens, turn, address, .. }: &Item) -> Self {
        Self { category, label: label.clone(), tokens, turn, address }
    }
}

/// How a turn's context follows from the one before.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Transition {
    #[default]
    Continued,
    Rewound,
    Compacted {
        keeps_recent: bool,
    },
}

/// A turn as it begins.
#[derive(Clone, Copy)]
pub(crate) struct TurnStart {
    pub(crate) number: u32,
    pub(crate) tokens: u64,
    pub(crate) transition: Transition,
    pub(crate) follows_prompt: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Window {
    /// Oldest first.
    items: Vec<Item>,
    /// How many items keep their name. Smaller ones are merged by category and tool.
    detail: usize,
}

impl Window {
    pub(crate) fn new(detail: usize) -> Self {
        Self { items: Vec::new(), detail }
    }

    pub fn tokens(&self) -> u64 {
        total(&self.items)
    }

    /// The items added up by category and tool, largest first.
    pub fn groups(&self) -> Vec<Item> {
        let mut groups = Vec::new();
        for item in &self.items {
            merge(&mut groups, item);
        }
        groups.sort_by_key(|group| Reverse(group.tokens));
        groups
    }

    /// The items that have a name, largest first.
    pub fn largest(&self) -> Vec<&Item> {
        let mut named: Vec<&Item> = self.items.iter().filter(|item| !item.label.is_empty()).collect();
        named.sort_by_key(|item| Reverse(item.tokens));
        named
    }

    pub(crate) fn replace(&mut self, target: u64, tokens: u64) {
        shrink_replaced(&mut self.items, target, tokens);
    }

    /// Brings the window to the size that was logged for `turn`. `pieces` are what the log shows since the last one.
    pub(crate) fn advance(&mut self, turn: TurnStart, pieces: Vec<Item>) {
        self.drop_what_left(turn, &pieces);
        self.shrink_to(turn.tokens);
        self.grow_to(turn, pieces);
        self.items.retain(|item| item.tokens > 0);
        bound(&mut self.items, self.detail);
    }

    /// Makes room for `pieces`, where there is a known reason for old items to have gone.
    fn drop_what_left(&mut self, turn: TurnStart, pieces: &[Item]) {
        let room_for_old = turn.tokens.saturating_sub(total(pieces));
        match turn.transition {
            Transition::Compacted { keeps_recent } => {
                let is_renewed = |old: &Item| !old.label.is_empty() && pieces.iter().any(|new| new.label == old.label);
                self.items.retain(|item| if item.is_preamble() { !is_renewed(item) } else { keeps_recent });
                // A new brief takes the place of the last.
                self.items.retain(|item| item.category != Category::Brief || !is_renewed(item));
                self.shed_oldest(room_for_old, |item| !item.is_preamble());
            }
            Transition::Rewound => self.shed_newest(room_for_old, |item| !item.is_preamble()),
            // Many models are not sent their earlier thinking once the user has spoken.
            Transition::Continued if turn.follows_prompt => {
                self.shed_oldest(room_for_old, |item| item.category == Category::Thinking);
            }
            Transition::Continued => {}
        }
    }

    /// A fall that nothing explains is taken first from what is least likely to be there still.
    fn shrink_to(&mut self, tokens: u64) {
        self.shed_oldest(tokens, |item| matches!(item.category, Category::Thinking | Category::Unattributed));
        self.shed_oldest(tokens, |item| !item.is_preamble());
        self.shed_oldest(tokens, |_| true);
    }

    /// Shares the growth out: to `pieces`, then to the agent's own start-up, and the rest to no known source.
    fn grow_to(&mut self, turn: TurnStart, mut pieces: Vec<Item>) {
        let growth = turn.tokens - self.tokens();
        let is_first = turn.number == 1;
        // The first turn also holds the start-up, so its size says nothing about the estimates.
        let stretch = if is_first { 1 } else { MAX_STRETCH };
        let explained = growth.min(total(&pieces) * stretch);
        scale(&mut pieces, explained);

        let has_history =
            turn.transition != Transition::Continued || pieces.iter().any(|piece| piece.category == Category::Summary);
        let startup = if is_first && !has_history { (growth - explained).min(LARGEST_STARTUP) } else { 0 };
        self.items.push(Item::unnamed(Category::Startup, startup, 0));
        self.items.append(&mut pieces);
        self.items.push(Item::unnamed(Category::Unattributed, growth - explained - startup, turn.number));
    }

    /// Takes tokens from the oldest items that `may_go`, until the window holds at most `target`.
    fn shed_oldest(&mut self, target: u64, may_go: impl Fn(&Item) -> bool) {
        let excess = self.tokens().saturating_sub(target);
        take(excess, self.items.iter_mut().filter(|item| may_go(item)));
    }

    fn shed_newest(&mut self, target: u64, may_go: impl Fn(&Item) -> bool) {
        let excess = self.tokens().saturating_sub(target);
        take(excess, self.items.iter_mut().rev().filter(|item| may_go(item)));
    }
}

/// Takes `tokens` from `items`, emptying one before it goes on to the next.
fn take<'a>(mut tokens: u64, mut items: impl Iterator<Item = &'a mut Item>) {
    while tokens > 0
        && let Some(item) = items.next()
    {
        let taken = item.tokens.min(tokens);
        item.tokens -= taken;
        tokens -= taken;
    }
}

pub(crate) fn total(items: &[Item]) -> u64 {
    items.iter().map(|item| item.tokens).sum()
}

/// Leaves the items of `handle` with at most `tokens` between them.
pub(crate) fn shrink_replaced(items: &mut [Item], handle: u64, mut tokens: u64) {
    for item in items.iter_mut().filter(|item| item.handle == handle && handle != 0) {
        item.tokens = item.tokens.min(tokens);
        tokens -= item.tokens;
    }
}

/// Scales `items` in proportion, so that they add up to exactly `target`.
fn scale(items: &mut [Item], target: u64) {
    let (whole, mut passed, mut given) = (u128::from(total(items).max(1)), 0, 0);
    for item in items {
        passed += u128::from(item.tokens);
        let due = (passed * u128::from(target) / whole) as u64;
        item.tokens = due - given;
        given = due;
    }
}

fn merge(groups: &mut Vec<Item>, item: &Item) {
    const MAX_TOOLS: usize = 40;
    let is_crowded = groups.len() >= MAX_TOOLS && !item.tool.is_empty();
    let is_known = || groups.iter().any(|group| group.tool == item.tool);
    let tool = if is_crowded && !is_known() { "other" } else { &item.tool };
    match groups.iter_mut().find(|group| group.category == item.category && group.tool == tool) {
        Some(group) => group.tokens += item.tokens,
        None => groups.push(Item { tool: tool.to_owned(), ..Item::unnamed(item.category, item.tokens, item.turn) }),
    }
}

/// Once there are many more than `keep` items, merges all but the `keep` largest.
pub(crate) fn bound(items: &mut Vec<Item>, keep: usize) {
    if items.len() <= 2 * keep + 48 {
        return;
    }
    let mut sizes: Vec<u64> = items.iter().map(|item| item.tokens).collect();
    let smallest_kept = *sizes.select_nth_unstable_by_key(keep, |&size| Reverse(size)).1;
    let mut merged = Vec::new();
    for item in items.extract_if(.., |item| item.tokens <= smallest_kept || item.label.is_empty()) {
        merge(&mut merged, &item);
    }
    items.splice(..0, merged);
}
