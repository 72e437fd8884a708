//! Every route, tried with another merchant's ids, without each scope, and with each lower role (M2).
//!
//! [`table`] has one row for each route, and the test here holds it to the routers' sources. The
//! other files each walk the rows of one kind of caller.

mod api;
mod console;
mod scene;
mod table;
mod without_login;

use std::collections::BTreeSet;

use reqwest::Method;
use testkit::{files_under, read_file};

use self::table::{ROWS, Row};
use crate::harness::openapi;

const METHODS: [&str; 6] = ["get", "post", "put", "patch", "delete", "any"];
/// The routes whose path, or whose method, is not written out where they are added.
const SPELLED_OUT: [(&str, &str); 3] = [
    ("CALLBACK_PATH", r#""/callbacks/satim""#),
    (r#"&format!("{CALLBACK_PATH}"#, r#""/callbacks/satim"#),
    (
        r#""/openapi.json", openapi::route("#,
        r#""/openapi.json", get("#,
    ),
];

impl Row {
    fn method(&self) -> Method {
        let (method, _) = self.0.split_once(' ').unwrap();
        method.replace("ANY", "GET").parse().unwrap()
    }

    fn path(&self) -> &str {
        self.0.split_once(' ').unwrap().1
    }
}

/// `GET /a/{}`, whatever the parameter is called.
fn shape(route: &str) -> String {
    let parts = route.split('/');
    Vec::from_iter(parts.map(|part| if part.starts_with('{') { "{}" } else { part })).join("/")
}

/// The routes that this source adds. It panics on one that it cannot read.
fn routes_in(source: &str) -> Vec<String> {
    let source = source.split("#[cfg(test)]").next().unwrap();
    for unread in [".nest(", ".nest_service(", ".route_service("] {
        assert!(!source.contains(unread), "teach this test to read {unread}");
    }
    let mut routes = Vec::new();
    for call in source.split(".route(").skip(1) {
        let mut depth = 1;
        let end = call.find(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth == 0
        });
        let mut call = call[..end.unwrap()].trim().to_owned();
        for (written, meant) in SPELLED_OUT {
            if let Some(rest) = call.strip_prefix(written) {
                call = format!("{meant}{rest}");
            }
        }
        let ["", path, handlers] = call.splitn(3, '"').collect::<Vec<_>>()[..] else {
            panic!("teach this test to read the path of {call}")
        };
        let methods = METHODS
            .iter()
            .filter(|it| handlers.contains(&format!("{it}(")));
        let before = routes.len();
        routes.extend(methods.map(|it| shape(&format!("{} {path}", it.to_uppercase()))));
        assert!(
            routes.len() > before,
            "teach this test to read the method of {call}"
        );
    }
    routes
}

#[test]
fn m2_every_route_has_a_row_and_every_row_has_a_route() {
    let files = [
        "crates/satim-server/src/web",
        "crates/satim-inbox/src/intake",
    ]
    .map(files_under);
    let sources = files.iter().flatten().map(|file| read_file(file));
    let mut routes = BTreeSet::from_iter(sources.flat_map(|source| routes_in(&source)));
    for (path, methods) in openapi()["paths"].as_object().unwrap() {
        let methods = methods.as_object().unwrap().keys();
        routes.extend(methods.map(|it| shape(&format!("{} {path}", it.to_uppercase()))));
    }
    let rows = BTreeSet::from_iter(ROWS.iter().map(|row| shape(row.0)));
    let (unlisted, gone) = (&routes - &rows, &rows - &routes);
    assert!(
        unlisted.is_empty(),
        "add a row to walk/table.rs for {unlisted:#?}"
    );
    assert!(gone.is_empty(), "these rows have no route: {gone:#?}");
}

#[test]
fn a_route_is_seen_however_it_is_laid_out() {
    let source = ".route(\n \"/a/{*b}\",\n get(c::show).post(async || d(1)),\n).route(\"/e\", delete(f)); g.put(h)";
    assert_eq!(routes_in(source), ["GET /a/{}", "POST /a/{}", "DELETE /e"]);
}
