//! The keys, types and codes here are those of replies that integrators have published.

use satim_simulator::Endpoint::{self, Acknowledge, ConfirmOrder, Register, StatusExtended};
use satim_simulator::cards;
use serde_json::{Value, json};

use crate::bench::{Bench, Fields, code};

const ORDER: Fields = &[
    ("orderNumber", "A1"),
    ("description", "Commande de test"),
    (
        "jsonParams",
        r#"{"force_terminal_id":"E000000001","udf1":"REF1"}"#,
    ),
];

/// The acknowledgement of [`ORDER`] before any try, with `changes` on top.
fn acknowledgement(changes: Value) -> Value {
    let mut reply = json!({
        "ErrorCode": "0", "ErrorMessage": "Success", "OrderStatus": 0, "OrderNumber": "A1",
        "Amount": 150_000, "depositAmount": 0, "currency": "012", "Pan": "",
        "actionCode": -100, "actionCodeDescription": "No payment attempted yet.",
        "Description": "Commande de test",
    });
    for (key, value) in changes.as_object().unwrap() {
        reply[key] = value.clone();
    }
    reply
}

fn declined(changes: Value) -> Value {
    let mut reply = acknowledgement(changes);
    reply["ErrorCode"] = "2".into();
    reply["ErrorMessage"] = "Payment is declined".into();
    reply["OrderStatus"] = 6.into();
    reply
}

async fn acknowledged_after(customer: impl FnOnce(&Bench, &str)) -> Value {
    let bench = Bench::start().await;
    let id = bench.registered(ORDER).await;
    customer(&bench, &id);
    let reply = bench.ask(Acknowledge, &id).await;
    assert_eq!(bench.ask(Acknowledge, &id).await, reply);
    assert_eq!(bench.ask(Endpoint::Status, &id).await, reply);
    reply
}

async fn acknowledged_with(card: &str) -> Value {
    acknowledged_after(|bench, id| drop(bench.pay(id, card).unwrap())).await
}

#[tokio::test]
async fn an_unpaid_order_reads_as_success() {
    let reply = acknowledged_after(|_, _| {}).await;
    assert_eq!(reply, acknowledgement(json!({})));
}

#[tokio::test]
async fn a_paid_order_has_its_card_and_its_approval_code() {
    let reply = acknowledged_with(cards::ACCEPTED).await;
    let approval = reply["approvalCode"].as_str().unwrap();
    assert!(approval.len() == 6 && approval.bytes().all(|byte| byte.is_ascii_digit()));
    let expected = acknowledgement(json!({
        "OrderStatus": 2, "depositAmount": 150_000, "Pan": "628058**7215", "expiration": "202701",
        "cardholderName": "CLIENT SIMULATEUR", "Ip": "203.0.113.7", "SvfeResponse": "00",
        "approvalCode": approval, "authorizationResponseId": approval,
        "actionCode": 0, "actionCodeDescription": "Your payment was accepted . Error code : 0.",
        "params": {"udf1": "REF1", "respCode": "00", "respCode_desc": "Votre paiement a été accepté."},
    }));
    assert_eq!(reply, expected);
}

#[tokio::test]
async fn an_issuers_refusal_has_an_error_code_and_an_order_status() {
    let expected = declined(json!({
        "Pan": "628058**6316", "expiration": "202701", "cardholderName": "CLIENT SIMULATEUR",
        "Ip": "203.0.113.7", "SvfeResponse": "41", "actionCode": 126,
        "actionCodeDescription": "Payment failed: card reported lost. Contact your bank Error code :126.",
        "params": {
            "udf1": "REF1", "respCode": "41",
            "respCode_desc": "Paiement refusé : carte déclarée perdue. Veuillez contacter votre banque. Code d'erreur : 41",
        },
    }));
    assert_eq!(acknowledged_with(cards::LOST).await, expected);
}

#[tokio::test]
async fn a_refusal_before_3d_secure_has_params_without_a_resp_code() {
    let expected = declined(json!({
        "Pan": "628058**7017", "params": {"udf1": "REF1"}, "actionCode": 2003,
        "actionCodeDescription": "Card blocked for E-payments. Contact your bank Error code :2003.",
    }));
    assert_eq!(acknowledged_with(cards::BLOCKED_ONLINE).await, expected);
}

#[tokio::test]
async fn a_failed_3d_secure_has_no_params() {
    let reply = acknowledged_after(|bench, id| drop(bench.fail_authentication(id).unwrap())).await;
    let expected = declined(json!({
        "Pan": "628058**7215", "expiration": "202701", "cardholderName": "CLIENT SIMULATEUR",
        "actionCode": -2006, "actionCodeDescription": "TDS_AUTH_FAILED",
    }));
    assert_eq!(reply, expected);
}

#[tokio::test]
async fn only_its_action_code_tells_a_cancellation_from_a_refusal() {
    let reply = acknowledged_after(|bench, id| drop(bench.cancel(id).unwrap())).await;
    let cause =
        json!({"actionCode": 342_034, "actionCodeDescription": "Operation cancelled by user"});
    assert_eq!(reply, declined(cause));
}

#[tokio::test]
async fn the_acknowledgement_refuses_with_401_and_a_bare_string() {
    let bench = Bench::start().await;
    let id = bench.paid(&[]).await;
    let refusals: [(Fields, _); 3] = [
        (&[("mdOrder", "nothing")], "Transaction is not found"),
        (&[("orderId", &id)], "Transaction is not found"),
        (&[("mdOrder", &id), ("password", "no")], "Access denied"),
    ];
    for (fields, text) in refusals {
        let response = bench.request(Acknowledge, fields).send().await.unwrap();
        assert_eq!(response.status(), 401);
        assert_eq!(response.json::<Value>().await.unwrap(), text);
    }
    assert!(!bench.truth(&id).acknowledged);
}

#[tokio::test]
async fn the_other_endpoints_refuse_with_a_code() {
    let bench = Bench::start().await;
    let by_code = |e: &&Endpoint| ![Register, Endpoint::RegisterPreAuth, Acknowledge].contains(e);
    for &endpoint in Endpoint::ALL.iter().filter(by_code) {
        assert_eq!(code(&bench.ask(endpoint, "nothing").await), 6, "{endpoint}");
        let stranger = bench.call(endpoint, &[("password", "no")]).await;
        assert_eq!(code(&stranger), 5, "{endpoint}");
    }
    let unknown = bench.ask(StatusExtended, "nothing").await;
    assert_eq!(unknown["attributes"], json!([]));
}

#[tokio::test]
async fn a_registrations_code_is_a_number_except_for_a_duplicate() {
    let bench = Bench::start().await;
    bench.registered(ORDER).await;
    assert_eq!(
        bench.registration(Register, &[("password", "no")]).await,
        json!({"errorCode": 5, "errorMessage": "Access denied"})
    );
    let taken = "Order number is duplicated, order with given order number is processed already";
    assert_eq!(
        bench.registration(Register, ORDER).await,
        json!({"errorCode": "1", "errorMessage": taken})
    );
}

#[tokio::test]
async fn the_older_confirmation_calls_a_repeat_an_error() {
    let bench = Bench::start().await;
    let id = bench.paid(ORDER).await;
    let mut reply = bench.ask(ConfirmOrder, &id).await;
    assert_eq!((code(&reply), &reply["authCode"]), (0, &json!(2)));
    assert!(bench.truth(&id).acknowledged);

    reply["ErrorCode"] = "2".into();
    reply["ErrorMessage"] = "Order is already confirmed".into();
    assert_eq!(bench.ask(ConfirmOrder, &id).await, reply);
}

#[tokio::test]
async fn the_older_confirmation_refuses_with_code_3_and_a_raw_key_in_arabic() {
    let bench = Bench::start().await;
    let id = bench.registered(&[("language", "ar")]).await;
    bench.pay(&id, cards::TEMPORARILY_BLOCKED).unwrap();

    let reply = bench.ask(ConfirmOrder, &id).await;
    assert_eq!((code(&reply), &reply["OrderStatus"]), (3, &json!(6)));
    assert_eq!(reply["actionCodeDescription"], "processing.error.203");
    let message = reply["params"]["respCode_desc"].as_str().unwrap();
    assert!(message.ends_with("رمز الخطأ: 37"), "{message}");
}

#[tokio::test]
async fn the_extended_status_has_its_own_spelling_and_takes_an_order_number() {
    let bench = Bench::start().await;
    let id = bench.paid(ORDER).await;
    let reply = bench.call(StatusExtended, &[("orderNumber", "A1")]).await;

    let approval = reply["cardAuthInfo"]["approvalCode"].as_str().unwrap();
    let now = bench.now().as_millisecond();
    let expected = json!({
        "errorCode": "0", "orderNumber": "A1", "orderStatus": 2, "actionCode": 0,
        "actionCodeDescription": "Approved", "amount": 150_000, "currency": "012", "date": now,
        "orderDescription": "Commande de test", "ip": "203.0.113.7",
        "merchantOrderParams": [
            {"name": "force_terminal_id", "value": "E000000001"}, {"name": "udf1", "value": "REF1"},
        ],
        "attributes": [{"name": "mdOrder", "value": id}],
        "cardAuthInfo": {
            "expiration": "202701", "pan": "628058**7215",
            "approvalCode": approval, "authorizationResponseId": approval,
        },
        "authDateTime": now, "terminalId": "E000000001", "authRefNum": format!("000000{approval}"),
        "fraudLevel": 0,
    });
    assert_eq!(reply, expected);
}
