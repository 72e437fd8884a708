//! Orders that outlive their simulator. Nothing is saved at a stop, so each stop is like a kill.

use std::io::ErrorKind;
use std::path::PathBuf;

use jiff::Timestamp;
use satim_simulator::{Endpoint, Order, Simulator, SimulatorBuilder, Status, cards};
use tempfile::TempDir;

use crate::bench::{AMOUNT, Bench, START, code, minutes};

/// What the first version of the file holds for an order that was paid, and partly refunded.
const FIRST_FORMAT: &str = r#"{"clock_advanced":{"secs":60,"nanos":0}}
{"order":{"id":"abc","terms":{"number":"N1","amount":150000,"currency":"012","language":"french","pre_auth":false,"description":"","params":{},"return_url":"https://shop.example/return","fail_url":null,"callback_url":null,"request_id":null,"origin":"http://127.0.0.1:8081","registered_at":"2027-03-01T10:00:00Z","expires_at":"2027-03-01T10:20:00Z"},"approval_code":7,"standing":{"status":4,"outcome":"approved","card":["6280581110007215","approved"],"captured":150000,"refunded":50000,"paid_at":"2027-03-01T10:00:00Z"},"history":[],"acknowledged":true,"acknowledge_by":null,"closed":false,"stalled":false,"wrong_passwords":0}}
"#;

struct Disk(TempDir);

impl Disk {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn file(&self) -> PathBuf {
        self.0.path().join("orders.jsonl")
    }

    fn builder(&self, minutes_later: u64) -> SimulatorBuilder {
        let now = START.parse::<Timestamp>().unwrap() + minutes(minutes_later);
        let builder = Simulator::builder().seed(1).frozen_at(now);
        builder.orders_file(self.file())
    }

    async fn start(&self, minutes_later: u64) -> Bench {
        Bench::of(self.builder(minutes_later)).await
    }
}

fn without_calls(mut orders: Vec<Order>) -> Vec<Order> {
    orders.iter_mut().for_each(|order| order.calls.clear());
    orders
}

#[tokio::test]
async fn every_kind_of_order_reads_the_same_after_a_restart_and_goes_on() {
    let disk = Disk::new();
    let first = disk.start(0).await;
    let (paid, held) = (first.paid(&[]).await, first.held(&[]).await);
    first.ask(Endpoint::Acknowledge, &paid).await;
    first.move_money(Endpoint::Refund, &paid, "50000").await;
    first.reverse(&first.paid(&[]).await).unwrap();
    first
        .pay(&first.registered(&[]).await, cards::LOST)
        .unwrap();
    let stalled = first.registered(&[]).await;
    first.stall_authentication(&stalled).unwrap();
    let open = first.registered(&[("description", "كتب\nlivres")]).await;
    first.advance(minutes(5));

    let second = disk.start(0).await;
    assert_eq!(second.now(), first.now());
    assert_eq!(second.orders(), without_calls(first.orders()));
    for Order { id, .. } in first.orders() {
        let read = async |bench: &Bench| bench.ask(Endpoint::StatusExtended, &id).await;
        assert_eq!(read(&second).await, read(&first).await);
    }
    assert_eq!(second.undo_refund(&paid).unwrap().remaining, AMOUNT);
    assert_eq!(second.deposit(&held, 0).unwrap().captured, AMOUNT);
    assert_eq!(second.pay(&open, cards::ACCEPTED).unwrap().captured, AMOUNT);

    let repeat = [("orderNumber", "N0")];
    let repeated = second.registration(Endpoint::Register, &repeat).await;
    assert_eq!(code(&repeated), 1);
    second.registered(&[("orderNumber", "new")]).await;
    let third = disk.start(0).await;
    assert_eq!(third.orders(), without_calls(second.orders()));
    assert_eq!(third.orders().len(), first.orders().len() + 1);
}

#[tokio::test]
async fn what_fell_due_while_it_was_stopped_has_happened_a_month_later() {
    let disk = Disk::new();
    let first = disk.start(0).await;
    let acknowledged = first.paid(&[]).await;
    first.ask(Endpoint::Acknowledge, &acknowledged).await;
    first.paid(&[]).await;
    first.registered(&[]).await;
    drop(first);

    let orders = disk.start(31 * 24 * 60).await.orders();
    let statuses: Vec<_> = orders.iter().map(|order| order.status).collect();
    assert_eq!(statuses, [Status::Paid, Status::Reversed, Status::Declined]);
}

#[tokio::test]
async fn reading_an_order_does_not_grow_the_file() {
    let disk = Disk::new();
    let bench = disk.start(0).await;
    let id = bench.registered(&[]).await;
    let before = std::fs::read(disk.file()).unwrap();
    bench.ask(Endpoint::Acknowledge, &id).await;
    assert_eq!(std::fs::read(disk.file()).unwrap(), before);
}

#[tokio::test]
async fn a_write_that_was_cut_short_is_dropped_and_harms_no_later_one() {
    let disk = Disk::new();
    std::fs::write(disk.file(), format!("{FIRST_FORMAT}{{\"order\":{{\"id")).unwrap();
    let refunded = disk.start(0).await.refund("abc", 20_000).unwrap();
    assert_eq!(refunded.remaining, 80_000);
    assert_eq!(disk.start(0).await.truth("abc"), refunded);
}

#[tokio::test]
async fn a_damaged_file_is_named_with_its_line_and_left_as_it_is() {
    let disk = Disk::new();
    for (damaged, line) in [
        ("\0\0\0".to_owned(), 1),
        (FIRST_FORMAT.replace("\"terms\"", ""), 2),
        (FIRST_FORMAT.replace(":50000", ":150001"), 2),
        (format!("{FIRST_FORMAT}<<<<<<<\n{FIRST_FORMAT}"), 3),
    ] {
        std::fs::write(disk.file(), &damaged).unwrap();
        let error = disk.builder(0).start().await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidData);
        let named = format!("{}: line {line} is damaged", disk.file().display());
        assert_eq!(error.to_string(), named);
        assert_eq!(std::fs::read_to_string(disk.file()).unwrap(), damaged);
    }
}
