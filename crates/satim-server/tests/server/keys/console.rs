//! The console's pages for keys and webhooks.

use testkit::{Receiver, TestDatabase};

use super::cancel_one;
use crate::console::tab::{Tab, assert_says, field, html};
use crate::console::{PASSWORD, operator, quick_hash};
use crate::harness::{ENCRYPTION_KEY, Reply, Shop, browse, text};

async fn open(database: &TestDatabase) -> (Shop, Tab) {
    let owner = operator("gerante", &quick_hash(PASSWORD), "owner");
    let shop = Shop::open_with(
        database,
        &format!("encryption_keys = ['{ENCRYPTION_KEY}']\n{owner}"),
    )
    .await;
    let tab = Tab::of(&shop.server, "gerante").await;
    (shop, tab)
}

fn secret_of(reply: &Reply) -> String {
    let page = html(reply, 200);
    let (_, rest) = page.split_once(r#"id="secret">"#).unwrap();
    rest.split('<').next().unwrap().into()
}

#[tokio::test]
async fn an_owner_makes_a_key_once_sees_what_it_did_and_revokes_it() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    let request = field(&tab.page("/keys").await, "request");
    let form = [
        ("request", &*request),
        ("name", " <b>site</b> "),
        ("scope-payments", "on"),
    ];
    for (fields, fault) in [
        (form[..2].to_vec(), "at least one permission"),
        ([&form[..], &[("name", " ")]].concat(), "a short name"),
        (
            [&form[..], &[("expires", "2020-01-01")]].concat(),
            "after today",
        ),
        ([&form[..], &[("expires", "soon")]].concat(), "after today"),
    ] {
        assert_says(&html(&tab.submit("/keys", &fields).await, 422), fault);
    }
    let api = shop
        .server
        .with_key(&secret_of(&tab.submit("/keys", &form).await));
    let reloaded = tab.follow(tab.submit("/keys", &form).await).await;
    assert_says(&reloaded, "already made");
    assert_says(&reloaded, &api.key[..16]);
    assert!(!reloaded.contains(&api.key[..17]) && !reloaded.contains("<b>"));
    let [_, rest] = reloaded.split(r#"data-key=""#).collect::<Vec<_>>()[..] else {
        panic!("not one key in {reloaded}")
    };
    let id = rest.split('"').next().unwrap();

    let payment = tab
        .page(&format!("/payments/{}", cancel_one(&api, "order-1").await))
        .await;
    assert_says(
        &payment,
        r#"<span class="badge">API key</span> <bdi>&#60;b&#62;site"#,
    );
    assert_says(&payment, id);

    let asked = tab.page(&format!("/keys/{id}/revoke")).await;
    api.get("/v1/account").await.json(200);
    assert_says(&tab.follow(tab.confirm(&asked).await).await, "Revoked");
    api.get("/v1/account").await.problem(401, "unauthorized");

    for made in 0..=50 {
        let name = made.to_string();
        let reply = tab
            .submit("/keys", &[&form[..], &[("name", &*name)]].concat())
            .await;
        match made {
            50 => assert_says(&html(&reply, 422), "50 keys at most"),
            _ => assert_eq!(reply.status, 200),
        }
    }
}

#[tokio::test]
async fn an_owner_adds_tests_rotates_and_removes_a_webhook_and_no_reload_makes_a_second_secret() {
    let database = TestDatabase::sqlite();
    let ((shop, tab), receiver) = (open(&database).await, Receiver::start().await);
    let list = tab.page("/webhooks").await;
    assert_says(&list, "in the settings file");
    assert_eq!(tab.get("/webhooks/shop/remove").await.status, 404);
    let (request, url) = (field(&list, "request"), receiver.url());
    let refused = tab
        .submit("/webhooks", &[("request", &request), ("url", "ftp://<x>")])
        .await;
    assert_says(&html(&refused, 422), "cannot be used");

    let form = [
        ("request", &*request),
        ("url", &url),
        ("payment.paid", "on"),
    ];
    let first = secret_of(&tab.submit("/webhooks", &form).await);
    assert_says(
        &tab.follow(tab.submit("/webhooks", &form).await).await,
        "already added",
    );
    let listed = shop.server.get("/v1/webhooks").await.json(200)["data"].take();
    let [_, added] = &listed.as_array().unwrap()[..] else {
        panic!("{listed}")
    };
    assert_eq!(added["events"], serde_json::json!(["payment.paid"]));
    let id = text(added, "id");

    let rotate = format!("/webhooks/{id}/rotate");
    let version = field(&tab.page(&rotate).await, "version");
    let form = [("version", &*version), ("hours", "1")];
    let second = secret_of(&tab.submit(&rotate, &form).await);
    let reloaded = tab.follow(tab.submit(&rotate, &form).await).await;
    assert_says(&reloaded, "already replaced");
    assert_says(&reloaded, "The old secret stops on");
    assert!(!reloaded.contains("whsec_"));

    let deliveries = tab
        .follow(tab.submit("/deliveries/test", &[("webhook", id)]).await)
        .await;
    assert_says(&deliveries, "webhook:127.0.0.1-");
    let test = receiver.wait_for(1).await.remove(0);
    for secret in [first, second] {
        let verifier = standardwebhooks::Webhook::new(&secret).unwrap();
        verifier
            .verify(test.body.as_bytes(), &test.headers)
            .unwrap();
    }

    let asked = tab.page(&format!("/webhooks/{id}/remove")).await;
    let after = tab.follow(tab.confirm(&asked).await).await;
    assert!(after.contains("is removed") && !after.contains(id));
}

#[tokio::test]
#[ignore = "needs Chromium and Node.js"]
async fn an_owner_manages_keys_and_webhooks_in_arabic_on_a_phone() {
    let database = TestDatabase::sqlite();
    let (shop, _) = open(&database).await;
    let service = serde_json::json!({
        "url": shop.server.url, "shop_url": shop.webhook.url(),
        "operators": { "owner": "gerante", "password": PASSWORD },
    });
    browse("keys", "ar", service).await;
}
