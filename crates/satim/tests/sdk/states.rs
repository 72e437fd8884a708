use std::collections::HashSet;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use satim::OrderState::*;
use satim::{ErrorKind, Language, Order, RefusalCause};
use serde_json::{Value, json};

use crate::bench::seeded;
use crate::replies::published;

fn read(body: &Value) -> Order {
    Order::from_json(body.to_string()).expect("an order")
}

fn true_predicates(order: &Order) -> Vec<satim::OrderState> {
    let predicates = [
        (order.is_pending(), Pending),
        (order.is_pre_authorized(), PreAuthorized),
        (order.is_successful(), Successful),
        (order.is_reversed(), Reversed),
        (order.is_refunded(), Refunded),
        (order.is_partially_captured(), PartiallyCaptured),
        (order.is_rejected(), Rejected),
        (order.is_expired(), Expired),
        (order.is_cancelled(), Cancelled),
        (order.is_failed(), Failed),
    ];
    predicates
        .into_iter()
        .filter(|(holds, _)| *holds)
        .map(|(_, state)| state)
        .collect()
}

#[test]
fn a6_each_status_has_its_one_predicate() {
    let from_minus_one = [
        Rejected,
        Pending,
        PreAuthorized,
        Successful,
        Reversed,
        Refunded,
        Pending,
        Rejected,
        Pending,
        PartiallyCaptured,
        Failed,
        Failed,
        Failed,
        Failed,
    ];
    for (status, state) in (-1..).zip(from_minus_one) {
        for written in [json!(status), json!(status.to_string())] {
            let order = read(&json!({"OrderStatus": written, "ErrorCode": "2"}));
            assert_eq!(
                (true_predicates(&order), order.raw_status()),
                (vec![state], Some(status))
            );
        }
    }
}

#[test]
fn a6_the_ways_of_not_paying_are_told_apart() {
    for (body, state) in [
        (
            json!({"actionCode": -2007, "ErrorMessage": "Payment is cancelled"}),
            Expired,
        ),
        (json!({"actionCode": "10"}), Cancelled),
        (
            json!({"params": {}, "ErrorMessage": "Payment is cancelled"}),
            Cancelled,
        ),
        (
            json!({"OrderStatus": 6, "ErrorMessage": "Payment is cancelled"}),
            Cancelled,
        ),
        (json!({"actionCode": 111}), Rejected),
        (json!({"params": {"respCode": "51"}}), Rejected),
        (
            json!({"actionCode": 7, "ErrorMessage": "Payment is declined"}),
            Rejected,
        ),
        (json!({"ErrorMessage": "Payment is declined"}), Failed),
        (
            json!({"ErrorCode": 0, "actionCode": 0, "params": {"respCode": "00"}}),
            Failed,
        ),
        (json!({"OrderStatus": 2, "actionCode": -2007}), Successful),
    ] {
        assert_eq!(true_predicates(&read(&body)), [state], "{body}");
    }
}

#[test]
fn the_issuer_s_code_outranks_the_platform_s() {
    let cause = |resp_code, action_code| {
        read(&json!({"OrderStatus": 6, "actionCode": action_code, "params": {"respCode": resp_code}})).refusal()
    };
    assert_eq!(cause("43", 116), Some(RefusalCause::CardStolen));
    assert_eq!(cause("ZZ", 116), Some(RefusalCause::InsufficientFunds));
    assert_eq!(cause("ZZ", -1), Some(RefusalCause::Declined));
}

#[test]
fn an_action_code_alone_gives_the_cause_on_either_version_of_the_platform() {
    for (codes, cause) in [
        (&[101][..], RefusalCause::CardExpired),
        (&[119, 203], RefusalCause::TemporarilyBlocked),
        (&[126, 208], RefusalCause::CardLost),
        (&[127, 209], RefusalCause::CardStolen),
        (&[121], RefusalCause::OverCardLimit),
        (&[125], RefusalCause::UnknownCard),
        (&[140], RefusalCause::WrongCvv),
        (&[100_882], RefusalCause::WrongExpiry),
        (&[100_254], RefusalCause::NotActivatedOnline),
        (&[111, -1], RefusalCause::Declined),
    ] {
        for code in codes {
            assert_eq!(
                read(&json!({"OrderStatus": 6, "actionCode": code})).refusal(),
                Some(cause),
                "{code}"
            );
        }
    }
}

#[test]
fn every_cause_has_its_own_sentence_in_each_language() {
    let sentences = RefusalCause::ALL.iter().flat_map(|cause| {
        Language::ALL
            .iter()
            .map(|language| cause.message(*language))
    });
    assert_eq!(
        sentences.collect::<HashSet<_>>().len(),
        RefusalCause::ALL.len() * 3
    );
}

fn any_value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        (-2..12i64).prop_map(Value::from),
        "[0-9. -]{0,4}|\\PC{0,6}".prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        select(vec![
            json!(null),
            json!(true),
            json!(-2007),
            json!(342_034),
            json!(u64::MAX),
            json!("&#x0;&lt")
        ]),
    ];
    leaf.prop_recursive(2, 6, 3, |inner| {
        prop_oneof![
            inner
                .clone()
                .prop_map(|value| json!([{"name": value, "value": value}, value])),
            inner.prop_map(
                |value| json!({"respCode": value, "respCode_desc": value, "refundedAmount": value})
            ),
        ]
    })
}

fn judge(body: &[u8]) -> Option<Order> {
    let order = Order::from_json(body)
        .inspect_err(|error| assert_ne!(error.kind(), ErrorKind::InvalidArgument))
        .ok()?;
    assert_eq!(true_predicates(&order), [order.state()]);
    assert_eq!(order.is_successful(), order.raw_status() == Some(2));
    assert_eq!(
        order.refusal().is_some(),
        matches!(order.state(), Rejected | Cancelled | Expired)
    );
    for &language in Language::ALL {
        let message = order.message(language);
        assert!(!message.is_empty() && !message.contains(char::is_control));
    }
    Some(order)
}

fn any_published() -> impl Strategy<Value = Value> {
    select(
        published()
            .into_iter()
            .map(|reply| reply.body)
            .filter(Value::is_object)
            .collect::<Vec<_>>(),
    )
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a6_a_reply_with_any_values_has_one_state_or_is_an_error(
        mut body in any_published(),
        changes in prop::collection::vec((any::<Index>(), any_value()), 1..5),
    ) {
        for (place, value) in changes {
            let fields = body.as_object_mut().unwrap();
            let place = place.index(fields.len());
            *fields.values_mut().nth(place).unwrap() = value;
        }
        let order = judge(body.to_string().as_bytes());
        if body["OrderStatus"] == 2 {
            prop_assert!(order.unwrap().is_successful(), "no other field can hide a payment");
        }
    }

    #[test]
    fn a6_a_damaged_reply_has_one_state_and_a_cut_one_has_none(body in any_published(), place: Index, byte: u8) {
        let mut body = body.to_string().into_bytes();
        let place = place.index(body.len());
        prop_assert!(judge(&body[..place]).is_none());
        body[place] = byte;
        judge(&body);
    }
}
