//! What each key sees of `/metrics`.

use testkit::{Receiver, TestDatabase, eventually_some, on_both_engines};

use super::cancel_one;
use crate::harness::{Agency, Api, ENCRYPTION_KEY, SCOPES, Server, Shop, WEBHOOK_SECRET};

async fn scrape_with(api: &Api, line: &str) -> String {
    eventually_some(line, || async {
        Some(api.get("/metrics").await.text()).filter(|it| it.contains(&format!("\n{line}")))
    })
    .await
}

on_both_engines!(
    async fn the_home_key_sees_who_needs_attention_and_a_merchants_key_sees_only_its_own(
        database: &TestDatabase,
    ) {
        let mut agency = Agency::open(database).await;
        let other = Agency::open_with(database, "app = 'other'").await;
        let broken = Receiver::start().await;
        broken.answer(500);
        let webhook = format!(
            "webhooks = [{{ name = 'site', url = '{}', secrets = ['{WEBHOOK_SECRET}'], retry_schedule = ['10ms'] }}]",
            broken.url()
        );
        agency.add("calm", "").await;
        for (service, name) in [(&agency, "books"), (&other, "foreign")] {
            service.add(name, &webhook).await;
            let api = service.api(name).await;
            cancel_one(&api, "order-1").await;
            let own = scrape_with(&api, "satim_dead_jobs 1\n").await;
            for private in [
                "merchant=",
                "http_",
                "gateway_errors",
                "gateway_request",
                "database_up",
                "clock",
            ] {
                assert!(!own.contains(private), "{private} in {own}");
            }
        }
        scrape_with(&agency.api("calm").await, "satim_dead_jobs 0\n").await;
        let all = scrape_with(
            &agency.api("shop").await,
            "satim_dead_jobs{merchant=\"books\"} 1\n",
        )
        .await;
        assert!(
            all.contains("\nsatim_dead_jobs 0\n") && all.contains("\nsatim_database_up 1\n"),
            "{all}"
        );
        assert!(!all.contains("calm") && !all.contains("foreign"), "{all}");

        agency.server.kill().await;
        agency.server = Server::start(agency.folder.command(&["serve", "--no-worker"])).await;
        cancel_one(&agency.api("books").await, "order-2").await;
        let stalled = "satim_oldest_due_job_age_seconds{kind=\"webhook\",merchant=\"books\"}";
        scrape_with(&agency.api("shop").await, stalled).await;
    }
);

#[tokio::test]
async fn a_stored_merchants_review_reaches_the_home_keys_scrape() {
    let database = TestDatabase::sqlite();
    let settings = format!("encryption_keys = ['{}']", ENCRYPTION_KEY);
    let mut shop = Shop::open_with(&database, &settings).await;
    assert_eq!(shop.folder.apply("books", &shop.gateway, "").await.code, 0);
    let home = shop.server.with_key(&shop.server.key);
    (_, shop.server.key) = shop.folder.new_key("books", &SCOPES).await;
    crate::console::paid_late(&shop, "late").await;
    let all = scrape_with(&home, "satim_open_reviews{merchant=\"books\"} 1\n").await;
    for line in [
        "satim_open_reviews 0",
        "satim_charges_set_aside{merchant=\"books\"} 1",
    ] {
        assert!(all.contains(line), "{all}");
    }
}
