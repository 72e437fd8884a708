//! What constructors refuse. Nothing here opens a connection.

use std::fmt::Debug;

use satim_inbox::{
    Environment, Intake, Kind, NewEvent, Outbox, Reread, Result, Retention, Scheme, Scope,
    SigningSecret, Source, Subscription, Webhook, event_id,
};
use testkit::TestDatabase;

use crate::fixtures::*;
use crate::sender::{MONEDO_SECRET, source};

#[track_caller]
fn assert_refused(result: Result<impl Debug>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(
        message.contains(cause),
        "{message:?} does not say {cause:?}"
    );
}

fn webhook_at(url: &str) -> Result<Webhook> {
    Webhook::new("shop", url, [SigningSecret::new(WEBHOOK_SECRET)])
}

#[test]
fn plain_http_is_allowed_only_to_a_private_host() {
    for host in [
        "localhost:3000",
        "127.0.0.1",
        "[::1]",
        "10.1.2.3",
        "192.168.1.2",
        "shop",
        "shop.internal",
    ] {
        webhook_at(&format!("http://{host}/events")).unwrap();
    }
    for host in [
        "example.com",
        "192.0.2.1",
        "[::ffff:192.0.2.1]",
        "[2001:db8::1]",
        "localhost.example.com",
    ] {
        assert_refused(
            webhook_at(&format!("http://{host}/events")),
            "must use https",
        );
        webhook_at(&format!("https://{host}/events")).unwrap();
    }
    assert_refused(webhook_at("example.com/events"), "not valid");
    assert_refused(webhook_at("ftp://example.com"), "https://");
    assert_refused(webhook_at("https://user:word@example.com"), "password");
}

#[test]
fn verification_cannot_be_switched_off_and_an_api_key_is_no_secret() {
    let with_secret = |scheme, text| Source::new("a", scheme, [SigningSecret::new(text)]);
    assert_refused(Source::new("a", Scheme::Monedo, []), "at least one secret");
    assert_refused(with_secret(Scheme::Monedo, " \n"), "empty");
    assert_refused(with_secret(Scheme::Monedo, "sk_test_123"), "API key");
    assert_refused(
        with_secret(Scheme::StandardWebhooks, "sk_test_123"),
        "whsec_",
    );
    assert_refused(with_secret(Scheme::StandardWebhooks, "whsec_"), "empty");
    assert_refused(
        Webhook::new(
            "a",
            "https://example.com",
            [SigningSecret::new("whsec_c2hvcnQ=")],
        ),
        "16 bytes",
    );

    let reread = || Reread::new("https://example.com/orders/{id}").unwrap();
    let same = reread().api_key("used twice").unwrap();
    assert_refused(
        with_secret(Scheme::Monedo, "used twice")
            .unwrap()
            .reread(same),
        "different credentials",
    );
    let shown = format!(
        "{:?}",
        source("a")
            .reread(reread().api_key("hunter2").unwrap())
            .unwrap()
    );
    assert!(
        !shown.contains("hunter2") && !shown.contains(MONEDO_SECRET),
        "{shown}"
    );
}

#[test]
fn bad_names_patterns_and_templates_are_named() {
    for name in ["payment", "a.b"] {
        assert_refused(
            Source::new(name, Scheme::Monedo, [SigningSecret::new("s")]),
            "prefixes event types",
        );
    }
    assert_refused(Scope::new("my shop", Environment::Test), "letters, digits");
    assert_refused(Kind::new("webhook:shop"), "letters, digits");
    assert_refused(Kind::new(&"k".repeat(65)), "MAX_NAME_BYTES");
    assert_refused(Subscription::new("a", ["*.paid"]), "\"*.paid\"");
    assert_refused(Subscription::new("a", [""; 0]), "empty");
    assert_refused(NewEvent::new("evt.1", "a", &()), "no space or '.'");
    assert_refused(Retention::default().events(DAY), "7 days");
    for template in [
        "https://example.com/orders",
        "https://{id}.example.com/{id}",
        "https://example.com/?order={id}",
    ] {
        assert_refused(Reread::new(template), "{id} in its path");
    }
}

#[tokio::test]
async fn names_are_unique_and_a_source_that_nobody_hears_is_pointed_out() {
    let place = TestDatabase::sqlite();
    let wanted = ["heard.order.*", "narrow.order.paid", "filtered.order.*"];
    let webhook = webhook_at("https://example.com")
        .unwrap()
        .events(wanted)
        .unwrap();
    let outbox: Outbox = outbox_to(&open(&place).await, webhook.clone());
    assert_refused(outbox.clone().with_webhook(webhook), "defined twice");

    let sources = [
        source("heard"),
        source("narrow"),
        source("unheard"),
        source("filtered").events(["refund.*"]).unwrap(),
    ];
    let intake = sources
        .into_iter()
        .try_fold(Intake::new(outbox), Intake::with_source)
        .unwrap();
    assert_eq!(
        intake.unheard_sources().collect::<Vec<_>>(),
        ["unheard", "filtered"]
    );
    assert_refused(intake.with_source(source("heard")), "defined twice");
}

#[test]
fn j5_the_id_of_a_fact_never_changes() {
    assert_eq!(
        event_id(&["pay_1", "payment.paid"]),
        "evt_7258b5d55738bc55646b0650daa54d60"
    );
}

#[tokio::test]
async fn bad_jobs_and_workers_are_refused_and_store_nothing() {
    let place = TestDatabase::sqlite();
    let database = open(&place).await;
    let mut tx = database.begin().await.unwrap();
    assert_refused(
        tx.enqueue("work", &"x".repeat(20_000)).await,
        "MAX_PAYLOAD_BYTES",
    );
    assert_refused(tx.wake("work", &"k".repeat(256)).await, "MAX_ID_BYTES");
    assert_refused(tx.wake("webhook:shop", "key").await, "letters, digits");
    tx.commit().await.unwrap();
    assert!(jobs(&database).await.is_empty());

    let worker = || worker(&database, work(), finish);
    assert_refused(worker().register(work(), finish), "two handlers");
    assert_refused(worker().lease(SECOND / 100), "MIN_LEASE");
}
