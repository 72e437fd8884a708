//! Each other trouble, and its end.

use jiff::{Timestamp, ToSpan};
use satim_simulator::{Endpoint, Fault, PASSWORD, Target, USERNAME};
use serde_json::json;
use testkit::{TestDatabase, eventually, on_both_engines};

use super::{ACCOUNTS, header, until_recorded, watched};
use crate::cli::{assert_says, run};
use crate::harness::inbox::webhook_to;
use crate::harness::{API_KEY, Reply, Shop, text};

async fn try_to_pay(shop: &Shop, id: &str) -> u16 {
    let path = format!("/v1/payments/{id}/attempts");
    shop.server.post(&path, json!({})).await.status
}

#[tokio::test]
#[ignore = "needs Debian's python3-aiosmtpd"]
async fn an_outage_that_one_customer_met_is_told_and_so_is_its_end_with_no_other_customer() {
    let database = TestDatabase::sqlite();
    let (smtp, mut shop) = watched(&database, "").await;
    shop.gateway
        .fault_until_cleared(Target::Any, Fault::Http(503));
    assert_ne!(try_to_pay(&shop, &shop.create("order-1").await).await, 200);
    let mail = smtp.until_told(ACCOUNTS, &["gateway"]).await;
    assert_says(
        text(&mail, "plain"),
        &["SATIM cannot be reached", "satim check"],
    );
    until_recorded(&shop.server).await;
    shop.restart().await;
    shop.gateway.clear_faults();
    smtp.until_told(ACCOUNTS, &["gateway", "gateway-over"])
        .await;
}

#[tokio::test]
#[ignore = "needs Debian's python3-aiosmtpd"]
async fn a_refused_password_is_told_and_a_refused_order_is_not_taken_for_one() {
    let database = TestDatabase::sqlite();
    let (smtp, mut shop) = watched(&database, "").await;
    shop.gateway
        .fault_until_cleared(Endpoint::Register, Fault::ErrorCode(5));
    let number = std::cell::Cell::new(0);
    eventually("an alert about the customers who keep trying", || async {
        let id = shop
            .create(&format!("order-{}", number.replace(number.get() + 1)))
            .await;
        try_to_pay(&shop, &id).await;
        !smtp.mails().is_empty()
    })
    .await;
    shop.gateway.clear_faults();
    shop.paid("paid").await;
    let mut all = vec!["registrations", "registrations-over"];
    smtp.until_told(ACCOUNTS, &all).await;

    shop.gateway
        .set_password(USERNAME, "figuier-de-Batna")
        .unwrap();
    assert_ne!(try_to_pay(&shop, &shop.create("refused").await).await, 200);
    all.push("credentials");
    let mail = smtp.until_told(ACCOUNTS, &all).await;
    assert_says(
        header(&mail, "Subject"),
        &["refuses your username or password"],
    );
    until_recorded(&shop.server).await;
    shop.folder.set("gateway.password = 'figuier-de-Batna'");
    shop.restart().await;
    all.push("credentials-over");
    smtp.until_told(ACCOUNTS, &all).await;
}

#[tokio::test]
#[ignore = "needs Debian's python3-aiosmtpd"]
async fn orders_of_a_login_that_the_settings_have_lost_are_told() {
    let database = TestDatabase::sqlite();
    let (smtp, mut shop) = watched(&database, "jobs.lease = '1s'").await;
    shop.attempt(&shop.create("order-1").await).await;
    let login = satim_simulator::Login::new("new", PASSWORD, satim_simulator::TERMINAL_ID);
    shop.gateway.add_login(login);
    shop.folder.set("gateway.username = 'new'");
    shop.restart().await;
    smtp.until_told(ACCOUNTS, &["unreadable"]).await;
    until_recorded(&shop.server).await;
    shop.folder.set(&format!("gateway.username = '{USERNAME}'"));
    shop.restart().await;
    smtp.until_told(ACCOUNTS, &["unreadable", "unreadable-over"])
        .await;
}

#[tokio::test]
#[ignore = "needs Debian's python3-aiosmtpd"]
async fn a_search_for_lost_orders_that_needs_a_person_is_told() {
    let database = TestDatabase::sqlite();
    let (smtp, mut shop) = watched(&database, "").await;
    shop.server.kill().await;
    shop.gateway
        .fault_until_cleared(Endpoint::StatusExtended, Fault::ErrorCode(5));
    run(&shop.folder, "restore", 0).await;
    shop.server = shop.folder.serve().await;
    let mail = smtp.until_told(ACCOUNTS, &["recovery"]).await;
    assert_says(text(&mail, "plain"), &["satim recovery"]);
    run(&shop.folder, "recovery end", 0).await;
    smtp.until_told(ACCOUNTS, &["recovery", "recovery-over"])
        .await;
}

on_both_engines!(
    #[ignore = "needs Debian's python3-aiosmtpd"]
    async fn a_refund_with_an_unknown_outcome_is_told(database: &TestDatabase) {
        let (smtp, shop) = watched(database, "").await;
        let (id, order) = shop.paid("order-1").await;
        shop.gateway.fault(Endpoint::Refund, Fault::ErrorCode(7));
        Reply::to(shop.operation(&id, "refunds", "key", json!({ "amount": "300" }))).await;
        let mail = smtp.until_told(ACCOUNTS, &["operations"]).await;
        assert_says(text(&mail, "plain"), &["Do not repeat it", &id]);
        shop.gateway.refund(&order, 30_000).unwrap();
        shop.sync(&id).await;
        smtp.until_told(ACCOUNTS, &["operations", "operations-over"])
            .await;
    }

    #[ignore = "needs Debian's python3-aiosmtpd"]
    async fn a_failing_webhook_and_a_dead_letter_are_told(database: &TestDatabase) {
        let (smtp, mut shop) = watched(database, "").await;
        shop.webhook.answer(500);
        shop.paid("order-1").await;
        let mail = smtp.until_told(ACCOUNTS, &["webhooks"]).await;
        assert_says(
            text(&mail, "plain"),
            &["“shop” has been failing", "show=waiting"],
        );
        assert!(!mail.to_string().contains("payment-events"));
        shop.webhook.answer(200);
        let mut all = vec!["webhooks", "webhooks-over"];
        smtp.until_told(ACCOUNTS, &all).await;
        until_recorded(&shop.server).await;

        shop.folder.set(&format!(
            "jobs.lease = '1s'\n{}retry_schedule = []",
            webhook_to(&shop.webhook)
        ));
        shop.restart().await;
        shop.webhook.answer(500);
        shop.paid("order-2").await;
        all.push("dead");
        smtp.until_told(ACCOUNTS, &all).await;
        shop.webhook.answer(200);
        run(&shop.folder, "jobs replay --dead", 0).await;
        all.push("dead-over");
        smtp.until_told(ACCOUNTS, &all).await;
    }

    #[ignore = "needs Debian's python3-aiosmtpd"]
    async fn secrets_and_keys_near_their_end_are_told_unless_another_follows(
        database: &TestDatabase,
    ) {
        let (smtp, mut shop) = watched(database, "").await;
        let [soon, later] = [3, 30].map(|days| Timestamp::now() + (24 * days).hours());
        shop.server.kill().await;
        shop.folder.set(&format!(
            "api_keys = ['{API_KEY}', {{ value = 'the-old-key', expires = {soon} }}]
             gateway.callback_secrets = [{{ value = 'the-callback-secret', expires = {soon} }}]"
        ));
        let create = |name, end| format!("keys create --scope read --name {name} --expires {end}");
        let key = run(&shop.folder, &create("plugin", soon), 0).await.json();
        run(&shop.folder, &create("distant", later), 0).await;
        shop.server = shop.folder.serve().await;
        let mail = smtp.until_told(ACCOUNTS, &["secrets"]).await;
        assert_says(header(&mail, "Subject"), &["to replace: 2"]);
        assert_says(
            text(&mail, "plain"),
            &["gateway.callback_secrets expires on", "“plugin” expires on"],
        );
        for secret in ["the-callback-secret", text(&key, "key")] {
            assert!(!mail.to_string().contains(secret));
        }
        until_recorded(&shop.server).await;
        run(
            &shop.folder,
            &format!("keys revoke {}", text(&key, "id")),
            0,
        )
        .await;
        shop.folder
            .set("gateway.callback_secrets = ['a-new-callback-secret']");
        shop.restart().await;
        smtp.until_told(ACCOUNTS, &["secrets", "secrets-over"])
            .await;
    }
);
