//! What a search asks for, and where that stands in a text.

use std::ops::Range;

use store::index::Phrase;

const MAX_PHRASES: usize = 32;

/// Words in double quotes stay together. A piece with no letter or digit cannot be searched for.
pub(crate) fn phrases(query: &str) -> Vec<Phrase> {
    let pieces = query.split('"').zip([false, true].into_iter().cycle());
    let pieces =
        pieces.flat_map(|(piece, is_quoted)| if is_quoted { vec![piece] } else { piece.split_whitespace().collect() });
    let phrase = |piece: &str| {
        let is_prefix = piece.strip_suffix('*').is_some_and(|stem| stem.ends_with(char::is_alphanumeric));
        Phrase { text: piece.to_owned(), is_prefix }
    };
    pieces.filter(|piece| piece.chars().any(char::is_alphanumeric)).take(MAX_PHRASES).map(phrase).collect()
}

/// The runs of letters and digits in `text`, which are what the index takes for words.
fn words(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> + Clone {
    let words = text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(move |word| {
        let start = word.as_ptr() as usize - text.as_ptr() as usize;
        (start..start + word.len(), word)
    })
}

struct Term {
    lowercase: String,
    is_prefix: bool,
}

impl Term {
    fn matches(&self, word: &str) -> bool {
        let mut letters = word.chars().flat_map(char::to_lowercase);
        self.lowercase.chars().all(|letter| letters.next() == Some(letter))
            && (self.is_prefix || letters.next().is_none())
    }
}

/// The single words of a search, in order.
pub struct Terms(Vec<Term>);

impl Terms {
    pub fn parse(query: &str) -> Self {
        Self::of(&phrases(query))
    }

    pub(crate) fn of(phrases: &[Phrase]) -> Self {
        let mut terms = Vec::new();
        for Phrase { text, is_prefix } in phrases {
            let lowercase = |word: &str| word.chars().flat_map(char::to_lowercase).collect();
            terms.extend(words(text).map(|(_, word)| Term { lowercase: lowercase(word), is_prefix: false }));
            terms.last_mut().into_iter().for_each(|last| last.is_prefix = *is_prefix);
        }
        Self(terms)
    }

    pub(crate) fn are_all_in(&self, text: &str) -> bool {
        self.0.iter().all(|term| words(text).any(|(_, word)| term.matches(word)))
    }

    /// Each place where a term stands in `text`, with the term's index.
    pub fn places(&self, text: &str) -> impl Iterator<Item = (Range<usize>, usize)> {
        words(text).filter_map(|(place, word)| Some((place, self.0.iter().position(|term| term.matches(word))?)))
    }

    /// Where all of them first stand in a row.
    pub(crate) fn start_of_row(&self, text: &str) -> Option<usize> {
        let mut rest = words(text);
        loop {
            let mut ahead = rest.clone();
            let (place, _) = rest.next()?;
            if self.0.iter().all(|term| ahead.next().is_some_and(|(_, word)| term.matches(word))) {
                return Some(place.start);
            }
        }
    }
}
