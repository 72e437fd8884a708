//! Instances that die or freeze under load.

mod instances;
mod storm;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use futures_util::future::join_all;
use satim_simulator::{Endpoint, cards};
use serde_json::{Value, json};
use testkit::{Received, Receiver, TestDatabase, eventually, on_both_engines};

use self::storm::Storm;
use crate::harness::inbox::{order_paid, sender_id, source, source_reading};
use crate::harness::{Folder, Inbox, SHORT_LEASE, Shop, text};

const CLIENTS: usize = 8;

/// The deliveries by `name`. All those of one name must have one id and one body.
fn each_under_one_id(webhook: &Receiver, name: impl Fn(&Value) -> String) -> BTreeSet<String> {
    let mut first = BTreeMap::<_, Received>::new();
    for request in webhook.received() {
        let first = first
            .entry(name(&request.json()))
            .or_insert(request.clone());
        assert_eq!(
            (first.header("webhook-id"), &first.body),
            (request.header("webhook-id"), &request.body)
        );
    }
    first.into_keys().collect()
}

on_both_engines!(
    /// The second source's events are published by the transaction that completes a job.
    async fn j1_every_event_answered_2xx_is_delivered_under_one_id_through_kills(
        database: &TestDatabase,
    ) {
        let api = Receiver::start().await;
        api.answer_with(200, &[], "{}");
        let settings = [
            SHORT_LEASE,
            &source("monedo"),
            &source_reading("reread", &api),
        ]
        .concat();
        let Inbox {
            server,
            webhook,
            folder,
        } = Inbox::open_in(Folder::new(database), &settings).await;
        let (storm, accepted) = (Storm::new(server), RefCell::new(BTreeSet::new()));
        let client = async |client: usize| {
            for number in (0..).take_while(|_| !storm.is_over()) {
                let (id, source) = (
                    format!("evt_{client}_{number}"),
                    ["monedo", "reread"][number % 2],
                );
                // Half the clients send again what got no answer; a retry of the rest would hide a loss.
                for _ in 0..=client % 2 {
                    if storm
                        .try_once(|server| server.hook(source, &order_paid(&id)))
                        .await
                        .is_some()
                    {
                        accepted.borrow_mut().insert(id);
                        break;
                    }
                }
            }
        };
        tokio::join!(storm.rage(&folder, 6), join_all((0..CLIENTS).map(client)));

        let server = storm.survivor();
        eventually("every resource is read", || async {
            server
                .jobs("kind=reread:")
                .await
                .iter()
                .all(|job| job["state"] == "done")
        })
        .await;
        let events = server.events().await;
        server.until_delivered(events.len()).await;
        let delivered = each_under_one_id(&webhook, sender_id);
        assert_eq!(delivered.len(), events.len());
        assert_eq!(
            accepted.take().difference(&delivered).collect::<Vec<_>>(),
            [""; 0]
        );
    }

    async fn p5_every_payment_is_paid_once_and_refunded_at_most_once_through_kills(
        database: &TestDatabase,
    ) {
        let settings = [
            SHORT_LEASE,
            "gateway.timeout = '3s'\ngateway.poll_interval = '1s'",
        ]
        .concat();
        let Shop {
            server,
            gateway,
            webhook,
            folder,
        } = Shop::open_with(database, &settings).await;
        let (storm, sales) = (Storm::new(server), RefCell::new(Vec::new()));
        let client = async |client: usize| {
            for number in (0..).take_while(|_| !storm.is_over()) {
                let sale = json!({ "reference": format!("{client}-{number}"), "amount": "1500" });
                let path = format!(
                    "/v1/payments/{}",
                    text(&storm.insist("/v1/payments", sale).await, "id")
                );
                let order = text(
                    &storm.insist(&format!("{path}/attempts"), json!({})).await,
                    "order_id",
                )
                .to_owned();
                gateway.pay(&order, cards::ACCEPTED).unwrap();
                if storm.insist(&format!("{path}/sync"), json!({})).await["status"] == "paid" {
                    storm
                        .insist(&format!("{path}/refunds"), json!({ "amount": "300" }))
                        .await;
                }
                sales.borrow_mut().push((path, order));
            }
        };
        tokio::join!(storm.rage(&folder, 4), join_all((0..CLIENTS).map(client)));

        let shop = Shop {
            server: storm.survivor(),
            gateway,
            webhook,
            folder,
        };
        for (path, order) in sales.take() {
            let id = path.trim_start_matches("/v1/payments/");
            let is_settled = |payment: &Value| match payment["operations"][0]["status"].as_str() {
                None => payment["status"] == "paid",
                Some("unknown") => {
                    payment["review"].is_object() && shop.order(&order).refunded == 0
                }
                Some(status) => status == "succeeded" && shop.order(&order).refunded == 30_000,
            };
            shop.until(id, "a truthful end", is_settled).await;
            shop.assert_books(id, &order, 1500, shop.order(&order).refunded / 100)
                .await;
            assert!(shop.calls(&order, Endpoint::Refund) <= 1);
            shop.delivered(id, "payment.paid").await;
        }
        let events = shop.server.events().await;
        assert!(
            events
                .iter()
                .any(|event| event["type"] == "payment.refunded")
        );
        shop.server.until_delivered(events.len()).await;
        let facts = each_under_one_id(&shop.webhook, |event| {
            format!("{} {}", event["data"]["id"], event["type"])
        });
        assert_eq!(facts.len(), events.len());
    }
);
