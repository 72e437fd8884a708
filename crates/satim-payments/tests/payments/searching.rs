//! `Filter::matching`: what a person types finds the payment.

use futures_util::future::join_all;
use jiff::{SignedDuration, Timestamp};
use satim_payments::{Capture, Filter, Status};
use satim_simulator::cards;
use testkit::{TestDatabase, on_both_engines};

use crate::shop::{Shop, opening_time};

/// The references on every page, newest first.
async fn references(shop: &Shop, filter: &Filter) -> Vec<String> {
    let (mut found, mut cursor) = (Vec::new(), None);
    loop {
        let page = shop.payments.list(filter, cursor.as_deref(), 100);
        let page = page.await.unwrap();
        found.extend(page.payments.into_iter().map(|it| it.reference));
        cursor = page.next_cursor;
        if cursor.is_none() {
            return found;
        }
    }
}

fn matching(typed: &str) -> Filter {
    let mut filter = Filter::default();
    filter.matching = Some(typed.into());
    filter
}

async fn count(shop: &Shop, table: &str) -> i64 {
    let query = (shop.outbox.database()).query(format!("SELECT COUNT(*) AS n FROM {table}"));
    query.one().await.unwrap().get("n").unwrap()
}

/// Payment `n` is `F-n`, was made `n` seconds after this time, and is cancelled if 97 divides `n`.
fn dawn() -> Timestamp {
    opening_time() - SignedDuration::from_hours(5)
}

/// Stores those of the payments 1 to 6,000 that meet the condition.
async fn store(shop: &Shop, place: &TestDatabase, condition: &str) {
    let time = "$3 + CAST(n AS BIGINT) * 1000000";
    let digits = match place.is_postgres() {
        true => format!("lpad(to_hex({time}), 16, '0')"),
        false => format!("printf('%016x', {time})"),
    };
    let insert = format!(
        "WITH RECURSIVE counted (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < 6000)
         INSERT INTO pay_payments SELECT $1, $2, 'pay_' || {digits} || '0000000000000000', 'F-' || n,
            CASE WHEN n % 97 = 0 THEN 'cancelled' ELSE 'expired' END, 100000, 0, 0,
            'DZD', NULL, 'fr', 'automatic', NULL, '{{}}', 'f' || n, 1, {time}, {time}, NULL,
            NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL
         FROM counted WHERE {condition}"
    );
    let query = shop.outbox.database().scoped(insert).bind(dawn());
    query.execute().await.unwrap();
}

on_both_engines!(
    async fn a_payment_is_found_however_its_names_are_typed(database: &TestDatabase) {
        const INVOICE: &str = "FACTURE-2026-000101";
        const OTHERS: [&str; 3] = ["Été_100%", "فاتورة ٧٧", "\u{200f}x-۸۸"];
        let shop = Shop::open(database).await;
        let id = shop.create(INVOICE, Capture::Automatic).await;
        let page = shop.payments.start_attempt(&id).await.unwrap();
        let order = page.order_id.to_string();
        shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
        shop.sync(&id).await;
        for reference in OTHERS {
            shop.create(reference, Capture::Automatic).await;
        }
        let attempt = shop.get(&id).await.attempts.remove(0);
        let code = attempt.approval_code.unwrap();
        let in_arabic = |digit: char| match digit.to_digit(10) {
            Some(value) => char::from_u32('٠' as u32 + value).unwrap(),
            None => digit.to_ascii_lowercase(),
        };
        let searches = [
            ("000101", INVOICE),
            ("2026-0001", INVOICE),
            ("ture-20", INVOICE),
            ("٢٠٢٦-٠٠٠١٠١", INVOICE),
            ("۰۰۰۱۰۱", INVOICE),
            ("\u{200f}facture-2026-000101\u{200e} ", INVOICE),
            (&code, INVOICE),
            (&code.chars().map(in_arabic).collect::<String>(), INVOICE),
            (&attempt.order_number.as_str().to_uppercase(), INVOICE),
            (&format!("\u{2067}{order}\u{2069}"), INVOICE),
            (&id.as_str().to_uppercase(), INVOICE),
            ("éTÉ", OTHERS[0]),
            ("ete", OTHERS[0]),
            ("%", OTHERS[0]),
            ("_", OTHERS[0]),
            ("تورة 77", OTHERS[1]),
            ("X-88", OTHERS[2]),
        ];

        for blocks in [0, 1] {
            assert_eq!(count(&shop, "pay_search_blocks").await, blocks);
            for (typed, reference) in searches {
                let found = references(&shop, &matching(typed)).await;
                assert_eq!(found, [reference], "{typed}");
            }
            for typed in ["000102", "a\0b", "' OR '1'='1", "101\nete", "?"] {
                assert_eq!(references(&shop, &matching(typed)).await, [""; 0]);
            }
            let mut exact = Filter::default();
            exact.reference = Some("000101".into());
            assert_eq!(references(&shop, &exact).await, [""; 0]);
            exact.search = exact.reference.take();
            assert_eq!(references(&shop, &exact).await, [""; 0]);

            if blocks == 0 {
                let more: Vec<_> = (0..512).map(|n| format!("more/{n}")).collect();
                join_all(more.iter().map(|it| shop.create(it, Capture::Automatic))).await;
                assert_eq!(count(&shop, "pay_search_queue").await, 4);
            }
        }
    }

    async fn every_match_comes_once_and_in_order_even_if_it_was_stored_late(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        for late in ["n % 3 = 0", "n % 3 = 1", "n % 3 = 2"] {
            store(&shop, database, late).await;
            tokio::join!(shop.restart(), shop.restart());
        }
        assert_eq!(count(&shop, "pay_search_blocks").await, 6000 / 512);
        assert_eq!(count(&shop, "pay_search_queue").await, 6000 % 512);

        let at = |n| Some(dawn() + SignedDuration::from_secs(n));
        for (typed, status, period) in [
            ("f-", None, 2500..2900),
            ("f-", Some(Status::Cancelled), 0..7000),
            ("77", None, 0..7000),
            ("9", Some(Status::Cancelled), 970..5044),
            ("-59", Some(Status::Expired), 0..7000),
            ("f", Some(Status::Paid), 0..7000),
        ] {
            let mut filter = matching(typed);
            filter.status = status;
            (filter.created_from, filter.created_before) = (at(period.start), at(period.end));
            let status_of = |n| [Status::Expired, Status::Cancelled][usize::from(n % 97 == 0)];
            let expected: Vec<_> = (1..=6000)
                .rev()
                .filter(|n| period.contains(n) && status.is_none_or(|it| it == status_of(*n)))
                .map(|n| format!("F-{n}"))
                .filter(|reference| reference.contains(&typed.to_uppercase()))
                .collect();
            assert_eq!(references(&shop, &filter).await, expected, "{typed}");
        }
    }
);
