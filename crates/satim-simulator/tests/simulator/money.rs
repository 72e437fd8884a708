use futures_util::future::join_all;
use satim_simulator::Endpoint::{Acknowledge, Decline, Deposit, Refund, Reverse};
use satim_simulator::{Error, Status, cards};
use serde_json::json;

use crate::bench::{AMOUNT, Bench, code};

#[tokio::test]
async fn after_a_partial_refund_the_deposit_amount_is_what_remains() {
    let bench = Bench::start().await;
    let id = bench.paid(&[]).await;
    assert_eq!(
        bench.move_money(Refund, &id, "2000").await,
        json!({"errorCode": "0", "errorMessage": "Success"})
    );

    let reply = bench.ask(Acknowledge, &id).await;
    assert_eq!(reply["OrderStatus"], 4);
    assert_eq!(reply["Amount"], AMOUNT);
    assert_eq!(reply["depositAmount"], AMOUNT - 2000);
}

#[tokio::test]
async fn a_refund_of_zero_gives_back_all_that_remains() {
    let bench = Bench::start().await;
    let id = bench.paid(&[]).await;
    bench.move_money(Refund, &id, "2000").await;
    bench.move_money(Refund, &id, "0").await;

    let order = bench.truth(&id);
    assert_eq!((order.refunded, order.remaining), (AMOUNT, 0));
    assert_eq!(
        bench.move_money(Refund, &id, "1").await,
        json!({"errorCode": "7", "errorMessage": "Refund is impossible for current transaction state"})
    );
}

#[tokio::test]
async fn a_refund_that_cannot_be_made_moves_nothing() {
    let bench = Bench::start().await;
    let (paid, held) = (bench.paid(&[]).await, bench.held(&[]).await);
    let unpaid = bench.registered(&[]).await;
    for (id, amount, expected) in [
        (&paid, "150001", 7),
        (&paid, "", 5),
        (&paid, "-1", 5),
        (&paid, "20.00", 5),
        (&held, "1", 7),
        (&unpaid, "1", 7),
    ] {
        assert_eq!(code(&bench.move_money(Refund, id, amount).await), expected);
        let order = bench.truth(id);
        let call = order.calls.last().unwrap();
        assert_eq!((call.applied, call.error_code), (false, Some(expected)));
        assert_eq!(order.refunded, 0);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn racing_refunds_each_count_until_nothing_remains() {
    let bench = Bench::start().await;
    let id = bench.paid(&[]).await;
    let replies = join_all((0..20).map(|_| bench.move_money(Refund, &id, "50000"))).await;

    assert_eq!(replies.iter().filter(|reply| code(reply) == 0).count(), 3);
    assert_eq!(bench.truth(&id).refunded, AMOUNT);
}

#[tokio::test]
async fn a_hold_is_captured_once_in_whole_or_in_part() {
    let bench = Bench::start().await;
    for (amount, captured) in [("0", AMOUNT), ("60000", 60_000)] {
        let id = bench.held(&[]).await;
        assert_eq!(bench.ask(Acknowledge, &id).await["OrderStatus"], 1);
        assert_eq!(code(&bench.move_money(Deposit, &id, "150001").await), 5);
        assert_eq!(code(&bench.move_money(Deposit, &id, amount).await), 0);
        assert_eq!(code(&bench.move_money(Deposit, &id, amount).await), 7);

        let order = bench.truth(&id);
        assert_eq!((order.status, order.remaining), (Status::Paid, captured));
    }
}

#[tokio::test]
async fn a_payment_or_a_hold_is_reversed_once() {
    let bench = Bench::start().await;
    for id in [bench.paid(&[]).await, bench.held(&[]).await] {
        assert_eq!(code(&bench.ask(Reverse, &id).await), 0);
        assert_eq!(code(&bench.ask(Reverse, &id).await), 7);
        assert_eq!(code(&bench.move_money(Refund, &id, "1").await), 7);

        let reply = bench.ask(Acknowledge, &id).await;
        assert_eq!(reply["OrderStatus"], 3);
        assert_eq!(reply["depositAmount"], 0);
    }
}

#[tokio::test]
async fn only_an_unpaid_order_can_be_declined() {
    let bench = Bench::start().await;
    let paid = bench.paid(&[]).await;
    assert_eq!(code(&bench.ask(Decline, &paid).await), 7);

    let id = bench.registered(&[("orderNumber", "A1")]).await;
    let mixed_up = [("orderId", id.as_str()), ("orderNumber", "B1")];
    assert_eq!(code(&bench.call(Decline, &mixed_up).await), 6);
    assert_eq!(
        code(&bench.call(Decline, &[("orderNumber", "A1")]).await),
        0
    );
    assert!(bench.pay(&id, cards::ACCEPTED).is_err());
    assert_eq!(bench.truth(&id).status, Status::Declined);
}

#[tokio::test]
async fn what_is_done_in_the_console_shows_in_readings_and_not_among_the_calls() {
    let bench = Bench::start().await;
    let id = bench.held(&[]).await;
    bench.deposit(&id, 100_000).unwrap();
    let order = bench.refund(&id, 30_000).unwrap();

    assert_eq!(order.calls.len(), 1);
    assert!(matches!(bench.refund(&id, 70_001), Err(Error::Refused(_))));
    assert!(matches!(bench.reverse(&id), Err(Error::Refused(_))));
    assert_eq!(bench.ask(Acknowledge, &id).await["depositAmount"], 70_000);
    assert_eq!(bench.reverse("no"), Err(Error::UnknownOrder("no".into())));
}
