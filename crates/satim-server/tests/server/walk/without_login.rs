//! The rows that need neither a key nor a session: links, callbacks, and what is open to anybody.

use reqwest::Method;
use testkit::TestDatabase;

use super::scene::{Ids, Scene, unknown_like};
use super::table::{ROWS, Row, Who};
use crate::harness::Reply;

async fn ask(scene: &Scene, row: &Row, ids: &Ids) -> Reply {
    let ([path, fields], server) = (ids.fill(row), &scene.shop.server);
    let request = match row.method() {
        Method::GET => server.request(Method::GET, &format!("{path}?{fields}")),
        method => server.request(method, &path).body(fields),
    };
    Reply::to(request.header("content-type", "application/x-www-form-urlencoded")).await
}

#[tokio::test(flavor = "multi_thread")]
async fn m2_a_link_or_a_callback_reaches_only_its_own_payment_and_a_stranger_sees_no_merchant() {
    let database = TestDatabase::sqlite();
    let scene = Scene::prepare(&database).await;
    let Scene {
        home, ours, theirs, ..
    } = &scene;
    let before = scene.state_of(&scene.others()).await;
    for row in ROWS {
        let (caller, others) = match row.1 {
            Who::Gateway if !row.0.contains("{merchant}") => (home, [ours, theirs]),
            Who::Gateway | Who::Link => (ours, [home, theirs]),
            // The console's own pages have the home merchant's title.
            Who::Anybody => (home, [ours, theirs]),
            _ => continue,
        };
        if row.1 == Who::Gateway {
            for [foreign, unknown] in others
                .iter()
                .flat_map(|it| caller.ids.swapped(row, &it.ids))
            {
                let (foreign, unknown) = (
                    ask(&scene, row, &foreign).await,
                    ask(&scene, row, &unknown).await,
                );
                assert_eq!(
                    (foreign.status, foreign.text()),
                    (404, unknown.text()),
                    "{}",
                    row.0
                );
            }
        }
        // A link is its own permission, and a payment's id is none.
        if row.1 == Who::Link {
            let mut replies = Vec::new();
            for guess in [
                theirs.ids.0["paid"].clone(),
                unknown_like(&theirs.ids.0["paid_link"]),
            ] {
                let mut ids = caller.ids.clone();
                let links = ["open_link", "paid_link", "link_token", "bill_token"];
                (ids.0).extend(links.map(|link| (link, guess.clone())));
                let reply = ask(&scene, row, &ids).await;
                theirs.assert_absent_from(&reply, row);
                replies.push(reply.status);
            }
            assert_eq!(replies, [404; 2], "{}", row.0);
        }
        let reply = ask(&scene, row, &caller.ids).await;
        assert_eq!(reply.status, row.3, "{}", row.0);
        for other in others {
            other.assert_absent_from(&reply, row);
        }
    }
    assert_eq!(scene.state_of(&scene.others()).await, before);
}
