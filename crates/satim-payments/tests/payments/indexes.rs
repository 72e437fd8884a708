//! Counts the database's own work, not time, to show that no query grows with the books.

use std::pin::pin;

use futures_util::{StreamExt, TryStreamExt};
use jiff::civil::date;
use satim_inbox::{Clock, Outbox};
use satim_payments::{
    Capture, CsvStyle, Filter, Period, Resolution, Status, app_of_checkout_token, overview_of_apps,
};
use satim_simulator::{Endpoint, Fault};
use testkit::{TestDatabase, on_both_engines};

use crate::meter::Meter;
use crate::shop::{Shop, client, minutes, opening_time, simulator};

/// Enough for the largest step, a search that reads the index's queue with its details. A table has 30,000.
const ROWS_A_STEP: i64 = 15_000;

/// Each was paid in February, refunded in part, and had a review. `key` is its 32 digits.
const FILL: [&str; 7] = [
    "INSERT INTO pay_movements SELECT $1, $2, 'mov_' || key, 'payment', 100000, 'DZD', $3 + n, 'pay_' || key,
        'old' || n, 'att_' || key, 'o' || n, 'old' || n, NULL, FALSE, FALSE FROM numbers",
    "INSERT INTO pay_customers SELECT $1, $2, 'cus_' || key, key, 'Person ' || n, NULL, NULL, 'PERSON' || n, $3, $3 FROM numbers",
    "INSERT INTO pay_payments SELECT $1, $2, 'pay_' || key, 'old' || n, 'partially_refunded', 100000, 100000, 100,
        'DZD', NULL, 'fr', 'automatic', NULL, '{}', key, 1, $3 + n, $3, $3 + n,
        'cus_' || key, NULL, NULL, NULL, NULL, NULL, NULL, NULL FROM numbers",
    r#"INSERT INTO pay_attempts SELECT $1, $2, 'pay_' || key, 0, 'att_' || key, 'o' || n, 'old' || n, 'form', 'refunded',
        NULL, NULL, 'AB' || n % 2, $3 + n, $3, TRUE, 'paying', '{"state":"none"}', '{}', NULL, NULL, FALSE, NULL FROM numbers"#,
    "INSERT INTO pay_operations SELECT $1, $2, 'pay_' || key, 0, 'op_' || key, 'att_' || key, 'refund', 100,
        NULL, 'succeeded', NULL, $3, NULL, NULL, FALSE, FALSE, NULL, NULL, NULL FROM numbers",
    r#"INSERT INTO pay_reviews SELECT $1, $2, 'pay_' || key, 0, 'rev_' || key, 'att_' || key, NULL, 'unknown_status',
        '{}', $3, '{"resolution":"dismiss","at":"2027-02-01T09:00:00Z"}' FROM numbers"#,
    "INSERT INTO pay_history (app, environment, payment_id, at, kind, subject, state)
     SELECT $1, $2, 'pay_' || key, $3, 'event', 'evt_' || key, 'payment.paid' FROM numbers",
];

/// `SATIM_PAYMENTS=1000000` tries larger books.
async fn fill(shop: &Shop) {
    let payments = std::env::var("SATIM_PAYMENTS").map_or(30_000, |it| it.parse::<u32>().unwrap());
    let numbers = format!(
        "WITH RECURSIVE counted (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < {payments}),
         numbers AS (SELECT n, '0000000000000000000000' || (1000000000 + n) AS key FROM counted)"
    );
    for insert in FILL {
        let query = shop.outbox.database().scoped(format!("{numbers} {insert}"));
        let query = query.bind(opening_time() - minutes(28 * 24 * 60));
        query.timeout(minutes(60)).execute().await.unwrap();
    }
    // A start packs the references that came behind the service's back.
    shop.restart().await;
}

/// Every call that a request, a job or a report makes. Gives those that read too many rows.
async fn costly_steps(
    shop: &Shop,
    meter: &Meter,
    with_customers: bool,
) -> Vec<(&'static str, i64)> {
    let mut costly = Vec::new();
    macro_rules! step {
        ($name:expr, $call:expr) => {{
            let before = meter.rows_read().await;
            let result = $call.await;
            let rows = meter.rows_read().await - before;
            if !(0..ROWS_A_STEP).contains(&rows) {
                costly.push(($name, rows));
            }
            result
        }};
    }
    let payments = &shop.payments;
    let (id, order) = step!("paying", shop.settled(Capture::Automatic));
    let payment = step!("by id", shop.get(&id));
    let order_id = order.parse().unwrap();
    step!(
        "by reference",
        shop.create(&payment.reference, Capture::Automatic)
    );
    step!(
        "by token",
        payments.get_by_checkout_token(&payment.checkout_token)
    )
    .unwrap();
    let database = shop.outbox.database();
    step!(
        "app by token",
        app_of_checkout_token(database, &payment.checkout_token)
    )
    .unwrap();
    step!("overview", overview_of_apps(database, date(2027, 3, 1))).unwrap();
    step!("by order", payments.get_by_order_id(&order_id)).unwrap();
    shop.gateway.fault(Endpoint::Refund, Fault::Http(503));
    step!("refund", shop.refund(&id, "key", Some(100))).unwrap();
    step!("attention", payments.attention()).unwrap();

    type Set<'a> = &'a dyn Fn(&mut Filter);
    let filters: [(&str, Set); 19] = [
        ("list", &|_| ()),
        ("reference", &|it| it.reference = Some("old7".into())),
        ("search", &|it| it.search = Some("old7".into())),
        ("rare part", &|it| it.matching = Some("LD2345".into())),
        ("common part", &|it| it.matching = Some("ld".into())),
        ("scattered part", &|it| it.matching = Some("777".into())),
        ("absent part", &|it| it.matching = Some("none".into())),
        ("common approval code", &|it| {
            it.matching = Some("ab1".into())
        }),
        ("common part and rare status", &|it| {
            (it.matching, it.status) = (Some("ld".into()), Some(Status::Reversed))
        }),
        ("rare part and common status", &|it| {
            (it.matching, it.status) = (Some("ld2345".into()), Some(Status::PartiallyRefunded))
        }),
        ("rare status", &|it| it.status = Some(Status::Reversed)),
        ("common status", &|it| {
            it.status = Some(Status::PartiallyRefunded)
        }),
        ("in review", &|it| it.in_review = Some(true)),
        ("not in review", &|it| it.in_review = Some(false)),
        ("unknown operation", &|it| it.unknown_operation = true),
        ("set aside", &|it| it.set_aside = true),
        ("period", &|it| {
            (it.created_from, it.created_before) = (Some(opening_time()), Some(payments.now()))
        }),
        ("status and reference", &|it| {
            (it.status, it.reference) = (Some(Status::PartiallyRefunded), Some("old7".into()))
        }),
        ("status and review", &|it| {
            (it.status, it.in_review) = (Some(Status::PartiallyRefunded), Some(true))
        }),
    ];
    for (name, set) in filters {
        let mut filter = Filter::default();
        set(&mut filter);
        step!(name, payments.list(&filter, None, 100)).unwrap();
        step!(name, payments.list(&filter, Some(id.as_str()), 100)).unwrap();
    }
    step!("review", shop.close(&id, Resolution::Succeeded)).unwrap();
    step!("adopting", payments.adopt(&order_id, None, None)).unwrap();
    let unsent = shop
        .create(&format!("unsent-{order}"), Capture::Automatic)
        .await;
    shop.gateway.fault(Endpoint::Register, Fault::Http(503));
    step!("failed registration", shop.click(&unsent)).unwrap_err();
    let together = async { tokio::join!(payments.sync(&id), payments.sync(&unsent)) };
    step!("changes that share a commit", together).0.unwrap();
    step!("timeline", payments.timeline(&id)).unwrap();

    let year = Period::new(date(2027, 1, 1), date(2027, 12, 31)).unwrap();
    let day = Period::new(date(2027, 3, 1), date(2027, 3, 1)).unwrap();
    step!("day totals", payments.day_totals(year)).unwrap();
    step!("days of the journal", payments.journal_days(year)).unwrap();
    step!(
        "start of the journal",
        payments.movements(None, None, None, 100)
    )
    .unwrap();
    let since = Some(day.start());
    step!(
        "end of the journal",
        payments.movements(since, None, None, 100)
    )
    .unwrap();
    step!("refusals", payments.refusals(year)).unwrap();
    step!("count of a day", payments.count_to_reconcile(day)).unwrap();
    let start = payments.reconcile(year).take(1).try_collect::<Vec<_>>();
    step!("start of a reconciliation", shop.attend(start)).unwrap();
    let mut export = pin!(payments.export_csv(Filter::default(), CsvStyle::Comma));
    step!("start of an export", export.try_next()).unwrap();
    // The first rounds leave these out, so that the tables are analysed with a row or two.
    if !with_customers {
        return costly;
    }
    let theirs = crate::details::order(&format!("detailed-{order}"));
    let theirs = step!("with a customer", payments.create(theirs))
        .unwrap()
        .payment;
    let mut filter = Filter::default();
    filter.customer_id.clone_from(&theirs.customer_id);
    step!("by customer", payments.list(&filter, None, 100)).unwrap();
    for typed in ["", "person", "person 2345", "0550 12", "nobody"] {
        step!("customers", payments.find_customers(typed, None, 100)).unwrap();
    }
    let customer = theirs.customer_id.unwrap();
    step!("erasure", payments.erase_customer(&customer, None)).unwrap();
    step!("erasure of a payment", payments.erase(&unsent, None)).unwrap();
    step!(
        "retention",
        payments.release_unused_customers(payments.now(), "")
    )
    .unwrap();

    costly
}

on_both_engines!(
    async fn no_query_reads_a_whole_table(place: &TestDatabase) {
        let meter = Meter::open(place).await;
        let (database, gateway) = (meter.database.clone(), simulator().await);
        let outbox = Outbox::new(database.clone().with_clock(Clock::manual(opening_time())));
        let shop = Shop::assemble(outbox, client(&gateway), gateway).await;
        let analyze = || database.query("ANALYZE").timeout(minutes(60)).execute();

        // PostgreSQL settles on a plan after five runs of a statement.
        for round in 0..7 {
            if round == 1 && place.is_postgres() {
                for table in [
                    "payments",
                    "attempts",
                    "operations",
                    "reviews",
                    "history",
                    "movements",
                    "customers",
                ] {
                    let no_surprises =
                        format!("ALTER TABLE pay_{table} SET (autovacuum_enabled = false)");
                    database.query(no_surprises).execute().await.unwrap();
                }
                // The worst that autovacuum can do: note that the tables hold a row or two.
                analyze().await.unwrap();
            }
            costly_steps(&shop, &meter, false).await;
        }
        fill(&shop).await;
        let mut with_stale_statistics = costly_steps(&shop, &meter, false).await;
        if place.is_postgres() {
            // A new connection makes its plans from the same old figures.
            database.query("DISCARD PLANS").execute().await.unwrap();
            let mut replanned = costly_steps(&shop, &meter, true).await;
            // Until autovacuum catches up, a reconciliation may read the table. Nobody waits on it.
            replanned.retain(|it| !["count of a day", "start of a reconciliation"].contains(&it.0));
            with_stale_statistics.extend(replanned);
            // What a sample of large books finds, when nearly all of them have one status.
            let one_status = "ALTER TABLE pay_payments ALTER status SET (n_distinct = 1)";
            database.query(one_status).execute().await.unwrap();
        }
        analyze().await.unwrap();
        assert_eq!(
            (
                with_stale_statistics,
                costly_steps(&shop, &meter, true).await
            ),
            (vec![], vec![])
        );
    }
);
