//! Whole payments against the simulator.

use satim::{
    Balance, Currency::Dzd, ErrorKind, Expected, Language, OrderState, Outcome, RefusalCause,
};
use satim_simulator::{Access, Misreport, NumberStyle, Status, cards};

use crate::bench::{dinars, failure, gateway, id, order, paid, registered};

#[tokio::test]
async fn the_three_documented_calls_take_verify_and_refund_a_payment() {
    for numbers in [
        NumberStyle::AsCaptured,
        NumberStyle::Numbers,
        NumberStyle::Strings,
    ] {
        let (gateway, client) = gateway().await;
        gateway.switch(|switches| {
            (switches.numbers, switches.undocumented_endpoints) = (numbers, Access::Absent)
        });
        let created = client
            .register(&order().description("Thé & \"café\" شاي").unwrap())
            .await
            .unwrap();
        let (id, expected) = (
            created.order_id(),
            Expected::new(dinars(1500)).order_number(created.order_number().clone()),
        );
        assert!(
            client
                .confirm(id, expected.clone())
                .await
                .unwrap()
                .is_pending()
        );

        gateway.pay(id.as_str(), cards::ACCEPTED).unwrap();
        let order = client.confirm(id, expected).await.unwrap();
        assert!(order.is_successful() && gateway.order(id.as_str()).unwrap().acknowledged);
        assert_eq!(
            (order.currency(), order.description()),
            (Some(Dzd), Some("Thé & \"café\" شاي"))
        );

        client.refund(id, dinars(400), Dzd).await.unwrap();
        let order = client.acknowledge(id).await.unwrap();
        assert_eq!(
            (order.state(), order.remaining()),
            (OrderState::Refunded, Some(dinars(1100).into()))
        );
        assert_eq!(
            failure(client.refund(id, dinars(1101), Dzd).await),
            (ErrorKind::Gateway, Outcome::Unknown)
        );
        client.refund(id, dinars(1100), Dzd).await.unwrap();
        assert_eq!(
            client.acknowledge(id).await.unwrap().remaining(),
            Some(Balance::ZERO)
        );
    }
}

#[tokio::test]
async fn each_refused_card_is_an_order_with_its_cause() {
    let (gateway, client) = gateway().await;
    let client = client.with_language(Language::Arabic);
    for (card, cause) in [
        (cards::TEMPORARILY_BLOCKED, RefusalCause::TemporarilyBlocked),
        (cards::LOST, RefusalCause::CardLost),
        (cards::STOLEN, RefusalCause::CardStolen),
        (cards::WRONG_EXPIRY, RefusalCause::WrongExpiry),
        (cards::UNKNOWN_TO_ISSUER, RefusalCause::UnknownCard),
        (cards::OVER_CARD_LIMIT, RefusalCause::OverCardLimit),
        (cards::INSUFFICIENT_FUNDS, RefusalCause::InsufficientFunds),
        (cards::WRONG_CVV, RefusalCause::WrongCvv),
        (cards::BLOCKED_ONLINE, RefusalCause::BlockedOnline),
        (cards::NOT_ACTIVATED, RefusalCause::NotActivatedOnline),
        (
            cards::OVER_TERMINAL_CEILING,
            RefusalCause::OverTerminalLimit,
        ),
        (cards::EXPIRED, RefusalCause::CardExpired),
    ] {
        let id = registered(&client).await;
        gateway.pay(id.as_str(), card).unwrap();
        let order = client.confirm(&id, dinars(1500)).await.unwrap();
        assert_eq!(
            (order.state(), order.refusal()),
            (OrderState::Rejected, Some(cause))
        );
        assert!(order.message(Language::Arabic).contains('ا'), "{cause}");
    }
}

#[tokio::test]
async fn an_abandoned_order_is_cancelled_expired_or_closed() {
    let (gateway, client) = gateway().await;
    let ids = [
        registered(&client).await,
        registered(&client).await,
        id("missing"),
    ];
    gateway.cancel(ids[0].as_str()).unwrap();
    gateway.time_out(ids[1].as_str()).unwrap();
    let found = client.status_many(&ids, 2).await;
    let found: Vec<_> = found
        .iter()
        .map(|read| {
            read.as_ref()
                .map(|order| order.state())
                .map_err(|error| error.kind())
        })
        .collect();
    assert_eq!(
        found,
        [
            Ok(OrderState::Cancelled),
            Ok(OrderState::Expired),
            Err(ErrorKind::UnknownOrder)
        ]
    );
    assert_eq!(
        failure(client.acknowledge(&ids[2]).await),
        (ErrorKind::UnknownOrder, Outcome::Refused)
    );

    let open = client.register(&order()).await.unwrap();
    client
        .decline(open.order_id(), open.order_number())
        .await
        .unwrap();
    assert!(
        gateway
            .pay(open.order_id().as_str(), cards::ACCEPTED)
            .is_err()
    );
}

#[tokio::test]
async fn a_hold_is_captured_in_part_or_whole_or_released() {
    let (gateway, client) = gateway().await;
    let hold = async || {
        let id = client
            .register_pre_auth(&order())
            .await
            .unwrap()
            .order_id()
            .clone();
        gateway.pay(id.as_str(), cards::ACCEPTED).unwrap();
        assert!(
            client
                .confirm(&id, dinars(1500))
                .await
                .unwrap()
                .is_pre_authorized()
        );
        id
    };
    for (amount, captured) in [(Some(dinars(600)), 60_000), (None, 150_000)] {
        let id = hold().await;
        client.deposit(&id, amount, Dzd).await.unwrap();
        assert_eq!(gateway.order(id.as_str()).unwrap().captured, captured);
        assert!(client.status_extended(&id).await.unwrap().is_successful());
    }
    let id = hold().await;
    client.reverse(&id).await.unwrap();
    assert_eq!(gateway.order(id.as_str()).unwrap().status, Status::Reversed);
    assert!(client.status(&id).await.unwrap().is_reversed());
}

#[tokio::test]
async fn a_paid_order_that_is_not_the_one_expected_is_an_error() {
    let (gateway, client) = gateway().await;
    for (misreport, field) in [
        (Misreport::Amount(150_001), "amount"),
        (Misreport::Currency("978".into()), "currency"),
        (Misreport::Currency("643".into()), "currency"),
        (Misreport::OrderNumber("other".into()), "order_number"),
    ] {
        let id = paid(&gateway, &client).await;
        let number = gateway
            .misreport(id.as_str(), misreport)
            .unwrap()
            .order_number;
        let error = client
            .confirm(
                &id,
                Expected::new(dinars(1500)).order_number(number.parse().unwrap()),
            )
            .await
            .unwrap_err();
        assert_eq!(
            (error.kind(), error.field()),
            (ErrorKind::Mismatch, Some(field))
        );
        assert!(error.order().unwrap().is_successful());
    }
    let without_amount = satim::Order::from_json(r#"{"OrderStatus": 2}"#).unwrap();
    assert_eq!(
        failure(without_amount.verify(dinars(1500))).0,
        ErrorKind::Mismatch
    );
}
