use reqwest::Method;
use satim_simulator::{Endpoint, Fault, NumberStyle, Switches, cards};
use serde_json::{Value, json};

use crate::bench::{Bench, code, minutes};

impl Bench {
    async fn get(&self, path: &str) -> Value {
        let (status, reply) = self.control(Method::GET, path, "").await;
        assert_eq!(status, 200, "{path}: {reply}");
        reply
    }

    async fn post(&self, path: &str, body: Value) -> Value {
        let (status, reply) = self.control(Method::POST, path, &body.to_string()).await;
        assert_eq!(status, 200, "{path}: {reply}");
        reply
    }
}

#[tokio::test]
async fn the_list_of_orders_tells_the_truth_and_the_calls() {
    let bench = Bench::start().await;
    let id = bench.registered(&[("orderNumber", "A1")]).await;
    let card = json!({"card": cards::ACCEPTED});
    bench.post(&format!("orders/{id}/pay"), card).await;
    bench.ask(Endpoint::Acknowledge, &id).await;
    for amount in [json!(2000), json!("20.50")] {
        let path = format!("orders/{id}/refund");
        bench.post(&path, json!({"amount": amount})).await;
    }

    let order = &bench.get("orders").await["data"][0];
    let keys = [
        "id",
        "order_number",
        "status",
        "amount",
        "remaining",
        "acknowledged",
    ];
    assert_eq!(
        json!(keys.map(|key| &order[key])),
        json!([id, "A1", 4, 150_000, 145_950, true])
    );
    assert_eq!(
        order["calls"][1]["endpoint"],
        "public/acknowledgeTransaction.do"
    );
    assert_eq!(bench.get("calls").await["data"], order["calls"]);
    assert_eq!(&bench.get(&format!("orders/{id}")).await, order);
}

#[tokio::test]
async fn each_action_on_an_order_needs_no_body() {
    let bench = Bench::start().await;
    for (action, id, expected) in [
        ("cancel", bench.registered(&[]).await, [6, 342_034, 0]),
        ("time_out", bench.registered(&[]).await, [6, -2007, 0]),
        (
            "fail_authentication",
            bench.registered(&[]).await,
            [6, -2006, 0],
        ),
        (
            "stall_authentication",
            bench.registered(&[]).await,
            [5, -100, 0],
        ),
        ("deposit", bench.held(&[]).await, [2, 0, 150_000]),
        ("refund", bench.paid(&[]).await, [4, 0, 0]),
        ("reverse", bench.paid(&[]).await, [3, 0, 0]),
    ] {
        let path = format!("orders/{id}/{action}");
        let (_, order) = bench.control(Method::POST, &path, "").await;
        let got = ["status", "action_code", "remaining"].map(|key| &order[key]);
        assert_eq!(json!(got), json!(expected), "{action}");
    }
}

#[tokio::test]
async fn a_misreport_replaces_the_one_before() {
    let bench = Bench::start().await;
    let id = bench.paid(&[]).await;
    for (misreport, amount, status) in [
        (json!({"amount": "50.00"}), 5000, 2),
        (json!({"older": true}), 150_000, 0),
        (json!({}), 150_000, 2),
    ] {
        bench
            .post(&format!("orders/{id}/misreport"), misreport)
            .await;
        let reply = bench.ask(Endpoint::Status, &id).await;
        assert_eq!(reply["Amount"], amount);
        assert_eq!(reply["OrderStatus"], status);
    }
}

#[tokio::test]
async fn every_fault_has_a_name() {
    for (name, fault) in [
        ("lose_reply", Fault::LoseReply),
        ("apply_late", Fault::ApplyLate(minutes(1) / 12)),
        ("hang", Fault::Hang),
        ("http_503", Fault::Http(503)),
        ("error_7", Fault::ErrorCode(7)),
        ("html", Fault::Html),
        ("empty", Fault::Empty),
        ("oversized", Fault::Oversized),
        ("hold_before", Fault::HoldBefore),
        ("hold_after", Fault::HoldAfter),
    ] {
        let bench = Bench::start().await;
        let arm = json!({"endpoint": "acknowledgeTransaction.do", "fault": name});
        bench.post("faults", arm).await;
        tokio::spawn(bench.request(Endpoint::Acknowledge, &[]).send());

        let call = testkit::eventually_some("the call", || async { bench.calls().pop() }).await;
        assert_eq!(call.fault, Some(fault));
        assert_eq!(bench.get("calls").await["data"][0]["fault"], name);
    }
}

#[tokio::test]
async fn a_fault_is_used_once_or_so_many_times_or_until_cleared() {
    let bench = Bench::start().await;
    let status = async || {
        let response = bench.request(Endpoint::Refund, &[]).send().await.unwrap();
        response.status().as_u16()
    };
    for (mut arm, expected) in [
        (json!({}), [503, 200, 200]),
        (json!({"times": 2}), [503, 503, 200]),
        (json!({"until_cleared": true}), [503, 503, 503]),
    ] {
        arm["endpoint"] = "*".into();
        arm["fault"] = "http_503".into();
        bench.post("faults", arm).await;
        assert_eq!([status().await, status().await, status().await], expected);
    }
    bench.control(Method::DELETE, "faults", "").await;
    assert_eq!(status().await, 200);
}

#[tokio::test]
async fn held_calls_are_released_or_discarded() {
    let bench = Bench::start().await;
    for (action, key, status) in [("release", "released", 3), ("discard", "discarded", 2)] {
        let id = bench.paid(&[]).await;
        bench.fault(Endpoint::Reverse, Fault::HoldBefore);
        tokio::spawn(bench.request(Endpoint::Reverse, &[("orderId", &id)]).send());
        bench.held_call().await;

        let reply = bench.post(&format!("faults/{action}"), json!({})).await;
        assert_eq!(reply, json!({key: 1}));
        assert_eq!(bench.truth(&id).status.code(), status);
    }
}

#[tokio::test]
async fn the_clock_takes_durations_as_people_write_them() {
    let bench = Bench::start().await;
    for (advance, now) in [
        ("20m", "2027-03-01T10:20:00Z"),
        (" 1h 30m ", "2027-03-01T11:50:00Z"),
        ("2 days", "2027-03-03T11:50:00Z"),
    ] {
        let reply = bench.post("clock", json!({"advance": advance})).await;
        assert_eq!(reply, json!({"now": now}));
    }
    let saved_on_windows = "\u{feff}{\"advance\": \"10s\"}\r\n";
    bench.control(Method::POST, "clock", saved_on_windows).await;
    assert_eq!(bench.get("clock").await["now"], "2027-03-03T11:50:10Z");
}

#[tokio::test]
async fn switches_change_by_name_and_the_rest_stay() {
    let bench = Bench::start().await;
    bench.post("switches", json!({"numbers": "strings"})).await;
    let delay = json!({"reverse_unacknowledged_after": "5m"});
    let all = bench.post("switches", delay).await;

    let mut expected = Switches::default();
    expected.numbers = NumberStyle::Strings;
    expected.reverse_unacknowledged_after = Some(minutes(5));
    assert_eq!(bench.switches(), expected);
    assert_eq!(bench.get("switches").await, all);
}

#[tokio::test]
async fn a_dropped_callback_is_listed_and_sent() {
    let (bench, shop) = (Bench::start().await, testkit::Receiver::start().await);
    let switches = json!({"callbacks": "drop", "callback_url": shop.url()});
    bench.post("switches", switches).await;
    bench.paid(&[]).await;
    let callback = &bench.get("callbacks").await["data"][0];
    assert_eq!(callback["delivery"], "withheld");

    bench.post("callbacks/send", json!({"ids": [0]})).await;
    let query = callback["query"].as_str().unwrap();
    assert_eq!(shop.wait_for(1).await[0].target, format!("/?{query}"));
}

/// The route, the body, the status, and what the error names. `ID` is a paid order.
const BAD_INPUT: &[(&str, &str, u16, &str)] = &[
    ("", "", 404, "no such control"),
    ("order", "", 404, "no such control"),
    ("orders", "", 405, "method"),
    ("orders/nothing/reverse", "", 404, "nothing"),
    ("orders/%FF/reverse", "", 400, "UTF-8"),
    ("orders/ID/pay", "card=1", 400, "JSON"),
    ("orders/ID/pay", "[]", 400, "JSON object"),
    ("orders/ID/pay", "{}", 422, "card"),
    (
        "orders/ID/pay",
        r#"{"card": "4111111111111111"}"#,
        422,
        "test card",
    ),
    (
        "orders/ID/pay",
        r#"{"card": 4111111111111111}"#,
        422,
        "test card",
    ),
    (
        "orders/ID/pay",
        r#"{"card": "6280581110007215"}"#,
        409,
        "paid",
    ),
    ("orders/ID/refund", r#"{"amuont": 1}"#, 422, "amuont"),
    ("orders/ID/refund", r#"{"amount": -1}"#, 422, "amount"),
    ("orders/ID/refund", r#"{"amount": 20.5}"#, 422, "centimes"),
    (
        "orders/ID/refund",
        r#"{"amount": "20"}"#,
        422,
        "two decimals",
    ),
    ("orders/ID/refund", r#"{"amount": null}"#, 422, "amount"),
    ("orders/ID/refund", r#"{"amount": 150001}"#, 409, "exceeds"),
    ("orders/ID/reverse", r#"{"amount": 1}"#, 422, "amount"),
    ("faults", r#"{"fault": "hang"}"#, 422, "endpoint"),
    (
        "faults",
        r#"{"endpoint": "x", "fault": "hang"}"#,
        422,
        "refund.do",
    ),
    (
        "faults",
        r#"{"endpoint": "*", "fault": "x"}"#,
        422,
        "lose_reply",
    ),
    (
        "faults",
        r#"{"endpoint": "*", "fault": "http_99"}"#,
        422,
        "http_300",
    ),
    (
        "faults",
        r#"{"endpoint": "*", "fault": "html", "times": 0}"#,
        422,
        "times",
    ),
    (
        "faults",
        r#"{"endpoint": "*", "fault": "html", "delay": "1s"}"#,
        422,
        "delay",
    ),
    ("clock", "{}", 422, "advance"),
    ("clock", r#"{"advance": "20"}"#, 422, "20m"),
    ("clock", r#"{"advance": "-5m"}"#, 422, "zero or more"),
    ("clock", r#"{"advance": "1 month"}"#, 422, "advance"),
    (
        "switches",
        r#"{"strict_fields": true, "numbers": 1}"#,
        422,
        "numbers",
    ),
    ("switches", r#"{"strict": true}"#, 422, "strict_fields"),
    ("callbacks/send", r#"{"ids": [3]}"#, 404, "3"),
];

#[tokio::test]
async fn bad_input_gets_an_error_that_names_the_cause_and_changes_nothing() {
    let bench = Bench::start().await;
    let id = bench.paid(&[]).await;
    let before = (bench.orders(), bench.now(), bench.switches());
    let (huge, deep) = (" ".repeat(65 * 1024), r#"{"a":"#.repeat(10_000));
    let limits = [
        ("clock", &*huge, 413, "65536"),
        ("clock", &*deep, 400, "recursion"),
    ];
    for &(path, body, status, cause) in BAD_INPUT.iter().chain(&limits) {
        let path = path.replace("ID", &id);
        let (got, reply) = bench.control(Method::POST, &path, body).await;
        let error = reply["error"].as_str().unwrap();
        assert!(
            got == status && error.contains(cause),
            "{path}: {got} {error}"
        );
        assert!(!error.contains("4111"), "{error}");
    }
    assert_eq!((bench.orders(), bench.now(), bench.switches()), before);
    assert_eq!(bench.ask(Endpoint::Status, &id).await["OrderStatus"], 2);
}

#[tokio::test]
async fn a_call_can_be_applied_behind_an_error_code_and_a_refund_undone() {
    let bench = Bench::start().await;
    let id = bench.paid(&[]).await;
    for fault in [
        json!({"endpoint": "refund.do", "fault": "apply_then_error_7"}),
        json!({"endpoint": "refund.do", "fault": "apply_late_error_7", "delay": "1m"}),
    ] {
        assert_eq!(
            bench.post("faults", fault.clone()).await["fault"],
            fault["fault"]
        );
        assert_eq!(
            code(&bench.move_money(Endpoint::Refund, &id, "2000").await),
            7
        );
        assert_eq!(bench.truth(&id).refunded, 2000);
    }
    bench.advance(minutes(1));
    assert_eq!(bench.truth(&id).refunded, 4000);

    let undo = format!("orders/{id}/undo_refund");
    for (refunded, status) in [(2000, 4), (0, 2)] {
        let order = bench.post(&undo, json!({})).await;
        assert_eq!(
            (&order["refunded"], &order["status"]),
            (&json!(refunded), &json!(status))
        );
    }
    assert_eq!(bench.control(Method::POST, &undo, "{}").await.0, 409);
}

#[tokio::test]
async fn an_acknowledgement_can_show_its_order_and_not_count() {
    let bench = Bench::start().await;
    let id = bench.paid(&[]).await;
    bench
        .post(
            "faults",
            json!({"endpoint": "*", "fault": "order_with_error_7"}),
        )
        .await;
    let reply = bench.ask(Endpoint::Acknowledge, &id).await;
    assert_eq!((code(&reply), &reply["OrderStatus"]), (7, &json!(2)));
    assert!(!bench.truth(&id).acknowledged);
}
