//! Providers differ in the names of their headers, the place of the type, and what a re-read needs.

use jiff::Timestamp;
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use standardwebhooks::Webhook;
use testkit::{Receiver, TestDatabase, eventually_some};

use crate::harness::inbox::{source, source_reading};
use crate::harness::{Folder, Inbox, Reply, Server, text};

const SECRET: &str = "whsec_YS1zb3VyY2UtdGhhdC1zcGVha3MtdGhlLXN0YW5kYXJk";

fn standard_source() -> String {
    format!("[[sources]]\nname = 'post'\nscheme = 'standard-webhooks'\nsecrets = ['{SECRET}']\n")
}

/// Signed as the standard says, under headers whose names begin with `prefix`.
fn signed(server: &Server, prefix: &str, id: &str, event: &Value) -> RequestBuilder {
    let (body, now) = (event.to_string(), Timestamp::now().as_second());
    let signature = Webhook::new(SECRET).unwrap().sign(id, now, body.as_bytes());
    (server.request(Method::POST, "/hooks/post").body(body))
        .header(format!("{prefix}-id"), id)
        .header(format!("{prefix}-timestamp"), now)
        .header(format!("{prefix}-signature"), signature.unwrap())
}

#[tokio::test]
async fn an_event_under_svix_s_headers_is_accepted_once_under_the_id_that_was_signed() {
    let database = TestDatabase::sqlite();
    let folder = Folder::new(&database).with(&standard_source());
    let (server, event) = (folder.serve().await, json!({ "type": "parcel.sent" }));
    let under = |prefix| signed(&server, prefix, "msg_1", &event);
    for request in [
        under("svix"),
        under("webhook"),
        under("svix").header("webhook-id", "msg_2"),
        under("webhook").header("svix-id", "msg_3"),
    ] {
        assert_eq!(Reply::to(request).await.status, 204);
        assert_eq!(server.events().await.len(), 1);
    }

    let partial = server
        .request(Method::POST, "/hooks/post")
        .header("svix-id", "msg_4");
    for (request, cause) in [
        (
            under("svix").body(r#"{"type":"parcel.lost"}"#),
            "does not match",
        ),
        (partial, "svix-timestamp header is missing"),
    ] {
        let problem = Reply::to(request).await.problem(400, "invalid_signature");
        assert!(text(&problem, "detail").contains(cause), "{problem}");
    }
}

#[tokio::test]
async fn a_source_says_where_the_type_of_its_events_is() {
    let database = TestDatabase::sqlite();
    let elsewhere = "type_pointer = '/meta/event_name'\nevents = ['parcel.*']\n";
    let mut folder =
        Folder::new(&database).with(&(standard_source() + elsewhere + &source("monedo")));
    let server = folder.serve().await;
    for name in ["parcel.sent", "letter.sent"] {
        let event = json!({ "type": "parcel.other", "meta": { "event_name": name } });
        assert_eq!(
            Reply::to(signed(&server, "svix", name, &event))
                .await
                .status,
            204
        );
    }
    let events = server.events().await;
    assert_eq!(
        Vec::from_iter(events.iter().map(|event| text(event, "type"))),
        ["post.parcel.sent"]
    );

    let numbered = json!({ "meta": { "event_name": 7 } });
    for (request, cause) in [
        (
            signed(&server, "svix", "msg_1", &numbered),
            "/meta/event_name",
        ),
        (
            server.hook("monedo", r#"{"id":"evt_1","event":"order.paid"}"#),
            "type_pointer",
        ),
    ] {
        let problem = Reply::to(request).await.problem(400, "invalid_event");
        assert!(text(&problem, "detail").contains(cause), "{problem}");
    }

    folder.set(&(standard_source() + "type_pointer = 'event_name'"));
    let refused = folder.run(&["check"]).await;
    assert!(
        refused.code == 1 && refused.stdout.contains("begin with a slash"),
        "{refused:?}"
    );
}

#[tokio::test]
async fn monedo_s_resource_is_read_again_as_the_event_s_own_merchant() {
    let (database, api) = (TestDatabase::sqlite(), Receiver::start().await);
    api.answer_with(200, &[], "{}");
    let fallback = "reread.headers.Monedo-Merchant-Id = 'mer_of_the_settings'\n";
    let settings = source_reading("monedo", &api) + fallback + &source_reading("bare", &api);
    let inbox = Inbox::open_in(Folder::new(&database), &settings).await;
    let send = async |source, id: usize, merchant: Value| {
        let event = json!({
            "id": id.to_string(), "type": "order.paid", "merchant_id": merchant,
            "data": { "object": { "id": "ord_1" } },
        });
        assert_eq!(
            Reply::to(inbox.server.hook(source, &event.to_string()))
                .await
                .status,
            204
        );
    };

    let cases = [
        (
            "monedo",
            json!("mer_aaaaaaaaaaaa"),
            vec!["mer_aaaaaaaaaaaa"],
        ),
        ("monedo", json!(null), vec!["mer_of_the_settings"]),
        ("bare", json!("mer_bbbbbbbbbbbb"), vec!["mer_bbbbbbbbbbbb"]),
        ("bare", json!(null), vec![]),
    ];
    for (id, (source, merchant, expected)) in cases.into_iter().enumerate() {
        send(source, id, merchant).await;
        let read = api.wait_for(id + 1).await.remove(id);
        assert_eq!(
            Vec::from_iter(read.headers.get_all("monedo-merchant-id")),
            expected
        );
    }

    send("monedo", 9, json!("mer_a\r\nX-Other: 1")).await;
    let dead = eventually_some("a dead letter", || async {
        inbox.server.jobs("state=dead").await.pop()
    })
    .await;
    assert!(text(&dead, "last_error").contains("merchant_id"), "{dead}");
    assert_eq!(api.received().len(), 4);
}
