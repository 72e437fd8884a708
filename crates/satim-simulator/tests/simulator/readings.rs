use satim_simulator::{Endpoint, Error, Misreport, NumberStyle, Status, cards};
use serde_json::{Value, json};

use crate::bench::{AMOUNT, Bench};

/// SATIM's certification cards: the number, `respCode`, `actionCode`, and the older `actionCode`.
pub(crate) const CARDS: [(&str, Option<&str>, i32, i32); 15] = [
    ("6280581110007215", Some("00"), 0, 0),
    ("6280580610061011", Some("00"), 0, 0),
    ("6280581110006712", Some("37"), 119, 203),
    ("6280581110006316", Some("41"), 126, 208),
    ("6280581110006415", Some("43"), 127, 209),
    ("6280581110006613", Some("AD"), 100_882, -1),
    ("6280581110003927", Some("62"), 125, 125),
    ("6280580610061219", Some("61"), 121, 121),
    ("6280580610061110", Some("51"), 116, 116),
    ("6280581110006514", Some("AB"), 140, 111),
    ("6280580610061318", None, 2003, 2003),
    ("6280581110007017", None, 2003, 2003),
    ("6280581110007116", Some("AE"), 100_254, -1),
    ("6280581110007314", None, -20_010, -20_010),
    ("6280580610056615", Some("33"), 101, 101),
];

fn pick<const N: usize>(reply: &Value, keys: [&str; N]) -> Value {
    keys.iter().map(|&key| reply[key].clone()).collect()
}

#[tokio::test]
async fn every_test_card_gives_its_codes() {
    let bench = Bench::start().await;
    assert_eq!(cards::ALL.len(), CARDS.len());
    for (card, response, action, older_action) in CARDS {
        let id = bench.registered(&[]).await;
        bench.pay(&id, card).unwrap();

        let reply = bench.ask(Endpoint::Acknowledge, &id).await;
        let expected = match action {
            0 => json!([2, AMOUNT, 0]),
            _ => json!([6, 0, action]),
        };
        let read = pick(&reply, ["OrderStatus", "depositAmount", "actionCode"]);
        assert_eq!(read, expected, "{card}");
        assert_eq!(reply["params"]["respCode"].as_str(), response, "{card}");
        let older = bench.ask(Endpoint::ConfirmOrder, &id).await;
        assert_eq!(older["actionCode"], older_action, "{card}");
    }
}

#[tokio::test]
async fn a_refused_order_can_be_paid_with_another_card_but_only_once() {
    let bench = Bench::start().await;
    let id = bench.registered(&[]).await;
    let pay = |card| bench.pay(&id, card).map(|order| order.status);

    assert_eq!(pay("4111111111111111"), Err(Error::UnknownCard));
    assert_eq!(pay(cards::STOLEN), Ok(Status::Declined));
    assert_eq!(pay("6280 5811 1000 7215"), Ok(Status::Paid));
    assert!(matches!(pay(cards::ACCEPTED), Err(Error::Refused(_))));
    assert!(matches!(bench.cancel(&id), Err(Error::Refused(_))));
    assert_eq!(bench.truth(&id).captured, AMOUNT);
}

#[tokio::test]
async fn the_description_comes_back_escaped() {
    let bench = Bench::start().await;
    let id = bench.registered(&[("description", "Thé & \"café\"")]).await;
    let reply = bench.ask(Endpoint::Status, &id).await;
    assert_eq!(reply["Description"], "Thé &amp; &quot;café&quot;");
}

#[tokio::test]
async fn codes_and_amounts_can_all_be_numbers_or_all_strings() {
    let bench = Bench::start().await;
    let id = bench.paid(&[("orderNumber", "007")]).await;
    let keys = ["ErrorCode", "OrderStatus", "Amount", "currency"];
    for (numbers, expected) in [
        (NumberStyle::AsCaptured, json!(["0", 2, 150_000, "012"])),
        (NumberStyle::Numbers, json!([0, 2, 150_000, 12])),
        (NumberStyle::Strings, json!(["0", "2", "150000", "012"])),
    ] {
        bench.switch(|switches| switches.numbers = numbers);
        let reply = bench.ask(Endpoint::Acknowledge, &id).await;
        assert_eq!(pick(&reply, keys), expected);
        assert_eq!(reply["OrderNumber"], "007");
    }
}

#[tokio::test]
async fn the_extended_status_has_totals_only_with_their_switch() {
    let bench = Bench::start().await;
    let id = bench.paid(&[]).await;
    bench.refund(&id, 2000).unwrap();
    let totals =
        async || bench.ask(Endpoint::StatusExtended, &id).await["paymentAmountInfo"].clone();
    assert_eq!(totals().await, Value::Null);

    bench.switch(|switches| switches.extended_totals = true);
    let expected = json!({
        "paymentState": "REFUNDED", "approvedAmount": 150_000,
        "depositedAmount": 148_000, "refundedAmount": 2000,
    });
    assert_eq!(totals().await, expected);
}

#[tokio::test]
async fn a_misreport_changes_the_reply_and_not_the_ledger() {
    let bench = Bench::start().await;
    let id = bench.paid(&[]).await;
    let honest = bench.ask(Endpoint::Status, &id).await;
    for (misreport, key, told) in [
        (Misreport::Amount(5000), "Amount", json!(5000)),
        (Misreport::Amount(5000), "depositAmount", json!(5000)),
        (Misreport::Currency("978".into()), "currency", json!("978")),
        (
            Misreport::OrderNumber("B".into()),
            "OrderNumber",
            json!("B"),
        ),
        (Misreport::Status(9), "OrderStatus", json!(9)),
        (Misreport::NoTotals, "depositAmount", Value::Null),
    ] {
        let order = bench.misreport(&id, misreport).unwrap();
        assert_eq!((order.status, order.remaining), (Status::Paid, AMOUNT));
        assert_eq!(bench.ask(Endpoint::Status, &id).await[key], told);

        bench.clear_misreports(&id).unwrap();
        assert_eq!(bench.ask(Endpoint::Status, &id).await, honest);
    }
}

#[tokio::test]
async fn each_older_misreport_goes_one_change_further_back() {
    let bench = Bench::start().await;
    let id = bench.paid(&[]).await;
    bench.refund(&id, 2000).unwrap();
    for status in [2, 0, 0] {
        bench.misreport(&id, Misreport::Older).unwrap();
        assert_eq!(
            bench.ask(Endpoint::Status, &id).await["OrderStatus"],
            status
        );
    }
}
