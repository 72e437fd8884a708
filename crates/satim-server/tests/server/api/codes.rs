//! The error codes that the OpenAPI document lists are the manual's, and the source can give each.

use std::collections::BTreeSet;

use testkit::{files_under, read_file};

use crate::harness::{codes_in_manual, listed_codes, openapi};

const ONLY_MENTION_CODES: [&str; 6] = [
    "/codes.rs",
    "/metrics.rs",
    "/cli/",
    "/console/",
    "/checkout/",
    "/tests/",
];

#[test]
fn the_manual_and_the_document_list_the_same_codes() {
    let manual = read_file("docs/reference/api.md");
    assert_eq!(codes_in_manual(&manual), listed_codes(openapi()));
}

#[test]
fn every_listed_code_is_in_the_source_outside_its_list() {
    let files = ["server", "billing", "payments", "inbox"]
        .map(|it| files_under(&format!("crates/satim-{it}/src")));
    let files = files
        .iter()
        .flatten()
        .filter(|file| !ONLY_MENTION_CODES.iter().any(|it| file.contains(it)));
    let source: String = files.map(|file| read_file(file)).collect();
    let mut unused: BTreeSet<_> = listed_codes(openapi());
    unused.retain(|code| !source.contains(&format!("\"{code}\"")));
    assert!(unused.is_empty(), "{unused:?}");
}
