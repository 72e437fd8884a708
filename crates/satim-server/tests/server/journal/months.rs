//! Across the end of a month, on a clock that libfaketime moves.

use jiff::Timestamp;
use satim_simulator::cards;
use serde_json::json;
use testkit::TestDatabase;

use super::files::cells;
use super::refund;
use crate::clocks::WrongClock;
use crate::console::tab::{Tab, assert_says};
use crate::console::{FULL, OPERATORS};
use crate::harness::{Shop, text};

fn seconds_until(time: &str) -> i32 {
    let wait = time
        .parse::<Timestamp>()
        .unwrap()
        .duration_since(Timestamp::now());
    wait.as_secs().try_into().unwrap()
}

async fn files_of(shop: &Shop, month: &str) -> Vec<Vec<u8>> {
    let (tab, mut files) = (Tab::of(&shop.server, FULL).await, Vec::new());
    for format in ["xlsx", "csv", "pdf"] {
        let file = tab
            .get(&format!("/journal/export?month={month}&format={format}"))
            .await;
        assert_eq!(file.status, 200);
        files.push(file.body);
    }
    files
}

fn amounts(files: &[Vec<u8>]) -> Vec<String> {
    cells(files[0].clone())[1..]
        .iter()
        .map(|row| row[1].to_string())
        .collect()
}

#[tokio::test]
#[ignore = "needs libfaketime"]
async fn k1_decembers_files_are_the_same_before_and_after_january() {
    let database = TestDatabase::sqlite();
    let mut shop = Shop::open_with(&database, &OPERATORS).await;
    let clock = WrongClock::new(&shop.folder, seconds_until("2026-12-27T10:00:00Z"));
    shop.server.kill().await;
    shop.server = clock.serve(&shop.folder).await;
    let link =
        json!({ "reference": "link", "amount": "18500", "expires_at": "2027-01-20T00:00:00Z" });
    let link = shop.create_with(link).await;
    let sale = shop
        .create_with(json!({ "reference": "sale", "amount": "5000" }))
        .await;
    let (link, sale) = (text(&link, "id"), text(&sale, "id"));
    shop.pay(sale, cards::ACCEPTED).await;
    shop.until_status(sale, "paid").await;
    let under_way = files_of(&shop, "2026-12").await;
    clock.set(seconds_until("2026-12-31T23:05:00Z"));
    let december = files_of(&shop, "2026-12").await;
    assert_eq!(amounts(&december), ["5000"]);
    assert!(under_way[..2] == december[..2]);
    assert!(
        under_way[2] != december[2],
        "a summary says when its month is not over"
    );

    clock.set(seconds_until("2027-01-06T10:00:00Z"));
    shop.pay(link, cards::ACCEPTED).await;
    shop.until_status(link, "paid").await;
    refund(&shop, sale, 2000).await;
    assert_eq!(
        amounts(&files_of(&shop, "2027-01").await),
        ["18500", "-2000"]
    );
    assert!(files_of(&shop, "2026-12").await == december);

    let tab = Tab::of(&shop.server, FULL).await;
    let months = tab.page("/journal").await;
    let (january, december) = months.split_once("December 2026").unwrap();
    assert_says(january, "16,500.00 DZD");
    assert_says(december, "5,000.00 DZD");
    assert!(!december.contains("3,000.00") && !december.contains("In progress"));
    let today = tab.page("").await;
    assert_says(today.split_once("Taken in 30 days").unwrap().0, "16,500.00");
    assert_says(&today, "27/12/2026 · 5,000.00 DZD");
}
