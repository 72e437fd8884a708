//! What an operator relies on: starting, stopping, time-outs, logs and metrics.

mod alerts;
mod closing;
mod connections;
mod logs;
pub(crate) mod metrics;
mod postgres;
pub(crate) mod readiness;

use futures_util::future::join_all;
use nix::sys::signal::Signal;
use reqwest::Method;
use satim_simulator::{Endpoint, Fault, Simulator};
use serde_json::json;
use testkit::{TestDatabase, on_both_engines};

use crate::harness::{Folder, NO_TIMER, Reply, Server, Shop, text, until_closed};

/// Sends SIGTERM, and waits until the server has heard it.
async fn terminate(server: &Server) {
    server.process.signal(Signal::SIGTERM);
    server.process.line_with("stopping").await;
}

on_both_engines!(
    async fn instances_that_start_together_on_an_empty_database_all_serve(database: &TestDatabase) {
        let gateway = Simulator::start().await.unwrap();
        let account = "username = 'a'\npassword = 'b'\nterminal_id = 'c'";
        let folder = Folder::new(database).with(&format!(
            "[gateway]\nbase_url = '{}'\n{account}",
            gateway.base_url()
        ));
        let servers = join_all((0..4).map(|_| folder.serve())).await;

        // A migration that ran twice would have failed its instance, or emptied the others' tables.
        let sale = json!({ "reference": "order-1", "amount": "1500" });
        let replies = join_all(
            servers
                .iter()
                .map(|server| server.post("/v1/payments", sale.clone())),
        )
        .await;
        let mut statuses: Vec<_> = replies.iter().map(|reply| reply.status).collect();
        statuses.sort_unstable();
        assert_eq!(statuses, [200, 200, 200, 201]);
    }

    async fn sigterm_finishes_the_request_in_flight_and_waits_for_no_idle_connection(
        database: &TestDatabase,
    ) {
        let shop = Shop::open_with(database, NO_TIMER).await;
        let id = shop.create("order-1").await;
        let silent = shop.server.connect("").await;
        shop.gateway.fault(Endpoint::Register, Fault::HoldBefore);
        let attempt = tokio::spawn(Reply::to(
            shop.server
                .api(Method::POST, &format!("/v1/payments/{id}/attempts")),
        ));
        shop.gateway.held_call().await;

        terminate(&shop.server).await;
        assert_eq!(until_closed(silent).await, "");
        shop.gateway.release();
        assert_eq!(
            text(&attempt.await.unwrap().json(200), "order_id"),
            shop.gateway.orders()[0].id
        );
        assert!(shop.server.process.ended().await.success());
    }

    async fn sigterm_records_the_answer_to_a_refund_whose_caller_has_gone(database: &TestDatabase) {
        let mut shop = Shop::open_with(database, NO_TIMER).await;
        let (id, order) = shop.paid_and_synced("order-1").await;
        shop.gateway.fault(Endpoint::Refund, Fault::HoldBefore);
        let caller = tokio::spawn(shop.operation(&id, "refunds", "key", json!({})).send());
        shop.until_held(&order).await;
        caller.abort();

        terminate(&shop.server).await;
        shop.server.process.line_with("waiting for the jobs").await;
        shop.gateway.release();
        assert!(shop.server.process.ended().await.success());

        shop.server = Server::start(shop.folder.command(&["serve", "--no-worker"])).await;
        assert_eq!(
            shop.payment(&id).await["operations"][0]["status"],
            "succeeded"
        );
    }
);
