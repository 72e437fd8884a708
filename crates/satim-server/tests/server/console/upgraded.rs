//! The console, on the books of the first release.

use testkit::{TestDatabase, on_both_engines};

use super::open;
use super::tab::assert_says;
use crate::harness::open_tables;
use crate::stored_data::{fixtures, load};

on_both_engines!(
    async fn old_payments_are_searched_and_their_reversals_counted(database: &TestDatabase) {
        load(database, &fixtures().join("1")).await;
        let tables = open_tables(database.url()).await;
        // 23:30 by UTC on the first of March 2026, which is the next day in Algiers.
        let reverse = "UPDATE pay_payments SET status = 'reversed', paid_at = 1772407800000000
                       WHERE reference = 'unknown-refund'";
        tables.query(reverse).execute().await.unwrap();

        let (_shop, tab) = open(database).await;
        let found = tab.page("/payments?search=FUND").await;
        assert_says(&found, ">refunded</bdi>");
        assert_says(&found, ">unknown-refund</bdi>");
        assert!(!found.contains(">refused</bdi>"));
        let counted = tables.query("SELECT day, reversed FROM pay_takings WHERE reversed <> 0");
        let counted: Vec<(String, i64)> = (counted.all().await.unwrap().iter())
            .map(|row| (row.get("day").unwrap(), row.get("reversed").unwrap()))
            .collect();
        assert_eq!(counted, [("2026-03-02".into(), 1)]);
    }
);
