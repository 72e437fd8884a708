use nix::sys::signal::Signal;
use reqwest::Method;
use satim_simulator::{Endpoint, Fault, cards};
use testkit::{Receiver, TestDatabase, eventually, on_both_engines};

use super::{Till, add, assert_says, json, run, status_of, tables_with};
use crate::harness::{Agency, Process, Reply, WEBHOOK_SECRET, open_tables, text};

on_both_engines!(
    async fn a_merchant_is_removed_whole_once_its_money_is_settled(database: &TestDatabase) {
        let (agency, webhook) = (Agency::open(database).await, Receiver::start().await);
        let folder = &agency.folder;
        webhook.answer(500);
        let hook = format!(
            "webhooks = [{{ name = 'shop', url = '{}', secrets = ['{WEBHOOK_SECRET}'] }}]",
            webhook.url()
        );
        let (key, theirs) = (
            add(&agency, "books", &hook).await,
            add(&agency, "neighbour", &hook).await,
        );
        let (till, neighbour) = (
            Till::at(&agency.server, &key),
            Till::at(&agency.server, &theirs),
        );
        let (kept, _) = neighbour.paid(&agency.gateway, "order-1").await;
        run(
            folder,
            "operators invite owner@example.dz --role owner --merchant books",
            0,
        )
        .await;

        let hold = json!({ "reference": "order-1", "amount": "700", "capture": "manual" });
        let hold = till.post("payments", hold).await.json(201);
        let id = text(&hold, "id");
        let order = till.attempt(id).await;
        let refused = async |cause| {
            assert_says(
                &run(folder, "merchants remove books", 1).await.stderr,
                &["unsettled", cause],
            );
            assert_eq!(status_of(folder, "books").await.unwrap(), "active");
        };
        refused("card page is open").await;
        agency.gateway.pay(&order, cards::ACCEPTED).unwrap();
        till.until(id, |it| it["status"] == "authorized").await;
        refused("capture or release").await;
        let capture = till.request(Method::POST, &format!("payments/{id}/capture"));
        Reply::to(capture.header("idempotency-key", "k").json(&json!({}))).await;
        till.until(id, |it| it["status"] == "paid").await;

        for (line, cause) in [
            ("shop", "cannot be removed"),
            ("nobody", "no merchant"),
            ("", "name the merchant"),
        ] {
            assert_says(
                &run(folder, &format!("merchants remove {line}"), 1)
                    .await
                    .stderr,
                &[cause],
            );
        }
        let removed = json(folder, "merchants remove books", 0).await;
        assert_eq!(
            (&removed["payments"], &removed["undelivered_events"]),
            (&json!(1), &json!(2))
        );
        assert_eq!(tables_with(database, "books").await, [""; 0]);
        let tables = open_tables(database.url()).await;
        let about_it = async |table| {
            let rows = tables.query(format!("SELECT * FROM {table} WHERE merchant = 'books'"));
            rows.all().await.unwrap()
        };
        assert!(about_it("server_operator_links").await.is_empty());
        let actions = Vec::from_iter(
            about_it("server_audit")
                .await
                .iter()
                .map(|it| it.get::<String>("action").unwrap()),
        );
        assert_says(&actions.join(" "), &["merchant.added", "merchant.removed"]);

        let later = add(&agency, "books", "").await;
        assert_eq!(
            Till::at(&agency.server, &later)
                .get("payments")
                .await
                .json(200)["data"],
            json!([])
        );
        assert_eq!(till.get("payments").await.status, 401);
        let link = text(&hold, "checkout_url").split_once("/pay/").unwrap().1;
        assert_eq!(
            Reply::to(agency.server.request(Method::GET, &format!("/pay/{link}")))
                .await
                .status,
            404
        );
        assert_eq!(
            neighbour.get(&format!("payments/{kept}")).await.json(200)["status"],
            "paid"
        );
    }

    async fn money_that_arrives_as_a_removal_begins_calls_it_off(database: &TestDatabase) {
        let agency = Agency::open(database).await;
        let (folder, key) = (&agency.folder, add(&agency, "books", "").await);
        let till = Till::at(&agency.server, &key);
        let (id, _) = till.paid(&agency.gateway, "order-1").await;
        run(folder, "merchants suspend books", 0).await;
        let begin = async || {
            let removal = Process::start(folder.command(&["merchants", "remove", "books"]));
            eventually("the merchant to be closed", || async {
                till.get("payments").await.status == 401
            })
            .await;
            removal
        };

        begin().await.end(Signal::SIGKILL).await;
        assert_says(
            &run(folder, "merchants list", 0).await.stderr,
            &["merchants resume books"],
        );
        run(folder, "merchants suspend books", 0).await;
        till.until_served().await;

        // What an instance that has not followed yet would store. It may even send it.
        agency.gateway.fault(Endpoint::Refund, Fault::HoldBefore);
        let tables = open_tables(database.url()).await;
        let removal = begin().await;
        // It waits only a few seconds, and a busy machine may need more to store the row.
        removal.signal(Signal::SIGSTOP);
        let refund = "INSERT INTO pay_operations (app, environment, payment_id, position, id, attempt_id, kind, amount, step, created_at, may_land)
                      SELECT app, environment, payment_id, 0, 'op_00000000000000000000000000000001', id, 'refund', 30000, 'queued', created_at, FALSE
                      FROM pay_attempts";
        tables.query(refund).execute().await.unwrap();
        removal.signal(Signal::SIGCONT);
        removal.line_with("no outcome yet: 1").await;
        assert_eq!(removal.ended().await.code(), Some(1));
        assert_eq!(status_of(folder, "books").await.unwrap(), "suspended");
        till.until_served().await;
        till.until(&id, |it| it["operations"][0]["amount"] == "300.00")
            .await;
    }
);
