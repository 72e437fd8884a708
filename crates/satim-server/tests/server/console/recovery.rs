//! What the console says of lost orders.

use satim_simulator::{Access, Endpoint, Fault, cards};
use serde_json::json;
use testkit::{TestDatabase, eventually, on_both_engines};

use super::tab::{Tab, assert_says, link};
use super::{FULL, open};
use crate::checkout::mishaps::{restore, roll_back};
use crate::cli::backups::back_up;

on_both_engines!(
    async fn v3_the_search_shows_until_it_has_rebuilt_a_lost_payment(database: &TestDatabase) {
        let (mut shop, _) = open(database).await;
        back_up(&shop.folder, database).await;
        let (id, _) = shop.paid("lost").await;
        shop.gateway
            .fault_until_cleared(Endpoint::StatusExtended, Fault::ErrorCode(7));
        restore(&mut shop, database).await;
        let tab = Tab::of(&shop.server, FULL).await;
        assert_says(&tab.page("").await, "is looking for lost orders");

        shop.gateway.clear_faults();
        eventually("the end of the search", || async {
            !tab.page("").await.contains("alert-recovery")
        })
        .await;
        shop.until_review(&id, "recovered_order").await;
        let page = tab.page(&format!("/payments/{id}")).await;
        for words in ["Payment rebuilt", "Lost order found", "payment was missing"] {
            assert_says(&page, words);
        }
    }

    async fn v5_a_search_that_is_refused_says_what_a_person_must_do(database: &TestDatabase) {
        let (mut shop, _) = open(database).await;
        shop.gateway
            .switch(|it| it.undocumented_endpoints = Access::Denied);
        back_up(&shop.folder, database).await;
        restore(&mut shop, database).await;
        let tab = Tab::of(&shop.server, FULL).await;
        eventually("the obstacle", || async {
            tab.page("").await.contains("alert-recovery-blocked")
        })
        .await;
        let today = tab.page("").await;
        assert_says(&today, "satim payments adopt ORDER_ID");
        assert_says(&today, "satim recovery end");
    }

    async fn v5_the_review_of_a_lost_order_names_its_number(database: &TestDatabase) {
        let (mut shop, _) = open(database).await;
        shop.gateway
            .switch(|it| it.undocumented_endpoints = Access::Denied);
        let id = shop.create("order-1").await;
        back_up(&shop.folder, database).await;
        let order = shop.pay(&id, cards::ACCEPTED).await;
        roll_back(&shop, database).await;
        shop.server = shop.folder.serve().await;
        let attempts = format!("/v1/payments/{id}/attempts");
        shop.server.post(&attempts, json!({})).await;
        shop.until_review(&id, "lost_order").await;

        let tab = Tab::of(&shop.server, FULL).await;
        let advice = format!("Look for order number {}", shop.order(&order).order_number);
        let page = tab.page(&format!("/payments/{id}")).await;
        assert_says(&page, &advice);
        assert_says(&tab.page(link(&page, "button review")).await, &advice);
    }
);
