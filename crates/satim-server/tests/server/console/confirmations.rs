//! An operator confirms what they saw, and nothing else.

use satim_simulator::{Endpoint, Fault, cards};
use serde_json::json;
use testkit::{TestDatabase, eventually, on_both_engines};

use super::tab::{assert_says, link};
use super::{held, open, open_with};
use crate::harness::{NO_TIMER, text};

const CHANGED: &str = "This payment has changed";

on_both_engines!(
    async fn p14_a_refund_is_tied_to_the_balance_that_was_shown(database: &TestDatabase) {
        let (shop, tab) = open_with(database, NO_TIMER).await;
        let (id, order) = shop.paid_and_synced("order-1").await;
        let asking = |balance| format!("/payments/{id}/refund?seen=0&balance={balance}&amount=300");
        let confirmation = tab.page(&asking("1500.00")).await;
        shop.gateway.refund(&order, 30_000).unwrap();
        shop.sync(&id).await;
        shop.until_status(&id, "partially_refunded").await;
        for reply in [
            tab.confirm(&confirmation).await,
            tab.get(&asking("1500.00")).await,
        ] {
            assert_says(&tab.follow(reply).await, CHANGED);
        }

        // This time, only the read that comes before sending can see it.
        let confirmation = tab.page(&asking("1200.00")).await;
        shop.gateway.refund(&order, 30_000).unwrap();
        let reply = tab.confirm(&confirmation).await;
        shop.until_operation(&id, "failed").await;
        assert_says(&tab.follow(reply).await, "the balance has changed");
        assert_eq!(shop.calls(&order, Endpoint::Refund), 0);
    }

    async fn p14_cancelling_a_link_releases_no_hold_that_came_meanwhile(database: &TestDatabase) {
        let (shop, tab) = open(database).await;
        let request = json!({ "reference": "order-1", "amount": "1500", "capture": "manual" });
        let payment = shop.create_with(request).await;
        let id = text(&payment, "id");
        let page = tab.page(&format!("/payments/{id}")).await;
        let cancel = link(&page, r#"id="cancel""#);
        let confirmation = tab.page(cancel).await;
        let order = shop.pay(id, cards::ACCEPTED).await;
        shop.until_status(id, "authorized").await;
        for reply in [tab.confirm(&confirmation).await, tab.get(cancel).await] {
            assert_says(&tab.follow(reply).await, CHANGED);
        }
        assert_eq!(shop.payment(id).await["operations"], json!([]));
        assert_eq!(shop.calls(&order, Endpoint::Reverse), 0);

        let (id, order) = held(&shop, "order-2").await;
        let release = tab.page(&format!("/payments/{id}/cancel")).await;
        let clicks = tokio::join!(tab.confirm(&release), tab.confirm(&release));
        shop.until_status(&id, "reversed").await;
        for click in [clicks.0, clicks.1, tab.confirm(&release).await] {
            assert_says(&tab.follow(click).await, "it succeeded");
        }
        assert_eq!(shop.calls(&order, Endpoint::Reverse), 1);
    }

    async fn p9_a_system_error_is_shown_as_unknown_with_no_review(database: &TestDatabase) {
        let (shop, tab) = open(database).await;
        let (id, _) = shop.paid("order-1").await;
        shop.gateway.fault(Endpoint::Refund, Fault::ErrorCode(7));
        let confirmation = tab.page(&format!("/payments/{id}/refund?amount=300")).await;
        let reply = tab.confirm(&confirmation).await;
        shop.until_operation(&id, "unknown").await;
        let page = tab.follow(reply).await;
        assert_says(&page, "SATIM gave no clear answer");
        assert!(!page.contains("review"), "{page}");
        let today = tab.page("").await;
        assert!(today.contains("alert-unknown") && !today.contains("alert-reviews"));
    }

    async fn p13_the_timeline_says_that_a_card_page_was_closed(database: &TestDatabase) {
        let (shop, tab) = open(database).await;
        let id = shop.create("order-1").await;
        shop.attempt(&id).await;
        let page = format!("/payments/{id}");
        tab.confirm(&tab.page(&format!("{page}/cancel")).await)
            .await;
        eventually("the closing", || async {
            tab.page(&page).await.contains("Card page closed at SATIM")
        })
        .await;
    }
);
