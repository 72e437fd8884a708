//! The simulator's orders last as long as the database.

use std::net::TcpListener;

use nix::sys::signal::Signal;
use reqwest::Method;
use satim_simulator::cards;
use serde_json::json;

use super::{Dev, ON_A_FREE_PORT, Sale};
use crate::harness::{Folder, Reply, client, text};

const ORDERS_FILE: &str = ".satim-dev/orders.jsonl";

/// A payment in each state in which the gateway has its money, or has had it.
struct Trade {
    paid: Sale,
    partly_refunded: Sale,
    held: Sale,
    partly_captured: Sale,
    released: Sale,
}

impl Trade {
    async fn make(dev: &Dev) -> Self {
        let trade = Self {
            paid: dev.paid("paid").await,
            partly_refunded: dev.paid("partly-refunded").await,
            held: dev.held("held").await,
            partly_captured: dev.held("partly-captured").await,
            released: dev.held("released").await,
        };
        dev.refund(&trade.partly_refunded, "500", "500.00").await;
        dev.capture(&trade.partly_captured, "900.00").await;
        dev.act(&trade.released.id, "cancel", json!({})).await;
        dev.until(&trade.released, "status", "reversed").await;
        trade
    }

    async fn go_on(&self, dev: &Dev) {
        dev.refund(&self.paid, "1500", "1500.00").await;
        dev.refund(&self.partly_refunded, "200", "700.00").await;
        dev.capture(&self.held, "1000.00").await;
        dev.refund(&self.partly_captured, "900", "900.00").await;
        dev.act(&self.released.id, "sync", json!({})).await;
        dev.paid("after-the-restart").await;

        // An order that the gateway lacks is noted at once, and becomes a review much later.
        let timeline = format!("payments/{}/timeline", self.released.id);
        let timeline = dev.api(Method::GET, &timeline, None).await.to_string();
        assert!(!timeline.contains("not_found"), "{timeline}");
        let orders = client().get(format!("{}/_simulator/orders", dev.simulator_url));
        let orders = Reply::to(orders).await.json(200)["data"].take();
        for (sale, status, remaining) in [
            (&self.paid, 4, 0),
            (&self.partly_refunded, 4, 80_000),
            (&self.held, 2, 100_000),
            (&self.partly_captured, 4, 0),
            (&self.released, 3, 0),
        ] {
            let mut orders = orders.as_array().unwrap().iter();
            let order = orders.find(|order| order["id"] == sale.order).unwrap();
            assert_eq!([&order["status"], &order["remaining"]], [status, remaining]);
        }
    }
}

/// Fills in the card page's two forms, and gives where the customer is then sent.
async fn pay_on_page(form_url: &str) -> String {
    let submit = |field| Reply::to(client().post(form_url).form(&[field]));
    submit(("card", cards::ACCEPTED)).await;
    let done = submit(("password", cards::PASSWORD)).await;
    done.header("location").into()
}

#[tokio::test]
async fn payments_holds_and_refunds_go_on_after_ctrl_c_and_after_a_kill() {
    for signal in [Signal::SIGINT, Signal::SIGKILL] {
        let folder = Folder::empty();
        let first = Dev::start(&folder, &[]).await;
        let trade = Trade::make(&first).await;
        first.process.end(signal).await;
        trade.go_on(&Dev::start(&folder, &[]).await).await;
    }
}

#[tokio::test]
async fn the_example_link_and_bills_are_made_once() {
    let folder = Folder::empty();
    let first = Dev::start(&folder, &[]).await;
    let late = first.api(Method::GET, "bills?late=true", None).await["data"][0].clone();
    let line = first.process.line_with("Bill, late").await;
    assert!(line.ends_with(late["url"].as_str().unwrap()), "{line}");
    let correction = serde_json::json!({ "amount": "100" });
    let path = format!("bills/{}", late["id"].as_str().unwrap());
    first.api(Method::PATCH, &path, Some(correction)).await;
    let link = first.process.line_with("Permanent link").await;
    first.process.end(Signal::SIGKILL).await;

    let second = Dev::start(&folder, &[]).await;
    let (_, token) = link.rsplit_once("/pay/link/").unwrap();
    assert!(
        second
            .process
            .line_with("Permanent link")
            .await
            .ends_with(token)
    );
    let summary = second.api(Method::GET, "bills/summary", None).await;
    assert_eq!(summary["totals"]["open"]["count"], 3);
    assert_eq!(summary["totals"]["late"]["amount"], "100.00");
}

#[cfg(target_os = "linux")]
#[tokio::test]
#[ignore = "needs libfaketime"]
async fn they_go_on_a_month_later() {
    let folder = Folder::empty();
    let first = Dev::start(&folder, &[]).await;
    let trade = Trade::make(&first).await;
    first.process.end(Signal::SIGKILL).await;

    let clock = crate::clocks::WrongClock::new(&folder, 32 * 24 * 3600);
    trade
        .go_on(&Dev::of(clock.command(&folder, &ON_A_FREE_PORT)).await)
        .await;
}

#[tokio::test]
async fn an_open_card_page_can_be_paid_and_leads_to_the_service_s_new_address() {
    let folder = Folder::empty();
    let first = Dev::start(&folder, &[]).await;
    let sale = first.open("order-1", "automatic").await;
    first.process.end(Signal::SIGKILL).await;

    let second = Dev::start(&folder, &[]).await;
    let way_back = pay_on_page(&sale.form_url).await;
    assert!(
        way_back.starts_with(&format!("{}/pay/", second.url)),
        "{way_back}"
    );
    second.until(&sale, "status", "paid").await;
}

#[tokio::test]
async fn if_the_simulator_s_port_is_taken_the_next_click_gets_a_page_that_works() {
    let folder = Folder::empty();
    let first = Dev::start(&folder, &[]).await;
    let (paid, open) = (
        first.paid("paid").await,
        first.open("open", "automatic").await,
    );
    first.process.end(Signal::SIGKILL).await;
    let _taken = TcpListener::bind(&first.simulator_url["http://".len()..]).unwrap();

    let second = Dev::start(&folder, &[]).await;
    let again = second.click(&open.id).await;
    assert!(again.form_url.starts_with(&second.simulator_url));
    pay_on_page(&again.form_url).await;
    second.until(&open, "status", "paid").await;
    second.refund(&paid, "500", "500.00").await;
}

#[tokio::test]
async fn a_payment_that_only_the_simulator_knew_of_at_the_kill_is_found() {
    let folder = Folder::empty();
    let first = Dev::start(&folder, &[]).await;
    let sale = first.open("order-1", "automatic").await;
    let outage = json!({ "endpoint": "*", "fault": "http_503", "until_cleared": true });
    first.control("faults", outage).await;
    pay_on_page(&sale.form_url).await;
    first.process.end(Signal::SIGKILL).await;

    Dev::start(&folder, &[])
        .await
        .until(&sale, "status", "paid")
        .await;
}

/// Without the file, the folder is also as release 0.1.0 left it.
#[tokio::test]
async fn a_damaged_orders_file_is_named_and_without_it_the_orders_are_rebuilt() {
    let folder = Folder::empty();
    let first = Dev::start(&folder, &[]).await;
    let trade = Trade::make(&first).await;
    let open = first.open("open", "automatic").await;
    first.process.end(Signal::SIGINT).await;

    let file = folder.write(ORDERS_FILE, "not JSON\n");
    let refused = folder.run(&ON_A_FREE_PORT).await;
    assert_eq!(refused.code, 1);
    let advice = format!("{ORDERS_FILE}: line 1 is damaged. Delete that file");
    assert!(refused.stderr.contains(&advice), "{refused:?}");

    std::fs::remove_file(file).unwrap();
    let second = Dev::start(&folder, &[]).await;
    trade.go_on(&second).await;
    second.pay(&second.click(&open.id).await, "paid").await;
}

#[tokio::test]
async fn the_payments_that_the_release_stored_can_be_refunded_and_captured() {
    let folder = Folder::empty();
    std::fs::create_dir(folder.path().join(".satim-dev")).unwrap();
    let released = crate::stored_data::fixtures().join("1/sqlite.db");
    folder.write(".satim-dev/dev.db", std::fs::read(released).unwrap());

    let dev = Dev::start(&folder, &[]).await;
    let stored = async |reference: &str| {
        let path = format!("payments?reference={reference}");
        let payment = dev.api(Method::GET, &path, None).await["data"][0].take();
        Sale {
            id: text(&payment, "id").into(),
            order: text(&payment["attempts"][0], "order_id").into(),
            form_url: String::new(),
        }
    };
    dev.refund(&stored("refunded").await, "100", "600.00").await;
    dev.capture(&stored("held").await, "100.00").await;
}
