//! The console's page is type-checked against declarations that are generated from the answers.

use std::collections::BTreeMap;
use std::{env, fs};

use query::{
    Choices, Contents, Handoff, Hits, Insights, Report, Saved, Scorecard, SessionMap, Sessions, Transcript, Usage,
};
use ts_rs::{Config, TS, TypeVisitor};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../console/web/answers.d.ts");
const HEADING: &str = "// Generated from the Rust types by `UPDATE_PAGE_TYPES=1 cargo test -p query`.";

/// The answers that the page reads. What they hold comes along.
fn add_answers(types: &mut Declarations) {
    types.visit::<Choices>();
    types.visit::<Contents>();
    types.visit::<Handoff>();
    types.visit::<Hits>();
    types.visit::<Insights>();
    types.visit::<Report>();
    types.visit::<Saved>();
    types.visit::<Scorecard>();
    types.visit::<SessionMap>();
    types.visit::<Sessions>();
    types.visit::<Transcript>();
    types.visit::<Usage>();
}

struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Numbers, lists and the like have no declaration of their own.
        if T::output_path().is_none() {
            return;
        }
        let (name, declaration) = (T::ident(&self.config), T::decl(&self.config));
        match self.by_name.insert(name.clone(), declaration.clone()) {
            Some(earlier) => assert_eq!(earlier, declaration, "two types are named {name}"),
            None => T::visit_dependencies(self),
        }
    }
}

#[test]
fn the_pages_types_are_those_of_the_answers() {
    let mut types = Declarations { config: Config::new().with_large_int("number"), by_name: BTreeMap::new() };
    add_answers(&mut types);
    let declarations: Vec<String> = types.by_name.into_values().collect();
    let expected =
        format!("{HEADING}\n\ndeclare namespace Answers {{\n{}\n}}\n", declarations.join("\n\n")).replace(" \n", "\n");

    if env::var_os("UPDATE_PAGE_TYPES").is_some() {
        fs::write(FILE, &expected).unwrap();
    }
    assert!(
        fs::read_to_string(FILE).unwrap() == expected,
        "an answer has changed; run `UPDATE_PAGE_TYPES=1 cargo test -p query`"
    );
}
