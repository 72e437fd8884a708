//! Events from a source: what is accepted, and what becomes of it.

mod delivery;
mod headers;
mod limits;
mod providers;

use futures_util::future::join_all;
use jiff::{SignedDuration, Timestamp};
use reqwest::Method;
use serde_json::json;
use standardwebhooks::Webhook;
use testkit::{Receiver, TestDatabase, on_both_engines};

use crate::harness::inbox::{
    SOURCE_SECRET, monedo_signature, order_paid, sender_id, source, source_reading,
};
use crate::harness::{API_KEY, Folder, Inbox, Reply, text};

on_both_engines!(
    async fn j2_an_event_sent_many_times_is_forwarded_once(database: &TestDatabase) {
        let inbox = Inbox::open(database).await;
        assert_eq!(
            join_all((0..20).map(|_| inbox.server.offer("evt_1"))).await,
            [204; 20]
        );
        inbox.server.until_delivered(1).await;
        assert_eq!(inbox.server.offer("evt_1").await, 204);

        let [delivery] = &inbox.webhook.received()[..] else {
            panic!("not one delivery")
        };
        assert_eq!(delivery.json()["type"], "monedo.order.paid");
        assert!(delivery.body.contains(&order_paid("evt_1")));
        assert_eq!(inbox.server.events().await, [delivery.json()]);
    }

    async fn j2_the_same_id_in_another_source_app_or_environment_is_another_event(
        database: &TestDatabase,
    ) {
        let open = |settings| Inbox::open_in(Folder::new(database), settings);
        let two_sources = source("monedo") + &source("other");
        let (first, app, live) = tokio::join!(
            open(&two_sources),
            open("app = 'other'"),
            open("environment = 'live'")
        );
        assert_eq!(
            Reply::to(first.server.hook("other", &order_paid("evt_1")))
                .await
                .status,
            204
        );

        let mut ids = Vec::new();
        for (inbox, count) in [(&first, 2), (&app, 1), (&live, 1)] {
            assert_eq!(inbox.server.offer("evt_1").await, 204);
            inbox.server.until_delivered(count).await;
            assert_eq!(
                (
                    inbox.server.events().await.len(),
                    inbox.webhook.received().len()
                ),
                (count, count)
            );
            ids.extend(
                inbox
                    .webhook
                    .received()
                    .iter()
                    .map(|request| request.header("webhook-id").to_owned()),
            );
        }
        ids.sort();
        ids.dedup();
        assert_eq!(ids.len(), 4);
    }

    async fn an_event_waits_for_its_resource_to_be_read_again(database: &TestDatabase) {
        let api = Receiver::start().await;
        api.answer_with(200, &[], r#"{"status":"refunded"}"#);
        let settings = source_reading("monedo", &api)
            + "reread.api_key = 'the key'\nreread.headers.Monedo-Version = '2'";
        let inbox = Inbox::open_in(Folder::new(database), &settings).await;
        assert_eq!(inbox.server.offer("evt_1").await, 204);

        let event = inbox.webhook.wait_for(1).await[0].json();
        assert_eq!(event["data"]["resource"], json!({ "status": "refunded" }));
        let read = api.received().remove(0);
        assert_eq!(
            (&*read.target, read.header("authorization")),
            ("/orders/ord_1", "Bearer the key")
        );
        assert_eq!(read.header("monedo-version"), "2");
    }
);

#[tokio::test]
async fn a_refusal_says_which_check_failed_and_stores_nothing() {
    let database = TestDatabase::sqlite();
    let inbox = Inbox::open(&database).await;
    let (server, event) = (&inbox.server, order_paid("evt_1"));
    let unsigned = || {
        server
            .request(Method::POST, "/hooks/monedo")
            .body(event.clone())
    };
    let signed_at = |at| {
        unsigned().header(
            "monedo-signature",
            monedo_signature(SOURCE_SECRET, at, &event),
        )
    };
    let live = json!({ "id": "evt_1", "type": "order.paid", "livemode": true }).to_string();

    for (request, status, code, cause) in [
        (unsigned(), 400, "invalid_signature", "header"),
        (
            server.hook_signed("monedo", API_KEY, &event),
            400,
            "invalid_signature",
            "match",
        ),
        (
            server.hook("monedo", &event).body(order_paid("evt_2")),
            400,
            "invalid_signature",
            "match",
        ),
        (
            signed_at(Timestamp::now() - SignedDuration::from_hours(1)),
            400,
            "invalid_signature",
            "timestamp",
        ),
        (
            server.hook("monedo", &live),
            400,
            "invalid_event",
            "livemode",
        ),
        (server.hook("monedo", "{"), 400, "invalid_event", "JSON"),
        (server.hook("nobody", &event), 404, "not_found", "source"),
    ] {
        let problem = Reply::to(request).await.problem(status, code);
        assert!(
            text(&problem, "detail").contains(cause),
            "{problem} does not say {cause}"
        );
    }
    assert!(server.events().await.is_empty());
}

#[tokio::test]
async fn a_source_accepts_its_old_secret_until_that_expires() {
    let database = TestDatabase::sqlite();
    let secrets = "['new', { value = 'old', expires = 2999-01-01 }, { value = 'older', expires = 2020-01-01T00:00:00Z }]";
    let settings =
        format!("sources = [{{ name = 'monedo', scheme = 'monedo', secrets = {secrets} }}]");
    let inbox = Inbox::open_in(Folder::new(&database), &settings).await;
    for (secret, status) in [("new", 204), ("old", 204), ("older", 400)] {
        assert_eq!(
            Reply::to(
                inbox
                    .server
                    .hook_signed("monedo", secret, &order_paid(secret))
            )
            .await
            .status,
            status
        );
    }
    assert_eq!(
        inbox
            .server
            .events()
            .await
            .iter()
            .map(sender_id)
            .collect::<Vec<_>>(),
        ["new", "old"]
    );
}

#[tokio::test]
async fn what_the_standard_library_signs_is_filtered_and_kept_even_if_no_webhook_wants_it() {
    const SECRET: &str = "whsec_YS1zb3VyY2UtdGhhdC1zcGVha3MtdGhlLXN0YW5kYXJk";
    let database = TestDatabase::sqlite();
    let source = format!(
        "[[sources]]\nname = 'post'\nscheme = 'standard-webhooks'\nsecrets = ['{SECRET}']\nevents = ['parcel.*']"
    );
    let folder = Folder::new(&database).with(&source);
    let server = folder.serve().await;
    assert!(
        server
            .process
            .line_with("no webhook wants")
            .await
            .contains(r#""source":"post""#)
    );

    for event_type in ["letter.sent", "parcel.sent"] {
        let (body, now) = (
            json!({ "type": event_type }).to_string(),
            Timestamp::now().as_second(),
        );
        let signature = Webhook::new(SECRET)
            .unwrap()
            .sign(event_type, now, body.as_bytes())
            .unwrap();
        let request = server
            .request(Method::POST, "/hooks/post")
            .body(body)
            .header("webhook-id", event_type);
        let request = request
            .header("webhook-timestamp", now)
            .header("webhook-signature", signature);
        assert_eq!(Reply::to(request).await.status, 204);
    }
    let events = server.events().await;
    assert_eq!(
        events
            .iter()
            .map(|event| text(event, "type"))
            .collect::<Vec<_>>(),
        ["post.parcel.sent"]
    );
}
