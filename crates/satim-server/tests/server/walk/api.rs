//! The rows that need an API key.

use std::collections::{BTreeMap, BTreeSet};

use reqwest::RequestBuilder;
use serde_json::json;
use testkit::{TestDatabase, eventually, on_both_engines};

use super::scene::{Ids, Scene};
use super::shape;
use super::table::{ROWS, Row, Who};
use crate::harness::{Api, Reply, SCOPES, openapi};

fn rows() -> impl Iterator<Item = (&'static Row, &'static [&'static str])> {
    ROWS.iter().filter_map(|row| match row.1 {
        Who::Key(scopes) => Some((row, scopes)),
        _ => None,
    })
}

fn request(api: &Api, row: &Row, ids: &Ids) -> RequestBuilder {
    let [path, body] = ids.fill(row);
    let request = api.request(row.method(), &path);
    request.header("idempotency-key", "walk").body(body)
}

#[test]
fn the_openapi_document_names_the_scopes_of_the_table() {
    let mut in_table = BTreeMap::<_, BTreeSet<&str>>::new();
    for (row, scopes) in rows().filter(|(row, _)| row.path().starts_with("/v1/")) {
        let named = scopes.iter().filter(|_| scopes != SCOPES);
        in_table.entry(shape(row.0)).or_default().extend(named);
    }
    let mut in_document = BTreeMap::new();
    for (path, methods) in openapi()["paths"].as_object().unwrap() {
        for (method, operation) in methods.as_object().unwrap() {
            let choices = operation["security"].as_array().unwrap().iter();
            let scopes = choices.flat_map(|it| it["api_key"].as_array().unwrap());
            let route = shape(&format!("{} {path}", method.to_uppercase()));
            in_document.insert(route, scopes.map(|it| it.as_str().unwrap()).collect());
        }
    }
    assert_eq!(in_table, in_document);
}

on_both_engines!(
    async fn m2_a_key_reaches_only_its_own_merchant_and_only_within_its_scopes(
        database: &TestDatabase,
    ) {
        let scene = Scene::prepare(database).await;
        let (
            Scene {
                shop,
                ours,
                home,
                theirs,
                ..
            },
            mut keys,
        ) = (&scene, BTreeMap::new());
        for scope in SCOPES {
            let the_rest = Vec::from_iter(SCOPES.into_iter().filter(|it| *it != scope));
            let (_, only) = shop.folder.new_key(ours.name, &[scope]).await;
            let (_, all_but) = shop.folder.new_key(ours.name, &the_rest).await;
            keys.insert(scope, [only, all_but].map(|key| shop.server.with_key(&key)));
        }
        let before = scene.state().await;

        for (row, scopes) in rows() {
            let stranger = shop.server.request(row.method(), &ours.ids.fill(row)[0]);
            assert_eq!(Reply::to(stranger).await.status, 401, "{}", row.0);
            for (scope, [only, all_but]) in &keys {
                let lacking = match scopes.contains(scope) {
                    true if scopes.len() > 1 => continue,
                    true => all_but,
                    false => only,
                };
                let reply = Reply::to(request(lacking, row, &ours.ids)).await;
                assert_eq!(reply.status, 403, "{} and {scope}", row.0);
                reply.problem(403, "missing_scope");
            }
            for (caller, other) in [(ours, theirs), (ours, home), (home, ours)] {
                for [foreign, unknown] in caller.ids.swapped(row, &other.ids) {
                    let foreign = Reply::to(request(&caller.api, row, &foreign)).await;
                    let unknown = Reply::to(request(&caller.api, row, &unknown)).await;
                    assert_eq!(
                        (foreign.status, foreign.text()),
                        (404, unknown.text()),
                        "{}",
                        row.0
                    );
                }
            }
        }
        assert_eq!(scene.state().await, before);

        // The requests were sound: with only the scope, each is carried out.
        let before = scene.state_of(&scene.others()).await;
        for (row, scopes) in rows() {
            for scope in scopes {
                // A refund is 202 for as long as a busy machine has not finished it.
                eventually(row.0, || async {
                    let reply = Reply::to(request(&keys[scope][0], row, &ours.ids)).await;
                    assert!(
                        [row.3, 202].contains(&reply.status),
                        "{}: {}",
                        row.0,
                        reply.text()
                    );
                    for other in scene.others() {
                        other.assert_absent_from(&reply, row);
                    }
                    reply.status == row.3
                })
                .await;
            }
        }
        for other in scene.others() {
            let search = format!("/v1/payments?search={}", other.ids.0["order"]);
            assert_eq!(ours.api.get(&search).await.json(200)["data"], json!([]));
        }
        assert_eq!(scene.state_of(&scene.others()).await, before);
    }
);
