//! `Payments::create_in`: a payment and the caller's own rows exist together, or not at all.

use satim_inbox::{Database, Environment, Scope};
use satim_payments::Status;
use satim_simulator::cards;
use testkit::{TestDatabase, on_both_engines};

use crate::details::order;
use crate::shop::{Shop, dinars, minutes};

/// How many orders, payments, customers, lines of timelines and payments' jobs there are.
async fn counts(database: &Database) -> Vec<i64> {
    let mut counts = Vec::new();
    for rows in [
        "orders",
        "pay_payments",
        "pay_customers",
        "pay_history",
        "inbox_jobs WHERE kind = 'payment'",
    ] {
        let count = database.query(format!("SELECT COUNT(*) AS n FROM {rows}"));
        counts.push(count.one().await.unwrap().get("n").unwrap());
    }
    counts
}

on_both_engines!(
    async fn a_payment_is_committed_or_rolled_back_with_the_callers_rows(place: &TestDatabase) {
        let shop = Shop::open(place).await;
        let (payments, database) = (&shop.payments, shop.outbox.database());
        let create = database.query("CREATE TABLE orders (payment TEXT)");
        create.execute().await.unwrap();
        let place_order = async |reference: &str| {
            let mut tx = database.begin().await.unwrap();
            let created = payments.create_in(&mut tx, order(reference)).await.unwrap();
            let insert = tx.query("INSERT INTO orders VALUES ($1)");
            insert
                .bind(created.payment.id.as_str())
                .execute()
                .await
                .unwrap();
            (tx, created)
        };

        let (tx, dropped) = place_order("order-1").await;
        assert_eq!(
            payments.get(&dropped.payment.id).await.unwrap_err().code(),
            "not_found"
        );
        drop(tx);
        assert_eq!(counts(database).await, [0; 5]);

        let (mut tx, kept) = place_order("order-1").await;
        assert!(kept.is_new);
        let repeat = payments.create_in(&mut tx, order("order-1")).await.unwrap();
        assert_eq!(
            (repeat.is_new, &repeat.payment.id),
            (false, &kept.payment.id)
        );
        // A refusal leaves the transaction usable, and no customer behind.
        let mut other = order("order-1");
        (other.amount, other.items) = (dinars(70), Vec::new());
        other.customer.as_mut().unwrap().email = Some("other@example.dz".into());
        let refused = payments.create_in(&mut tx, other).await;
        assert_eq!(refused.unwrap_err().code(), "reference_in_use");
        tx.commit().await.unwrap();
        assert_eq!(counts(database).await, [1; 5]);

        let (tx, unpaid) = place_order("order-2").await;
        tx.commit().await.unwrap();
        let page = shop.click(&kept.payment.id).await.unwrap();
        shop.gateway.pay(&page, cards::ACCEPTED).unwrap();
        assert_eq!(shop.sync(&kept.payment.id).await.status, Status::Paid);
        shop.skip(minutes(25 * 60));
        shop.work().await;
        assert_eq!(shop.get(&unpaid.payment.id).await.status, Status::Expired);

        let theirs = Scope::new("other", Environment::Test).unwrap();
        let theirs = Database::open(place.url(), theirs).await.unwrap();
        let mut tx = theirs.begin().await.unwrap();
        let refused = payments.create_in(&mut tx, order("order-3")).await;
        assert_eq!(refused.unwrap_err().field(), Some("transaction"));
    }
);
