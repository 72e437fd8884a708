//! The journal of movements.

use jiff::civil::date;
use satim_payments::{
    ALGIERS, Capture, Movement, NewOperation, NewPayment, PaymentId, Period, Resolution,
};
use satim_simulator::{Misreport, cards};
use testkit::{TestDatabase, on_both_engines};

use crate::shop::{Shop, dinars, minutes};

const DAY: u64 = 24 * 60;

pub(crate) async fn journal(shop: &Shop, period: Option<Period>) -> Vec<Movement> {
    let (from, before) = (period.map(|it| it.start()), period.map(|it| it.end()));
    let (mut all, mut cursor) = (Vec::new(), None);
    loop {
        let page = shop.payments.movements(from, before, cursor.as_deref(), 7);
        let page = page.await.unwrap();
        all.extend(page.movements);
        cursor = page.next_cursor;
        if cursor.is_none() {
            return all;
        }
    }
}

/// Leaves this app's journal as the migration of an older database does.
pub(crate) async fn forget_the_journal(shop: &Shop) {
    for sql in [
        "DELETE FROM pay_movements WHERE app = $1 AND environment = $2",
        "DELETE FROM pay_movement_days WHERE app = $1 AND environment = $2",
        "INSERT INTO pay_unbooked SELECT app, environment, id FROM pay_payments
         WHERE app = $1 AND environment = $2",
    ] {
        shop.outbox.database().scoped(sql).execute().await.unwrap();
    }
}

/// Also fails unless two instances that upgrade at once derive the same lines from the timelines.
async fn lines(shop: &Shop) -> Vec<String> {
    let line = |it: &Movement| {
        let marks = [(it.set_aside, " aside"), (it.internal, " internal")];
        let marks = String::from_iter(marks.iter().filter(|it| it.0).map(|it| it.1));
        let day = ALGIERS.to_datetime(it.at).day();
        format!("{day} {} {} {}{marks}", it.kind, it.amount, it.currency)
    };
    let written = journal(shop, None).await;
    forget_the_journal(shop).await;
    let upgrade = || satim_payments::migrate(shop.outbox.database());
    tokio::try_join!(upgrade(), upgrade()).unwrap();
    let derived = journal(shop, None).await;
    let whole = |it: &Movement| (it.at, it.order_number.clone(), line(it));
    assert_eq!(
        Vec::from_iter(derived.iter().map(whole)),
        Vec::from_iter(written.iter().map(whole))
    );
    written.iter().map(line).collect()
}

async fn paid_late(shop: &Shop) -> (PaymentId, String) {
    let (id, order) = shop.at_the_gateway(Capture::Automatic).await;
    shop.payments.cancel(&id, None).await.unwrap();
    shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
    shop.work().await;
    (id, order)
}

on_both_engines!(
    async fn k1_a_month_that_is_over_never_changes(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let create = async |reference, amount| {
            let mut new = NewPayment::new(reference, dinars(amount));
            new.expires_at = Some(shop.payments.now() + minutes(20 * DAY));
            shop.payments.create(new).await.unwrap().payment.id
        };
        let pay = async |id| {
            let order = shop.click(id).await.unwrap();
            shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
            shop.sync(id).await;
        };
        let [march, april] = [3, 4].map(|month| {
            let first = date(2027, month, 1);
            Period::new(first, first.last_of_month()).unwrap()
        });
        shop.skip(minutes(26 * DAY));
        let (link, sale) = (create("link", 18_500).await, create("sale", 5000).await);
        pay(&sale).await;
        let closed = journal(&shop, Some(march)).await;

        // 23:30 by UTC on the last day of March is April in Algiers.
        shop.skip(minutes(4 * DAY + 14 * 60 + 30));
        pay(&link).await;
        shop.refund(&sale, "key", Some(2000)).await.unwrap();
        assert_eq!(journal(&shop, Some(march)).await, closed);
        for (month, net) in [(march, 500_000), (april, 1_650_000)] {
            let movements = journal(&shop, Some(month)).await;
            let days = shop.payments.journal_days(month).await.unwrap();
            assert_eq!(
                movements.iter().map(|it| it.amount.centimes()).sum::<i64>(),
                net
            );
            assert_eq!(Vec::from_iter(days.iter().map(|it| it.sums.net())), [net]);
        }
    }

    async fn k2_each_refund_and_each_reversal_is_on_its_own_day(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (refunded, order) = shop.settled(Capture::Automatic).await;
        shop.skip(minutes(DAY));
        shop.refund(&refunded, "key", Some(300)).await.unwrap();
        shop.skip(minutes(DAY));
        shop.gateway.refund(&order, 70_000).unwrap();
        shop.sync(&refunded).await;
        shop.skip(minutes(DAY));
        let (reversed, order) = shop.settled(Capture::Automatic).await;
        shop.skip(minutes(DAY));
        shop.gateway.reverse(&order).unwrap();
        shop.sync(&reversed).await;
        assert_eq!(
            lines(&shop).await,
            [
                "1 payment 1000.00 DZD",
                "2 refund -300.00 DZD",
                "3 refund -700.00 DZD",
                "4 payment 1000.00 DZD",
                "5 reversal -1000.00 DZD"
            ]
        );
    }

    async fn k1_a_hold_moves_money_only_when_it_is_captured(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (captured, _) = shop.settled(Capture::Manual).await;
        let (released, order) = shop.settled(Capture::Manual).await;
        shop.skip(minutes(DAY));
        let capture = NewOperation::new("key").amount(Some(dinars(600)));
        shop.payments.capture(&captured, capture).await.unwrap();
        shop.gateway.reverse(&order).unwrap();
        shop.sync(&released).await;
        assert_eq!(lines(&shop).await, ["2 payment 600.00 DZD"]);
    }

    async fn k2_money_that_is_set_aside_is_marked_until_it_is_accepted(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = paid_late(&shop).await;
        shop.skip(minutes(DAY));
        shop.gateway.refund(&order, 10_000).unwrap();
        shop.sync(&id).await;
        shop.skip(minutes(DAY));
        shop.close(&id, Resolution::Accept).await.unwrap();
        shop.skip(minutes(DAY));
        let (id, _) = paid_late(&shop).await;
        shop.skip(minutes(DAY));
        shop.close(&id, Resolution::Refund).await.unwrap();
        assert_eq!(
            lines(&shop).await,
            [
                "1 payment 1000.00 DZD aside",
                "2 refund -100.00 DZD aside",
                "3 reversal -900.00 DZD aside internal",
                "3 payment 1000.00 DZD internal",
                "3 refund -100.00 DZD internal",
                "4 payment 1000.00 DZD aside",
                "5 refund -1000.00 DZD aside"
            ]
        );
    }

    async fn k1_a_charge_that_the_gateway_restates_is_reversed_and_written_anew(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.at_the_gateway(Capture::Automatic).await;
        shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
        let in_euros = Misreport::Currency("978".into());
        shop.gateway.misreport(&order, in_euros).unwrap();
        shop.sync(&id).await;
        assert_eq!(lines(&shop).await, ["1 payment 1000.00 EUR aside"]);

        shop.skip(minutes(DAY));
        shop.gateway
            .misreport(&order, Misreport::Currency("012".into()))
            .unwrap();
        shop.sync(&id).await;
        let movements = journal(&shop, None).await;
        let figures = movements
            .iter()
            .map(|it| format!("{} {}", it.amount, it.currency));
        assert_eq!(
            Vec::from_iter(figures),
            ["1000.00 EUR", "-1000.00 EUR", "1000.00 DZD"]
        );
    }
);
