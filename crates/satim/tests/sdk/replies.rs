//! Replies that integrators have published, chiefly in `nhaouari/wathiqpay` and
//! `achetibi/laravel-satim` on GitHub. Ids, names, cards and addresses are invented. Those named
//! `bpc-` come from BPC's documentation or from another bank on its platform.

use satim::{Balance, Currency, Error, ErrorKind, Language, Order, Outcome, RefusalCause};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::bench::{dinars, failure, id, order};
use crate::script::{http, scripted};

#[derive(Deserialize)]
pub(crate) struct Published {
    name: String,
    endpoint: String,
    gives: String,
    refusal: Option<RefusalCause>,
    http_status: u16,
    pub(crate) body: Value,
}

pub(crate) fn published() -> Vec<Published> {
    serde_json::from_str(include_str!("../data/replies.json")).expect("JSON")
}

fn published_order(name: &str) -> Order {
    let reply = published()
        .into_iter()
        .find(|reply| reply.name == name)
        .expect("a reply");
    Order::from_json(reply.body.to_string()).expect("an order")
}

async fn receive(reply: &Published) -> Result<Option<Order>, Error> {
    let ((_, client), id) = (scripted([http(reply.http_status, &reply.body)]), id("abc"));
    match reply.endpoint.as_str() {
        "register.do" => client.register(&order()).await.map(|_| None),
        "refund.do" => client
            .refund(&id, dinars(1), Currency::Dzd)
            .await
            .map(|_| None),
        "deposit.do" => client.deposit(&id, None, Currency::Dzd).await.map(|_| None),
        "reverse.do" => client.reverse(&id).await.map(|_| None),
        "getOrderStatusExtended.do" => client.status_extended(&id).await.map(Some),
        _ => client.acknowledge(&id).await.map(Some),
    }
}

#[tokio::test]
async fn every_published_reply_is_read_for_what_it_means() {
    for reply in published() {
        let found = match receive(&reply).await {
            Ok(None) => ("ok", None),
            Ok(Some(order)) => (order.state().as_str(), order.refusal()),
            Err(error) => {
                let outcome = match error.gateway_code() {
                    Some(7) => Outcome::Unknown,
                    _ => Outcome::Refused,
                };
                assert_eq!(error.outcome(), outcome, "{}", reply.name);
                assert_eq!(error.gateway_message(), reply.body["errorMessage"].as_str());
                (error.kind().as_str(), None)
            }
        };
        assert_eq!(
            found,
            (reply.gives.as_str(), reply.refusal),
            "{}",
            reply.name
        );
    }
}

#[test]
fn both_spellings_give_the_same_details() {
    for (name, number, approval, udf1) in [
        ("ack-paid", "T0000000A2", "731904", "T0000000A2"),
        ("extended-paid-satim", "T0000000B1", "731906", "REF0001"),
    ] {
        let order = published_order(name);
        assert_eq!(
            (order.order_number(), order.approval_code()),
            (Some(number), Some(approval))
        );
        assert_eq!(
            (order.masked_card(), order.card_expiry()),
            (Some("628058**0042"), Some("202909"))
        );
        assert_eq!(
            (order.ip(), order.description()),
            (Some("203.0.113.24"), Some("Commande de test"))
        );
        assert_eq!(
            (order.currency(), order.action_code()),
            (Some(Currency::Dzd), Some(0))
        );
        assert_eq!(
            (
                order.user_field("udf1"),
                order.user_field("force_terminal_id")
            ),
            (Some(udf1), None)
        );
    }
    assert_eq!(
        published_order("extended-paid-satim").order_id(),
        Some(&id("Qk7mZp2VtXb4RcAAAB9T"))
    );
    assert_eq!(
        published_order("ack-paid").cardholder(),
        Some("AMINE EXEMPLE")
    );
    assert_eq!(
        published_order("confirm-paid").approval_code(),
        Some("041277")
    );
}

#[test]
fn a_partial_refund_shows_what_went_and_what_remains() {
    let order = published_order("ack-partially-refunded");
    assert_eq!(
        (order.refunded(), order.remaining()),
        (Some(dinars(20).into()), Some(dinars(30).into()))
    );
    let silent = Order::from_json(r#"{"orderStatus": 4, "amount": 5000}"#).unwrap();
    assert_eq!((silent.refunded(), silent.remaining()), (None, None));
}

#[test]
fn a_refunded_total_is_given_only_if_the_rest_of_the_reply_agrees() {
    let refunded = |body: Value| Order::from_json(body.to_string()).unwrap().refunded();
    for doubtful in [
        json!({"OrderStatus": 4, "Amount": 5000, "depositAmount": 5000}),
        json!({"OrderStatus": 4, "Amount": 5000, "depositAmount": 6000}),
        json!({"orderStatus": 4, "paymentAmountInfo": {"refundedAmount": 0}}),
        json!({"orderStatus": 4, "amount": 150, "paymentAmountInfo": {"refundedAmount": 500}}),
        json!({"OrderStatus": 9}),
        json!({"actionCode": 111}),
    ] {
        assert_eq!(refunded(doubtful.clone()), None, "{doubtful}");
    }
    assert_eq!(refunded(json!({"OrderStatus": 2})), Some(Balance::ZERO));
}

#[test]
fn the_customer_is_never_shown_a_raw_key_or_the_wrong_language() {
    assert!(
        published_order("confirm-declined-arabic")
            .message(Language::Arabic)
            .ends_with("رمز الخطأ: 37")
    );
    let blocked = published_order("ack-declined-2003-params-without-respcode");
    assert!(
        blocked
            .message(Language::English)
            .starts_with("Card blocked")
    );
    assert_eq!(
        blocked.message(Language::French),
        RefusalCause::BlockedOnline.message(Language::French)
    );
    for &language in Language::ALL {
        let ours = RefusalCause::AuthenticationFailed.message(language);
        assert_eq!(
            published_order("ack-declined-3ds-failed").message(language),
            ours
        );
    }
}

#[test]
fn an_order_that_is_not_paid_never_shows_the_words_of_an_approval() {
    let mut body: Value = published_order("ack-paid").raw_body().parse().unwrap();
    for status in json!([-1, 0, 3, 5, 6, 7, 9, 10, 11, null])
        .as_array()
        .unwrap()
    {
        body["OrderStatus"] = status.clone();
        let order = Order::from_json(body.to_string()).unwrap();
        for language in [Language::French, Language::English] {
            let message = order.message(language);
            assert!(!message.contains("accept"), "{status}: {message}");
        }
    }
}

#[tokio::test]
async fn an_operation_needs_an_explicit_yes() {
    for body in [
        "",
        "{}",
        "[]",
        "null",
        r#"{"errorCode": ""}"#,
        r#"{"errorCode": false}"#,
        r#"{"errorCode": 0.5}"#,
        r#"{"OrderStatus": 4}"#,
    ] {
        let (_, client) = scripted([http(200, body)]);
        assert_eq!(
            failure(client.reverse(&id("abc")).await),
            (ErrorKind::Parse, Outcome::Unknown),
            "{body}"
        );
    }
}

#[tokio::test]
async fn a_registration_needs_an_id_and_a_page() {
    let page = "https://cib.satim.dz/pay";
    for body in [
        json!({"orderId": "abc"}),
        json!({"formUrl": page}),
        json!({"orderId": "a/b", "formUrl": page}),
    ] {
        let (_, client) = scripted([http(200, &body)]);
        assert_eq!(
            failure(client.register(&order()).await),
            (ErrorKind::Parse, Outcome::Unknown),
            "{body}"
        );
    }
}

#[test]
fn a_byte_order_mark_before_a_reply_is_ignored() {
    assert!(
        Order::from_json("\u{FEFF}{\"OrderStatus\": 2}")
            .unwrap()
            .is_successful()
    );
}

#[test]
fn the_gateway_s_words_are_cut_short_and_cannot_forge_a_log_line() {
    let body =
        json!({"errorCode": 99, "errorMessage": format!("refusé\r\n\u{202E}{}", "é".repeat(300))});
    let error = Order::from_json(body.to_string()).unwrap_err();
    assert_eq!(
        (error.kind(), error.gateway_code()),
        (ErrorKind::Gateway, Some(99))
    );
    assert_eq!(
        error.gateway_message().unwrap(),
        format!("refusé{}", "é".repeat(194))
    );
}
