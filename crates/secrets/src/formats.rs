//! The secrets that a provider's prefix, or their place in an address or a command, gives away.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::pattern::compile;
use crate::value::{MASK, Value, is_name, is_placeholder};

/// Those that hardly begin anything but a key.
const PREFIXES: &str = "sk- sk_ rk_live_ rk_test_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- gldt- glptt- \
    glsa_ glc_ xoxa- xoxb- xoxc- xoxe- xoxp- xoxr- xoxs- xapp- pypi- npm_ hf_ gsk_ xai- pplx- r8_ tvly- nvapi- AIza ya29. \
    GOCSPX- eyJ shpat_ shpca_ shppa_ shpss_ dop_v1_ doo_v1_ dckr_pat_ lin_api_ ntn_ sbp_ sb_secret_ sntrys_ sntryu_ \
    hvs. dp.pt. dp.st. PMAK- ATATT sq0atp- sq0csp- tskey- figd_ pscale_ lsv2_ xkeysib- SG. AGE-SECRET-KEY-";
/// Those that also begin other words, so that only this many letters and digits in a row make a key.
const SHORT_PREFIXES: [(&str, usize); 6] =
    [("AKIA", 16), ("ASIA", 16), ("key-", 32), ("dapi", 32), ("secret_", 40), ("pul-", 40)];
const MIN_BODY_BYTES: usize = 16;

/// The first group is the secret. Each is compiled only for a text that has one of its words.
static PLACES: [(&[&str], LazyLock<Regex>); 4] = [
    (
        &["://"],
        LazyLock::new(|| compile(r#"://(?:[^\s/:@"']*:(\d+|\d*[^\s/"'?\d][^\s/"']*|[^\s"'@\d][^\s"'@]*)|(\w{20,}))@"#)),
    ),
    (
        &["hooks.slack.com/", "/api/webhooks/", "telegram.org/bot"],
        LazyLock::new(|| compile(r"(?:hooks\.slack\.com/\w+/|/api/webhooks/\d+/|telegram\.org/bot\d+:)([\w/-]{8,})")),
    ),
    (
        &["curl ", "--user "],
        LazyLock::new(|| {
            compile(r#"(?:curl (?:[^\n]|\\\n)*?-u *|--user +)["']?[\w.@$-]+:([^\s"'`]*[a-zA-Z][^\s"'`]*)"#)
        }),
    ),
    (
        &["sshpass ", " login ", "mysql", "mongo", "redis-cli "],
        LazyLock::new(|| {
            compile(concat!(
                r"(?:sshpass +-p *|mysql\w*(?: [^\n|;&\[]*?)?? -p|redis-cli(?: [^\n|;&\[]*?)?? -a +",
                r"|(?:(?:docker|podman|registry|az|oc) login|mongo(?:sh|dump|restore))(?: [^\n|;&\[]*?)?? -p[ =]*)",
                r#"("[^"\n]*"|'[^'\n]*'|[^\s`-][^\s`]*)"#
            ))
        }),
    ),
];

pub(crate) fn find(text: &str) -> impl Iterator<Item = Range<usize>> {
    prefixed(text).chain(placed(text))
}

fn prefixed(text: &str) -> impl Iterator<Item = Range<usize>> {
    static PREFIX: LazyLock<Regex> = LazyLock::new(|| {
        let all = PREFIXES.split(' ').chain(SHORT_PREFIXES.map(|(prefix, _)| prefix));
        compile(&all.map(regex::escape).collect::<Vec<_>>().join("|"))
    });
    let mut searched = 0;
    PREFIX.find_iter(text.as_bytes()).filter_map(move |prefix| {
        let (before, rest) = (&text[..prefix.start()], &text[prefix.end()..]);
        let is_inside_word =
            before.ends_with(|letter: char| letter.is_ascii_alphanumeric()) && !before.ends_with("\\n");
        if is_inside_word || prefix.start() < searched {
            return None;
        }
        let short = SHORT_PREFIXES.iter().find(|(short, _)| short.as_bytes() == prefix.as_bytes());
        let is_inside = |letter: char| letter.is_ascii_alphanumeric() || short.is_none() && "_.-".contains(letter);
        let body = rest[..rest.find(|letter| !is_inside(letter)).unwrap_or(rest.len())].trim_end_matches('.');
        searched = prefix.end() + body.len();
        let is_key = body.len() >= short.map_or(MIN_BODY_BYTES, |(_, bytes)| *bytes) && !is_name(body);
        is_key.then_some(prefix.start()..searched)
    })
}

fn placed(text: &str) -> impl Iterator<Item = Range<usize>> {
    let has = |word: &&str| memchr::memmem::find(text.as_bytes(), word.as_bytes()).is_some();
    let patterns = PLACES.iter().filter(move |(words, _)| words.iter().any(has));
    patterns.flat_map(|(_, pattern)| pattern.captures_iter(text.as_bytes())).filter_map(|found| {
        let group = found.iter().skip(1).flatten().next()?.range();
        let value = Value::read(&text[group.clone()])?;
        let range = if value.is_quoted { value.range_in(&text[..group.end]) } else { group };
        (!is_placeholder(value.text) && !text[range.clone()].contains(MASK)).then_some(range)
    })
}
