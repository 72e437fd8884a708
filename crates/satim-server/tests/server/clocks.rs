//! A machine whose clock is really wrong abandons no page. libfaketime moves that of one process.

use std::path::PathBuf;

use jiff::Timestamp;
use satim_simulator::{Endpoint, cards};
use serde_json::json;
use testkit::{TestDatabase, eventually, on_both_engines};
use tokio::process::Command;

use crate::harness::{Folder, Server, Shop, text};
use crate::operating::metrics;

const HALF_AN_HOUR: [i32; 2] = [1800, -1800];
const CUSTOMERS: usize = 4;

/// The clock of the processes that it starts. They follow each change at once.
pub(crate) struct WrongClock(PathBuf);

impl WrongClock {
    pub(crate) fn new(folder: &Folder, seconds: i32) -> Self {
        let clock = Self(folder.path().join("clock"));
        clock.set(seconds);
        clock
    }

    pub(crate) fn set(&self, seconds: i32) {
        // It is read all the time, so it must never be seen half written.
        let next = self.0.with_extension("next");
        std::fs::write(&next, format!("{seconds:+}\n")).unwrap();
        std::fs::rename(next, &self.0).unwrap();
    }

    pub(crate) fn command(&self, folder: &Folder, arguments: &[&str]) -> Command {
        let library = format!(
            "/usr/lib/{}-linux-gnu/faketime/libfaketimeMT.so.1",
            std::env::consts::ARCH
        );
        assert!(std::fs::exists(&library).unwrap(), "there is no {library}");
        let mut command = folder.command(arguments);
        command
            .env("LD_PRELOAD", library)
            .env("FAKETIME_TIMESTAMP_FILE", &self.0);
        for switch in [
            "FAKETIME_NO_CACHE",
            "DONT_FAKE_MONOTONIC",
            "FAKETIME_DISABLE_SHM",
        ] {
            command.env(switch, "1");
        }
        command
    }

    pub(crate) async fn serve(&self, folder: &Folder) -> Server {
        Server::start(self.command(folder, &["serve"])).await
    }
}

/// Each payment's id, and its order's.
async fn open_pages(shop: &Shop, name: &str) -> Vec<(String, String)> {
    let mut pages = Vec::new();
    for number in 0..CUSTOMERS {
        let id = shop.create(&format!("{name}-{number}")).await;
        let order = shop.attempt(&id).await;
        pages.push((id, order));
    }
    pages
}

/// Customers take their time: a page that is wrongly given up has been by then.
async fn until_read_again(shop: &Shop, pages: &[(String, String)]) {
    let reads = |(_, order): &(String, String)| shop.calls(order, Endpoint::Acknowledge);
    let before: Vec<_> = pages.iter().map(reads).collect();
    eventually("three more reads of every page", || async {
        pages
            .iter()
            .zip(&before)
            .all(|(page, before)| reads(page) >= before + 3)
    })
    .await;
}

async fn pay_and_never_return(shop: &Shop, pages: &[(String, String)]) {
    until_read_again(shop, pages).await;
    for (_, order) in pages {
        shop.gateway.pay(order, cards::ACCEPTED).unwrap();
    }
    for (id, order) in pages {
        shop.delivered(id, "payment.paid").await;
        assert!(shop.order(order).acknowledged);
        assert_eq!(shop.event_types(id).await, ["payment.paid"]);
    }
}

async fn until_difference(server: &Server, seconds: i32) {
    let is_close = |shown: f64| (shown - f64::from(seconds)).abs() < 5.0;
    metrics::until(server, "satim_clock_difference_seconds", is_close).await;
}

async fn after_a_step(database: &TestDatabase, step: i32) {
    let mut shop = Shop::open(database).await;
    let clock = WrongClock::new(&shop.folder, 0);
    shop.server.kill().await;
    shop.server = clock.serve(&shop.folder).await;
    let mut pages = open_pages(&shop, "before").await;
    until_read_again(&shop, &pages).await;

    clock.set(step);
    pages.extend(open_pages(&shop, "after").await);
    pay_and_never_return(&shop, &pages).await;

    // SQLite has only the machine's time, and PostgreSQL keeps its own.
    let (in_the_books, in_the_metric) = if database.is_postgres() {
        (0, step)
    } else {
        (step, 0)
    };
    until_difference(&shop.server, in_the_metric).await;
    let payment = shop
        .create_with(json!({ "reference": "last", "amount": "1500" }))
        .await;
    let created_at: Timestamp = text(&payment, "created_at").parse().unwrap();
    let error = created_at.duration_since(Timestamp::now()).as_secs();
    assert!(error.abs_diff(in_the_books.into()) < 60, "{error}");
}

on_both_engines!(
    #[ignore = "needs libfaketime"]
    async fn p12_after_a_step_back_every_paid_page_is_told(database: &TestDatabase) {
        after_a_step(database, -1800).await;
    }

    #[ignore = "needs libfaketime"]
    async fn p12_after_a_step_forward_every_paid_page_is_told(database: &TestDatabase) {
        after_a_step(database, 1800).await;
    }
);

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs libfaketime, and PostgreSQL, named by SATIM_TEST_POSTGRES"]
async fn p12_an_instance_that_is_half_an_hour_off_on_postgres_is_reported_and_harmless() {
    for (skew, side) in HALF_AN_HOUR.into_iter().zip(["ahead of", "behind"]) {
        let database = TestDatabase::postgres().await;
        let mut shop = Shop::open(&database).await;
        let clock = WrongClock::new(&shop.folder, skew);
        let mut pages = open_pages(&shop, "right").await;
        let right = std::mem::replace(&mut shop.server, clock.serve(&shop.folder).await);
        pages.extend(open_pages(&shop, "wrong").await);
        pay_and_never_return(&shop, &pages).await;

        until_difference(&shop.server, skew).await;
        until_difference(&right, 0).await;
        let check = clock
            .command(&shop.folder, &["check"])
            .output()
            .await
            .unwrap();
        let said = String::from_utf8(check.stdout).unwrap();
        assert!(
            said.contains(&format!("seconds {side} the database's")),
            "{said}"
        );
        let said = shop.folder.run(&["check"]).await.stdout;
        assert!(said.contains("clock agrees"), "{said}");
    }
}
