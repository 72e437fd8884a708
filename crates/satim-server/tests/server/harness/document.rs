//! What the manual says of the API.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use serde_json::Value;

/// The manual's copy of the OpenAPI document. A test holds it to what is served.
pub(crate) fn openapi() -> &'static Value {
    static DOCUMENT: LazyLock<Value> = LazyLock::new(|| {
        serde_json::from_str(&testkit::read_file("docs/openapi.json")).expect("JSON")
    });
    &DOCUMENT
}

pub(crate) fn listed_codes(document: &Value) -> BTreeSet<&str> {
    let code = &document["components"]["schemas"]["Problem"]["properties"]["code"];
    let codes = code["x-extensible-enum"].as_array().into_iter().flatten();
    codes.filter_map(Value::as_str).collect()
}

/// The codes in the "Errors" section of the API's page: those that stand beside a status of 400 or more.
pub(crate) fn codes_in_manual(page: &str) -> BTreeSet<&str> {
    let section = page
        .split("\n## ")
        .find(|it| it.starts_with("Errors"))
        .expect("the section");
    let rows = section
        .lines()
        .filter(|line| ["| 4", "| 5", " 400:"].iter().any(|it| line.contains(it)));
    let quoted = rows.flat_map(|row| row.split('`').skip(1).step_by(2));
    quoted.filter(|word| !word.starts_with('/')).collect()
}
