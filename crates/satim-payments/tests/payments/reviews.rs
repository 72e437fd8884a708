use satim_payments::{Capture, EntryKind, PaymentId, Resolution, Status};
use satim_simulator::{Endpoint, Fault, Misreport, cards};
use testkit::{TestDatabase, on_both_engines};

use crate::shop::{POLL_INTERVAL, Shop, minutes};

/// Two orders of one payment, both paid. The second is the one that is set aside.
async fn paid_twice(shop: &Shop) -> (PaymentId, String, String) {
    shop.leave_pages_open();
    let (id, first) = shop.at_the_gateway(Capture::Automatic).await;
    shop.gateway.pay(&first, cards::WRONG_CVV).unwrap();
    let second = shop.click(&id).await.unwrap();
    shop.gateway.pay(&second, cards::ACCEPTED).unwrap();
    shop.gateway.pay(&first, cards::ACCEPTED).unwrap();
    shop.pass(POLL_INTERVAL).await;
    (id, second, first)
}

async fn paid_after_cancel(shop: &Shop, capture: Capture) -> (PaymentId, String) {
    let (id, order) = shop.at_the_gateway(capture).await;
    shop.payments.cancel(&id, None).await.unwrap();
    shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
    shop.pass(POLL_INTERVAL).await;
    assert_eq!(shop.review(&id).await, Some("late_payment"));
    (id, order)
}

on_both_engines!(
    async fn p6_a_second_paid_attempt_is_refunded_without_touching_the_totals(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let (id, paying, extra) = paid_twice(&shop).await;
        assert_eq!(shop.review(&id).await, Some("duplicate_payment"));
        assert_eq!(
            shop.close(&id, Resolution::Accept)
                .await
                .unwrap_err()
                .code(),
            "resolution_not_possible"
        );

        shop.close(&id, Resolution::Refund).await.unwrap();
        assert_eq!(shop.gateway.order(&extra).unwrap().remaining, 0);
        assert_eq!(shop.agreed_status(&id, &paying).await, "paid");
        assert_eq!(
            shop.events(&id).await,
            ["attempt_failed", "paid", "needs_review"]
        );
    }

    async fn p6_money_whose_refund_fails_comes_back_for_review(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, _, extra) = paid_twice(&shop).await;
        shop.gateway.fault(Endpoint::Refund, Fault::ErrorCode(5));
        shop.close(&id, Resolution::Refund).await.unwrap();
        assert_eq!(shop.review(&id).await, Some("refund_failed"));
        shop.close(&id, Resolution::Refund).await.unwrap();
        assert_eq!(
            (
                shop.review(&id).await,
                shop.gateway.order(&extra).unwrap().remaining
            ),
            (None, 0)
        );
    }

    async fn p6_money_after_a_cancel_counts_only_when_a_person_accepts_it(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = paid_after_cancel(&shop, Capture::Automatic).await;
        let successor = shop
            .create(&shop.get(&id).await.reference, Capture::Automatic)
            .await;
        assert_eq!(
            shop.close(&id, Resolution::Accept)
                .await
                .unwrap_err()
                .code(),
            "reference_in_use"
        );

        shop.payments.cancel(&successor, None).await.unwrap();
        let accepted = shop.close(&id, Resolution::Accept).await.unwrap();
        assert_eq!(shop.agreed_status(&id, &order).await, "paid");
        assert_eq!(
            shop.events(&id).await,
            ["cancelled", "needs_review", "paid"]
        );

        let again = shop
            .payments
            .close_review(&accepted.reviews[0].id, Resolution::Refund, "x", None)
            .await;
        assert_eq!(again.unwrap_err().code(), "review_closed");
        let timeline = shop.payments.timeline(&id).await.unwrap();
        let closing = timeline
            .iter()
            .find(|entry| entry.kind == EntryKind::ReviewClosed)
            .unwrap();
        let kept = (
            closing.state.as_str(),
            closing.actor.as_deref(),
            closing.detail.as_deref(),
            closing.at,
        );
        assert_eq!(
            kept,
            (
                "accept",
                Some("accounts"),
                Some("checked"),
                shop.payments.now()
            )
        );
    }

    async fn p6_money_that_has_gone_back_since_cannot_be_accepted(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = paid_after_cancel(&shop, Capture::Automatic).await;
        shop.gateway.reverse(&order).unwrap();
        assert_eq!(
            shop.close(&id, Resolution::Accept)
                .await
                .unwrap_err()
                .code(),
            "resolution_not_possible"
        );
    }

    async fn p6_a_late_hold_is_accepted_or_reversed(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (accepted, _) = paid_after_cancel(&shop, Capture::Manual).await;
        assert_eq!(
            shop.close(&accepted, Resolution::Accept)
                .await
                .unwrap()
                .status,
            Status::Authorized
        );
        let (returned, order) = paid_after_cancel(&shop, Capture::Manual).await;
        assert_eq!(
            shop.close(&returned, Resolution::Refund)
                .await
                .unwrap()
                .status,
            Status::Cancelled
        );
        assert_eq!(
            shop.gateway.order(&order).unwrap().status,
            satim_simulator::Status::Reversed
        );
    }

    async fn p6_what_does_not_fit_pays_nothing_and_stays_closed_once_dismissed(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let lies = [
            (Misreport::Amount(5_000), "amount_mismatch"),
            (Misreport::Currency("978".into()), "currency_mismatch"),
            (
                Misreport::OrderNumber("other".into()),
                "order_number_mismatch",
            ),
            (Misreport::Status(9), "unknown_status"),
        ];
        for (lie, reason) in lies {
            let (id, order) = shop.at_the_gateway(Capture::Automatic).await;
            shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
            shop.gateway.misreport(&order, lie).unwrap();
            shop.sync(&id).await;
            assert_eq!(shop.review(&id).await, Some(reason));
            assert_eq!(
                shop.click(&id).await.unwrap_err().code(),
                "payment_in_review"
            );

            shop.close(&id, Resolution::Dismiss).await.unwrap();
            shop.pass(minutes(60)).await;
            assert_eq!(shop.events(&id).await, ["needs_review"]);
        }
    }
);
