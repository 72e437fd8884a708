//! Bringing a shop into the states that the pages must explain.

use satim_simulator::{Endpoint, Fault, cards};
use serde_json::json;
use testkit::TestDatabase;

use crate::cli::backups;
use crate::harness::Shop;

/// From now on, a page that is replaced or cancelled can still be paid.
pub(crate) fn keep_old_pages_open(shop: &Shop) {
    shop.gateway
        .fault_until_cleared(Endpoint::Decline, Fault::ErrorCode(5));
}

pub(crate) fn silence_the_gateway(shop: &Shop) {
    for read in [
        Endpoint::Acknowledge,
        Endpoint::Status,
        Endpoint::StatusExtended,
    ] {
        shop.gateway.fault_until_cleared(read, Fault::Http(503));
    }
}

/// A card is refused and a second page is paid. Gives the first order, which can still be paid.
pub(crate) async fn pay_at_the_second_try(shop: &Shop, id: &str) -> String {
    keep_old_pages_open(shop);
    let first = shop.pay(id, cards::INSUFFICIENT_FUNDS).await;
    shop.sync(id).await;
    shop.pay(id, cards::ACCEPTED).await;
    shop.sync(id).await;
    shop.until(id, "money", |payment| payment["status"] != "open")
        .await;
    first
}

/// The shop cancels, and the customer still pays. Gives the order's id and the review's.
pub(crate) async fn pay_late(shop: &Shop, id: &str) -> (String, String) {
    keep_old_pages_open(shop);
    let order = shop.attempt(id).await;
    let cancel = format!("/v1/payments/{id}/cancel");
    shop.server.post(&cancel, json!({})).await.json(200);
    shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
    (order, shop.until_review(id, "late_payment").await)
}

/// Stops the shop and puts the backup in place of its database, without telling the service.
pub(crate) async fn roll_back(shop: &Shop, database: &TestDatabase) {
    shop.server.kill().await;
    let url = database.url();
    if database.is_postgres() {
        backups::load(&shop.folder, database).await;
    } else {
        remove_sqlite(url);
        std::fs::copy(shop.folder.path().join("copy"), url).unwrap();
    }
}

/// Loses the database, restores the backup and starts again, with only the gateway to ask.
pub(crate) async fn restore(shop: &mut Shop, database: &TestDatabase) {
    shop.server.kill().await;
    if !database.is_postgres() {
        remove_sqlite(database.url());
    }
    backups::restore(&shop.folder, database).await;
    shop.server = shop.folder.serve().await;
}

fn remove_sqlite(path: &str) {
    std::fs::remove_file(path).unwrap();
    for companion in ["wal", "shm"] {
        std::fs::remove_file(format!("{path}-{companion}")).ok();
    }
}
