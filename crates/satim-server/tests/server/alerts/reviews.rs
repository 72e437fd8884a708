//! Reviews, and with them how alerts are grouped, kept and never repeated.

use std::sync::atomic::Ordering;

use futures_util::future::join_all;
use satim_simulator::cards;
use serde_json::{Value, json};
use testkit::{TestDatabase, on_both_engines};

use super::{ACCOUNTS, header, in_review, until_recorded, watched};
use crate::checkout::mail::MailServer;
use crate::cli::assert_says;
use crate::harness::{NO_TIMER, SHORT_LEASE, Shop, text};

#[tokio::test]
async fn a_review_is_a_warning_in_the_log_without_any_setting() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    let (id, review) = in_review(&shop, "order-1").await;
    let line = shop.server.process.line_with("a review was opened").await;
    let line: Value = serde_json::from_str(&line).unwrap();
    let facts = ["level", "app", "payment", "review", "reason"].map(|it| text(&line, it));
    assert_eq!(facts, ["WARN", "shop", &id, &review, "late_payment"]);
}

#[tokio::test]
#[ignore = "needs Debian's python3-aiosmtpd"]
async fn with_only_an_address_a_review_is_told_in_french_and_names_no_customer() {
    let database = TestDatabase::sqlite();
    let settings = format!("shop.name = 'Librairie'\nalerts.to = ['{ACCOUNTS}']");
    let (smtp, shop) = MailServer::start(&database, "starttls", &settings).await;
    let (id, review) = in_review(&shop, "facture-amina").await;
    let mail = smtp.until_told(ACCOUNTS, &["reviews"]).await;
    assert_says(
        header(&mail, "Subject"),
        &["Librairie (test)", "Vérifications en attente\u{a0}: 1"],
    );
    let link = format!("{}/console/payments/{id}", shop.server.url);
    assert_says(
        text(&mail, "plain"),
        &[&link, "1500.00 DZD", "après l’annulation"],
    );
    for detail in ["amina", "piano"] {
        assert!(!mail.to_string().to_lowercase().contains(detail), "{mail}");
    }
    shop.close_review(&review, "accept").await.json(200);
    smtp.until_told(ACCOUNTS, &["reviews", "reviews-over"])
        .await;
}

#[tokio::test]
#[ignore = "needs Debian's python3-aiosmtpd"]
async fn fifty_reviews_are_one_mail() {
    let database = TestDatabase::sqlite();
    let (smtp, mut shop) = watched(&database, NO_TIMER).await;
    shop.keep_old_pages_open();
    // They are all there before any round, however slow this machine is.
    shop.folder.set("alerts.to = []");
    shop.restart().await;
    for batch in 0..5 {
        let shop = &shop;
        join_all((0..10).map(async |number| {
            let id = shop.create(&format!("order-{batch}-{number}")).await;
            let order = shop.attempt(&id).await;
            let cancel = format!("/v1/payments/{id}/cancel");
            shop.server.post(&cancel, json!({})).await.json(200);
            shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
            shop.sync(&id).await;
            shop.until_review(&id, "late_payment").await;
        }))
        .await;
    }
    shop.folder.set(super::QUICK);
    shop.restart().await;
    let mail = smtp.until_told(ACCOUNTS, &["reviews"]).await;
    assert_says(header(&mail, "Subject"), &["Reviews that wait for you: 50"]);
    assert_eq!(text(&mail, "plain").matches("/payments/pay_").count(), 10);
    assert_says(
        text(&mail, "plain"),
        &["There are more.", "?status=in_review"],
    );
}

on_both_engines!(
    #[ignore = "needs Debian's python3-aiosmtpd"]
    async fn two_instances_and_a_kill_repeat_nothing_and_a_new_review_is_news(
        database: &TestDatabase,
    ) {
        let (smtp, mut shop) = watched(database, SHORT_LEASE).await;
        let _other = shop.folder.serve().await;
        let (_, first) = in_review(&shop, "order-1").await;
        smtp.until_told(ACCOUNTS, &["reviews"]).await;
        until_recorded(&shop.server).await;

        // An address that is added hears of what is open, though one instance does not know it.
        shop.folder
            .set(&format!("alerts.to = ['{ACCOUNTS}', 'owner@example.dz']"));
        shop.restart().await;
        smtp.until_told("owner@example.dz", &["reviews"]).await;

        let (_, second) = in_review(&shop, "order-2").await;
        let mail = smtp.until_told(ACCOUNTS, &["reviews", "reviews"]).await;
        assert_says(header(&mail, "Subject"), &["Reviews that wait for you: 2"]);
        for review in [first, second] {
            shop.close_review(&review, "accept").await.json(200);
        }
        let all = ["reviews", "reviews", "reviews-over"];
        let mail = smtp.until_told(ACCOUNTS, &all).await;
        assert_says(header(&mail, "Subject"), &["Resolved. No review is open"]);
    }

    #[ignore = "needs Debian's python3-aiosmtpd"]
    async fn alerts_outlast_a_mail_server_that_is_down_and_a_kill_and_keep_their_order(
        database: &TestDatabase,
    ) {
        let (smtp, mut shop) = watched(database, SHORT_LEASE).await;
        smtp.is_up.store(false, Ordering::SeqCst);
        // Neither of these two may hold up the third.
        shop.folder.set(&format!(
            "alerts.to = ['a@example.con', 'nobody@example.dz', '{ACCOUNTS}']"
        ));
        shop.restart().await;
        let (_, review) = in_review(&shop, "order-1").await;
        (shop.server.process)
            .line_with("the mail server could not be used")
            .await;
        shop.close_review(&review, "accept").await.json(200);
        shop.server.process.line_with("reviews-over").await;

        shop.restart().await;
        smtp.is_up.store(true, Ordering::SeqCst);
        smtp.until_told(ACCOUNTS, &["reviews", "reviews-over"])
            .await;
        let refused = shop.server.process.line_with("an alert was not sent").await;
        assert_says(&refused, &["ERROR", "nobody@example.dz"]);
    }
);
