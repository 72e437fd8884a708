//! What a failure says of the money, over real connections.

use std::time::Duration;

use satim::ErrorKind::*;
use satim::Outcome::*;
use satim::{Amount, Currency::Dzd, MAX_REPLY_BYTES};
use satim_simulator::{Endpoint, Fault, cards};

use crate::bench::{calls_to, dinars, failure, gateway, id, order, paid, registered};
use crate::script::{http, scripted};

#[tokio::test]
async fn a7_a_refund_is_sent_once_whatever_befalls_it() {
    for (fault, kind, outcome, refunded) in [
        (Fault::LoseReply, Network, Unknown, 10_000),
        (
            Fault::ApplyLate(Duration::from_secs(60)),
            Network,
            Unknown,
            10_000,
        ),
        (Fault::Http(503), Http, Unknown, 0),
        (Fault::Http(429), Http, Unknown, 0),
        (Fault::Http(404), Http, Refused, 0),
        (Fault::Http(403), InvalidCredentials, Refused, 0),
        (Fault::Http(401), InvalidCredentials, Refused, 0),
        (Fault::Html, Parse, Unknown, 0),
        (Fault::Empty, Parse, Unknown, 0),
        (Fault::Oversized, Parse, Unknown, 0),
        (Fault::ErrorCode(1), Gateway, Unknown, 0),
        (Fault::ErrorCode(4), Gateway, Refused, 0),
        (Fault::ErrorCode(7), Gateway, Unknown, 0),
        (Fault::ErrorCode(99), Gateway, Unknown, 0),
        (Fault::ApplyThenError(7), Gateway, Unknown, 10_000),
        (
            Fault::ErrorThenApply(7, Duration::from_secs(60)),
            Gateway,
            Unknown,
            10_000,
        ),
        (Fault::ErrorCode(5), InvalidCredentials, Refused, 0),
        (Fault::ErrorCode(6), UnknownOrder, Refused, 0),
    ] {
        let (gateway, client) = gateway().await;
        let id = paid(&gateway, &client).await;
        gateway.fault(Endpoint::Refund, fault);
        assert_eq!(
            failure(client.refund(&id, dinars(100), Dzd).await),
            (kind, outcome),
            "{fault}"
        );
        gateway.advance(Duration::from_secs(61));
        assert_eq!(
            (
                calls_to(&gateway, Endpoint::Refund),
                gateway.orders()[0].refunded
            ),
            (1, refunded),
            "{fault}"
        );
    }
}

#[tokio::test]
async fn a_timeout_after_the_request_left_is_an_unknown_outcome() {
    let (gateway, client) = gateway().await;
    let id = paid(&gateway, &client).await;
    gateway.fault(Endpoint::Refund, Fault::HoldAfter);
    let (result, ()) = tokio::join!(client.refund(&id, dinars(100), Dzd), async {
        gateway.held_call().await;
        tokio::time::pause();
    });
    assert_eq!(
        (failure(result), gateway.orders()[0].refunded),
        ((Timeout, Unknown), 10_000)
    );
}

#[tokio::test]
async fn a_lost_registration_gives_back_its_random_number() {
    let (gateway, client) = gateway().await;
    gateway.fault(Endpoint::Register, Fault::LoseReply);
    let error = client.register(&order()).await.unwrap_err();
    assert_eq!(error.outcome(), Unknown);
    assert!(
        gateway
            .order_by_number(error.order_number().unwrap().as_str())
            .is_some()
    );
}

#[tokio::test]
async fn a_reply_is_read_up_to_one_mebibyte() {
    let padded = |length: usize| {
        http(
            200,
            format!("{{\"OrderStatus\":2}}{}", " ".repeat(length - 17)),
        )
    };
    let (_, client) = scripted([padded(MAX_REPLY_BYTES), padded(MAX_REPLY_BYTES + 1)]);
    assert!(client.status(&id("abc")).await.unwrap().is_successful());
    assert_eq!(failure(client.status(&id("abc")).await), (Parse, Unknown));
}

#[tokio::test]
async fn a_registration_is_refused_only_by_a_code_that_cannot_be_a_system_error() {
    let (gateway, client) = gateway().await;
    for (code, outcome) in [
        (1, Refused),
        (3, Refused),
        (4, Refused),
        (5, Refused),
        (7, Unknown),
        (99, Unknown),
    ] {
        gateway.fault(Endpoint::Register, Fault::ErrorCode(code));
        assert_eq!(
            failure(client.register(&order()).await).1,
            outcome,
            "{code}"
        );
    }
}

#[tokio::test]
async fn a_paid_order_is_not_confirmed_by_an_acknowledgement_that_failed() {
    let (gateway, client) = gateway().await;
    let id = registered(&client).await;
    let paid = gateway.pay(id.as_str(), cards::ACCEPTED).unwrap();
    let amount = Amount::from_centimes(paid.amount).unwrap();
    gateway.fault_times(Endpoint::Acknowledge, Fault::ErrorWithOrder(7), 2);
    let order = client.acknowledge(&id).await.unwrap();
    assert!(order.is_successful() && !order.call_succeeded());
    assert_eq!(
        failure(client.confirm(&id, amount).await),
        (Gateway, Unknown)
    );

    gateway.fault(Endpoint::Acknowledge, Fault::ErrorWithOrder(2));
    for _ in ["the answer to a repeat", "code 0"] {
        assert!(client.confirm(&id, amount).await.unwrap().is_successful());
    }
}

#[tokio::test]
async fn a_refund_can_say_what_balance_it_expects() {
    let (gateway, client) = gateway().await;
    gateway.switch(|switches| switches.honour_expected_deposited_amount = true);
    let id = paid(&gateway, &client).await;
    let balance = client.status(&id).await.unwrap().remaining().unwrap();
    let refund = || client.refund_expecting(&id, dinars(100), Dzd, balance);
    refund().await.unwrap();
    refund().await.unwrap_err();
    assert_eq!(gateway.orders()[0].refunded, 10_000);
}
