//! After an erasure, the database's own tools find none of the person's details (B4).

use std::fs;

use satim_simulator::cards;
use serde_json::json;
use testkit::{TestDatabase, eventually, on_both_engines};
use tokio::process::Command;

use super::{MAIL, buy_from_a_link, delete, open, order, prefer, with};
use crate::checkout::customer::Customer;
use crate::checkout::mishaps::pay_late;
use crate::cli::run;
use crate::console::tab::Tab;
use crate::harness::{Folder, Reply, Shop, text};
use crate::imports::{imported, upload};
use crate::stored_data::{fixtures, load};

async fn dump(database: &TestDatabase) -> String {
    let output = match database.is_postgres() {
        true => Command::new("pg_dump")
            .args(["--dbname", database.url()])
            .output(),
        false => (Command::new("sqlite3").args(["-readonly", "-cmd", ".timeout 30000"]))
            .args([database.url(), ".dump"])
            .output(),
    };
    let output = output.await.unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8_lossy(&output.stdout).into()
}

/// SQLite's file and its log, with their unused parts.
fn bytes(database: &TestDatabase) -> String {
    let files = ["", "-wal"].map(|ending| fs::read(format!("{}{ending}", database.url())));
    String::from_utf8_lossy(&files.map(Result::unwrap_or_default).concat()).into()
}

/// In any letter case, and in the hexadecimal form in which a dump writes a file.
fn among<'a>(details: &[&'a str], text: &str) -> Vec<&'a str> {
    let text = text.to_lowercase();
    let is_there = |it: &&str| text.contains(&it.to_lowercase()) || text.contains(&hex::encode(it));
    Vec::from_iter(details.iter().copied().filter(is_there))
}

async fn assert_gone(database: &TestDatabase, details: &[&str]) {
    assert_eq!(among(details, &dump(database).await), [""; 0]);
    eventually("the end of SQLite's old pages", || async {
        among(details, &bytes(database)).is_empty()
    })
    .await;
}

async fn until_dumped(database: &TestDatabase, details: &[&str]) {
    for detail in details {
        eventually(detail, || async {
            among(&[detail], &dump(database).await).len() == 1
        })
        .await;
    }
}

on_both_engines!(
    #[ignore = "needs sqlite3 and pg_dump"]
    async fn b4_a_dump_holds_nothing_of_an_erased_person(database: &TestDatabase) {
        let (shop, tab) = open(database, MAIL).await;
        prefer(&shop, json!({ "send_receipts": true })).await;
        shop.webhook
            .answer_with(500, &[], "No account for Echoed-Name");
        shop.keep_old_pages_open();
        let texts = json!({
            "description": "Livraison rue Didouche", "metadata": { "badge": "Matricule-77" },
            "return_url": "https://example.dz/Back-77", "success_url": "https://example.dz/Paid-77",
            "failure_url": "https://example.dz/Unpaid-77",
        });
        let paid = Customer::who_paid(&shop, with(order(), texts)).await;
        paid.ask_for_mail("typed-address@example.dz").await;
        let refund = |key, reason| {
            Reply::to(shop.operation(
                &paid.id,
                "refunds",
                key,
                json!({ "amount": 100, "reason": reason }),
            ))
        };
        refund("Key-Of-Hers", "Moved to Tlemcen").await.json(200);
        let late = Customer::of_new(&shop, order()).await;
        let (_, review) = pay_late(&shop, &late.id).await;
        let decision = json!({ "resolution": "refund", "note": "Her cousin Ouerdia called" });
        (shop
            .server
            .post(&format!("/v1/reviews/{review}/close"), decision)
            .await)
            .json(200);
        let open = Customer::of_new(&shop, order()).await;
        let page = shop.attempt(&open.id).await;
        let customer = text(&shop.payment(&paid.id).await, "customer_id").to_owned();
        add_bills(&shop, &tab).await;
        buy_from_a_link(&shop, "Pupil-Sarah").await;
        let kept = json!({ "customer": { "email": "neighbour@example.dz" }, "description": "Neighbours-Order" });
        Customer::of_new(&shop, kept).await;

        let details = [
            "Benzaoui",
            "Hélène",
            "HELENE",
            "0550123456",
            "Cahier",
            "Didouche",
            "Matricule-77",
            "Back-77",
            "Paid-77",
            "Unpaid-77",
            "typed-address",
            "Tlemcen",
            "Ouerdia",
            "Echoed-Name",
            "Cantine de Sarah",
            "Cheque of Idir",
            "Sortie de Sarah",
            "Unconfirmed-Sheet",
            "Pupil-Sarah",
        ];
        until_dumped(database, &details).await;
        let money = |payment: serde_json::Value| {
            [
                "reference",
                "amount_captured",
                "amount_refunded",
                "paid_at",
                "attempts",
            ]
            .map(|it| payment[it].clone())
        };
        let before = money(shop.payment(&paid.id).await);
        assert_eq!(delete(&shop, &customer).await.status, 204);
        assert_gone(database, &details).await;
        assert_eq!(money(shop.payment(&paid.id).await), before);

        // The deliveries are still being tried, and the shop still answers with the name.
        refund("later", "Moved to Tlemcen").await.json(200);
        shop.gateway.pay(&page, cards::ACCEPTED).unwrap();
        shop.until_status(&open.id, "paid").await;
        shop.webhook
            .wait_for(shop.webhook.received().len() + 12)
            .await;
        shop.webhook.answer(200);
        shop.delivered(&open.id, "payment.paid").await;
        assert!(
            !shop
                .delivered(&paid.id, "payment.paid")
                .await
                .body
                .contains("Didouche")
        );
        assert_gone(database, &[&details[..], &["Key-Of-Hers"]].concat()).await;
        until_dumped(database, &["neighbour@example.dz", "Neighbours-Order"]).await;
    }

    #[ignore = "needs sqlite3 and pg_dump"]
    async fn b4_a_dump_holds_nothing_of_what_the_first_release_stored(database: &TestDatabase) {
        load(database, &fixtures().join("1")).await;
        let mut details = vec!["Nedjma", "example.dz/merci", "\"cart\"", "trop tard"];
        details.extend(["Old-Event", "old-address", "Old-Answer"]);
        add_what_the_fixture_lacks(database).await;
        until_dumped(database, &details).await;

        let gateway = satim_simulator::Simulator::start().await.unwrap();
        let folder = Folder::new(database).with(&format!(
            "gateway = {{ base_url = '{}', username = 'u', password = 'p', terminal_id = 'E1' }}",
            gateway.base_url()
        ));
        for reference in ["open", "refunded", "reviewed"] {
            run(&folder, &format!("payments erase {reference}"), 0).await;
        }
        assert_gone(database, &details).await;
        let refunded = run(&folder, "payments show refunded --json", 0)
            .await
            .json();
        assert_eq!(refunded["amount_refunded"], "500.00");
    }
);

/// A series whose first bill is being paid, an imported bill that is settled, and a sheet that waits.
async fn add_bills(shop: &Shop, tab: &Tab) {
    let monthly = json!({
        "reference": "canteen", "amount": "900", "customer": order()["customer"],
        "description": "Cantine de Sarah", "due_on": "2099-01-31", "repeat": "monthly",
    });
    let monthly = shop.server.post("/v1/bills", monthly).await.json(201);
    let paying = format!("/v1/bills/{}/payments", text(&monthly, "id"));
    shop.server.post(&paying, json!({})).await.json(201);

    let sheet = |reference, description| {
        let person = "Hélène <Benzaoui>,h.benzaoui@example.dz,0550123456";
        format!(
            "reference,name,email,phone,amount,description\n{reference},{person},700,{description}\n"
        )
    };
    imported(&shop.server, &sheet("outing", "Sortie de Sarah")).await;
    let outing = shop
        .server
        .get("/v1/bills?reference=outing")
        .await
        .json(200);
    let settling = format!("/v1/bills/{}/settle", text(&outing["data"][0], "id"));
    (shop
        .server
        .post(&settling, json!({ "note": "Cheque of Idir" }))
        .await)
        .json(200);
    upload(tab, "", &sheet("next", "Unconfirmed-Sheet")).await;
}

/// Rows as that release wrote them: a description in events, an answer to them, and a queued e-mail.
async fn add_what_the_fixture_lacks(database: &TestDatabase) {
    let refunded = "(SELECT id FROM pay_payments WHERE reference = 'refunded')";
    let sql = format!(
        r#"UPDATE inbox_events SET body = replace(body, '"description":null', '"description":"Old-Event"')
           WHERE subject = {refunded};
           UPDATE inbox_attempts SET excerpt = 'Old-Answer' WHERE job IN
               (SELECT id FROM inbox_jobs WHERE event IN (SELECT seq FROM inbox_events WHERE subject = {refunded}));
           INSERT INTO inbox_jobs (app, environment, kind, payload, priority, run_at, created_at)
           VALUES ('shop', 'test', 'receipt_mail',
                   '{{"payment":"' || {refunded} || '","to":"old-address@example.dz","id":"00ff"}}', 0, 0, 0);"#
    );
    let status = match database.is_postgres() {
        true => Command::new("psql")
            .args(["--quiet", "--dbname", database.url(), "--command", &sql])
            .status(),
        false => Command::new("sqlite3")
            .args([database.url(), &sql])
            .status(),
    };
    assert!(status.await.unwrap().success());
}
