//! What a failure says of the money, over real connections.

use std::time::Duration;

use satim::ErrorKind::*;
use satim::Outcome::*;
use satim::{Currency::Dzd, MAX_REPLY_BYTES};
use satim_simulator::{Endpoint, Fault};

use crate::bench::{calls_to, dinars, failure, gateway, id, order, paid};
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
        (Fault::ErrorCode(1), Gateway, Refused, 0),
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
