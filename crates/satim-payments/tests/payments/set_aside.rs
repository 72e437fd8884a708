//! Money at the gateway that its payment does not count.

use satim_payments::{Capture, Filter, NewOperation, PaymentId, Resolution, Status};
use satim_simulator::{Endpoint, Misreport, cards};
use testkit::{TestDatabase, on_both_engines};

use crate::shop::{Shop, dinars};

async fn totals(shop: &Shop) -> Vec<String> {
    let totals = shop.payments.set_aside_totals().await.unwrap();
    totals
        .iter()
        .map(|(currency, total)| format!("{total} {currency}"))
        .collect()
}

async fn dismissed_late_payment(shop: &Shop, capture: Capture) -> (PaymentId, String) {
    let (id, order) = shop.at_the_gateway(capture).await;
    shop.payments.cancel(&id, None).await.unwrap();
    shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
    shop.work().await;
    let refused = shop
        .payments
        .refund(&id, NewOperation::new("in review"))
        .await;
    assert_eq!(refused.unwrap_err().code(), "payment_not_paid");
    shop.close(&id, Resolution::Dismiss).await.unwrap();
    (id, order)
}

on_both_engines!(
    async fn p6_a_dismissed_late_payment_stays_visible_and_refundable(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = dismissed_late_payment(&shop, Capture::Automatic).await;
        let mut filter = Filter::default();
        filter.set_aside = true;
        assert_eq!(
            shop.payments
                .list(&filter, None, 10)
                .await
                .unwrap()
                .payments[0]
                .id,
            id
        );
        assert_eq!(
            shop.payments.attention().await.unwrap().charges_set_aside,
            1
        );
        assert_eq!(totals(&shop).await, ["1000.00 DZD"]);

        shop.refund(&id, "part", Some(300)).await.unwrap();
        assert_eq!(totals(&shop).await, ["700.00 DZD"]);
        shop.refund(&id, "rest", None).await.unwrap();
        assert_eq!(shop.gateway.order(&order).unwrap().remaining, 0);
        assert_eq!(totals(&shop).await, [""; 0]);
        let payment = shop.get(&id).await;
        assert_eq!(
            (payment.status, payment.amount_refunded.centimes()),
            (Status::Cancelled, 0)
        );
        assert_eq!(payment.set_aside()[0].amount, dinars(1000).into());
    }

    async fn p6_a_dismissed_late_hold_is_released_whole(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = dismissed_late_payment(&shop, Capture::Manual).await;
        assert!(shop.get(&id).await.set_aside()[0].held);
        let part = shop.refund(&id, "part", Some(300)).await.unwrap_err();
        assert_eq!(part.field(), Some("amount"));
        shop.refund(&id, "all", None).await.unwrap();
        assert_eq!(shop.calls(&order, Endpoint::Reverse), 1);
        assert_eq!(totals(&shop).await, [""; 0]);
    }

    async fn p6_a_second_charge_is_refunded_only_by_name(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        shop.leave_pages_open();
        let (id, first) = shop.at_the_gateway(Capture::Automatic).await;
        shop.gateway.pay(&first, cards::WRONG_CVV).unwrap();
        let second = shop.click(&id).await.unwrap();
        for order in [&second, &first] {
            shop.gateway.pay(order, cards::ACCEPTED).unwrap();
            shop.sync(&id).await;
        }
        let extra = shop.get(&id).await.set_aside().remove(0).attempt_id;
        let by_name = || {
            shop.payments
                .refund(&id, NewOperation::new("extra").attempt(extra.clone()))
        };
        assert_eq!(by_name().await.unwrap_err().code(), "payment_in_review");
        shop.close(&id, Resolution::Dismiss).await.unwrap();

        shop.refund(&id, "usual", Some(300)).await.unwrap();
        by_name().await.unwrap();
        shop.work().await;
        assert_eq!(shop.agreed_status(&id, &second).await, "partially_refunded");
        assert_eq!(shop.gateway.order(&first).unwrap().remaining, 0);
    }

    async fn p5_euros_are_never_counted_as_dinars(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.at_the_gateway(Capture::Automatic).await;
        shop.gateway
            .misreport(&order, Misreport::Currency("978".into()))
            .unwrap();
        shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
        let review = shop.sync(&id).await.review().unwrap().clone();
        assert_eq!(
            (
                review.evidence.currency.as_deref(),
                review.expected.unwrap().currency.as_str()
            ),
            (Some("EUR"), "DZD")
        );
        assert_eq!(totals(&shop).await, ["1000.00 EUR"]);

        let error = shop.close(&id, Resolution::Accept).await.unwrap_err();
        assert_eq!(error.code(), "resolution_not_possible");
        shop.close(&id, Resolution::Refund).await.unwrap();
        let ledger = shop.gateway.order(&order).unwrap();
        assert_eq!(
            ledger.calls_to(Endpoint::Refund)[0]
                .field("currency")
                .unwrap(),
            "978"
        );
    }
);
