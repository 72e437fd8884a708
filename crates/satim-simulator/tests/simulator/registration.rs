use satim_simulator::Endpoint::{Register, RegisterPreAuth};
use satim_simulator::{Access, Endpoint, PASSWORD, Status, USERNAME};
use serde_json::{Value, json};

use crate::bench::{AMOUNT, Bench, Fields, RETURN_URL, code};

const PORTAL_FIELDS: Fields = &[
    ("currency", "012"),
    ("language", "FR"),
    (
        "jsonParams",
        r#"{"force_terminal_id":"E000000001","udf1":"A1"}"#,
    ),
];

#[tokio::test]
async fn a_registration_gives_an_id_and_the_address_of_its_card_page() {
    let bench = Bench::start().await;
    let reply = bench.registration(Register, &[("language", "AR")]).await;

    let order = &bench.orders()[0];
    let page = format!(
        "{}/payment/epg/merchants/merchantsatim/payment.html?mdOrder={}&language=ar",
        bench.url(),
        order.id
    );
    assert_eq!(
        reply,
        json!({"errorCode": 0, "orderId": order.id, "formUrl": page})
    );
    assert_eq!(order.id.len(), 20);
    assert!(order.id.bytes().all(|byte| byte.is_ascii_alphanumeric()));
    assert_eq!((order.status, order.amount), (Status::Registered, AMOUNT));
}

#[tokio::test]
async fn every_endpoint_takes_a_get_a_form_post_and_a_post_with_a_query() {
    let bench = Bench::start().await;
    for &endpoint in Endpoint::ALL {
        for way in 0..3 {
            let id = match endpoint {
                Endpoint::Deposit => bench.held(&[]).await,
                Endpoint::Decline => bench.registered(&[]).await,
                _ => bench.paid(&[]).await,
            };
            let number = format!("W{}", bench.calls().len());
            let mut fields = vec![("userName", USERNAME), ("password", PASSWORD)];
            fields.extend([("amount", "5000"), ("returnUrl", RETURN_URL)]);
            fields.push(match endpoint {
                Register | RegisterPreAuth => ("orderNumber", &number),
                Endpoint::Acknowledge => ("mdOrder", &id),
                _ => ("orderId", &id),
            });
            let url = format!("{}/{endpoint}", bench.base_url());
            let with_query = url::Url::parse_with_params(&url, &fields).unwrap();
            let request = match way {
                0 => bench.http.get(with_query),
                1 => bench.http.post(url).form(&fields),
                _ => bench.http.post(with_query),
            };

            let reply: Value = request.send().await.unwrap().json().await.unwrap();
            assert_eq!(code(&reply), 0, "{endpoint}, way {way}: {reply}");
            let call = bench.calls().pop().unwrap();
            assert_eq!((call.endpoint, call.applied), (endpoint, true));
        }
    }
}

#[tokio::test]
async fn a_bad_registration_names_its_cause_and_makes_no_order() {
    let bench = Bench::start().await;
    let long_number = "9".repeat(33);
    for (field, value, expected, cause) in [
        ("password", "wrong", 5, "Access denied"),
        ("userName", "", 5, "Access denied"),
        ("orderNumber", "", 4, "Order number"),
        ("orderNumber", &long_number, 1, "Order number"),
        ("amount", "", 4, "Amount"),
        ("amount", "4999", 5, "Amount"),
        ("amount", "-5000", 5, "Amount"),
        ("amount", "1500.00", 5, "Amount"),
        ("amount", "1000000000000", 5, "Amount"),
        ("currency", "DZD", 3, "currency"),
        ("language", "de", 5, "Language"),
        ("returnUrl", "", 4, "Return URL"),
        ("returnUrl", "/return", 4, "URL"),
        ("failUrl", "javascript:alert(1)", 4, "URL"),
        ("dynamicCallbackUrl", "shop", 4, "URL"),
        ("jsonParams", "[]", 5, "jsonParams"),
        ("jsonParams", r#"{"udf1":{}}"#, 5, "jsonParams"),
        ("sessionTimeoutSecs", "soon", 5, "sessionTimeoutSecs"),
    ] {
        let reply = bench.registration(Register, &[(field, value)]).await;
        assert_eq!(code(&reply), expected, "{field}={value}");
        let message = reply["errorMessage"].as_str().unwrap();
        assert!(message.contains(cause), "{field}={value}: {message}");
    }
    assert_eq!(bench.orders(), []);
}

#[tokio::test]
async fn strict_fields_hold_a_registration_to_the_portals_rules() {
    let bench = Bench::start().await;
    let long = "x".repeat(513);
    let long_url = format!("{RETURN_URL}/{long}");
    let params = |terminal, udf1| json!({"force_terminal_id": terminal, "udf1": udf1}).to_string();
    for (field, value, expected) in [
        ("currency", "", 4),
        ("language", "", 4),
        ("jsonParams", &params("", "A1"), 4),
        ("jsonParams", &params("E000000001", ""), 4),
        ("jsonParams", &params("E000000002", "A1"), 5),
        ("jsonParams", &params("E000000001", &long[..21]), 5),
        ("orderNumber", "12345678901", 1),
        ("orderNumber", "A-1", 1),
        ("returnUrl", &long_url, 4),
        ("description", &long, 5),
        ("sessionTimeoutSecs", "599", 5),
        ("sessionTimeoutSecs", "86401", 5),
    ] {
        let fields = [PORTAL_FIELDS, &[(field, value)]].concat();
        for (strict, expected) in [(true, expected), (false, 0)] {
            bench.switch(|switches| switches.strict_fields = strict);
            let reply = bench.registration(Register, &fields).await;
            assert_eq!(code(&reply), expected, "{field}={value}, strict: {strict}");
        }
    }
    bench.switch(|switches| switches.strict_fields = true);
    assert_eq!(code(&bench.registration(Register, PORTAL_FIELDS).await), 0);
}

#[tokio::test]
async fn centimes_are_refused_only_with_whole_dinars_only() {
    let bench = Bench::start().await;
    let register = async |amount| code(&bench.registration(Register, &[("amount", amount)]).await);
    assert_eq!(register("80650").await, 0);

    bench.switch(|switches| switches.whole_dinars_only = true);
    assert_eq!((register("80650").await, register("80600").await), (5, 0));
}

#[tokio::test]
async fn a_repeated_request_id_gives_the_first_order_only_if_it_is_honoured() {
    let bench = Bench::start().await;
    let fields = &[("orderNumber", "A1"), ("externalRequestId", "key-1")];
    let first = bench.registration(Register, fields).await;
    assert_eq!(code(&bench.registration(Register, fields).await), 1);

    bench.switch(|switches| switches.honour_external_request_id = true);
    assert_eq!(bench.registration(Register, fields).await, first);
    assert_eq!(bench.orders().len(), 1);
}

#[tokio::test]
async fn a_terminal_can_be_left_with_the_three_documented_endpoints() {
    let bench = Bench::start().await;
    let documented = [Register, Endpoint::Acknowledge, Endpoint::Refund];
    for (access, status, text) in [
        (Access::Denied, 200, "Access denied"),
        (Access::Absent, 404, "<html>"),
    ] {
        bench.switch(|switches| switches.undocumented_endpoints = access);
        let id = bench.paid(&[]).await;
        for &endpoint in Endpoint::ALL.iter().filter(|e| !documented.contains(e)) {
            let request = bench.request(endpoint, &[("orderId", &id)]);
            let response = request.send().await.unwrap();
            assert_eq!(response.status(), status, "{endpoint}");
            assert!(response.text().await.unwrap().contains(text), "{endpoint}");
        }
        assert_eq!(code(&bench.ask(Endpoint::Acknowledge, &id).await), 0);
        assert_eq!(code(&bench.move_money(Endpoint::Refund, &id, "1").await), 0);
    }
}

#[tokio::test]
async fn the_ledger_keeps_a_calls_fields_but_not_its_password() {
    let bench = Bench::start().await;
    let id = bench.registered(&[("description", "Thé & قهوة")]).await;

    let order = bench.truth(&id);
    let call = order.calls_to(Register)[0];
    assert_eq!(call.field("description").unwrap(), "Thé & قهوة");
    assert_eq!((call.amount, call.field("password")), (Some(AMOUNT), None));
}

#[tokio::test]
async fn an_oversized_request_is_refused_unread() {
    let bench = Bench::start().await;
    let request = bench.request(Register, &[("description", &"x".repeat(64 * 1024))]);
    assert_eq!(request.send().await.unwrap().status(), 413);
    assert_eq!(bench.calls(), []);
}
