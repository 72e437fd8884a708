use super::*;

const PRIVATE: [&str; 16] = [
    "shop-login",
    "s3cr&t pass",
    "s3cr%26t+pass",
    "s3cr&amp;t",
    "e010900001",
    "amine",
    "benali",
    "628058",
    "7215",
    "202701",
    "01/27",
    "203.0.113",
    "2001:db8",
    "example.dz",
    "0550",
    "731904",
];

fn saved(body: impl AsRef<[u8]>) -> Value {
    let mut redactor = Redactor::new(&["shop-login", " s3cr&t pass\n", "E010900001"]);
    let saved = json!(redactor.body(body.as_ref()));
    let text = saved.to_string().to_lowercase();
    for private in PRIVATE {
        assert!(!text.contains(private), "{private} is in {text}");
    }
    saved
}

#[test]
fn codes_messages_and_types_stay_and_nothing_private_does() {
    let everything = "SHOP-LOGIN s3cr&t pass s3cr%26t+pass s3cr&amp;t pass (E010900001) Amine, BENALI \
                      6280 5811 1000 7215 628058**7215 01/27 203.0.113.7 2001:db8::a a@example.dz";
    let reply = json!({
        "ErrorCode": "2", "OrderStatus": 6, "actionCode": 100_882, "Amount": 10_050, "Pan": "",
        "actionCodeDescription": "Wrong date. Error code :100882.",
        "ErrorMessage": format!("Refused for {everything}"),
        "cardholderName": "AMINE BENALI", "expiration": 202_701, "approvalCode": "731904",
        "terminalId": "E010900001", "currency": "6280581110007215", "status": "Benali",
        "params": {"respCode": "AD", "udf1": everything, "force_terminal_id": "E010900001"},
        "attributes": [{"name": "email", "value": "a@example.dz"}, {"name": "respCode", "value": "00"}],
        "unheardOf": [{"deep": {"phone": "0550123456", "amount": 6_280_581_110_007_215_u64}}, everything],
        "byKey": {"a@example.dz": true, "6280581110007215": 1, "Benali": 2, "shop-login": 3},
    });
    let saved = &saved(reply.to_string())["json"];
    for kept in [
        "ErrorCode",
        "OrderStatus",
        "actionCode",
        "Amount",
        "Pan",
        "actionCodeDescription",
    ] {
        assert_eq!(saved[kept], reply[kept]);
    }
    assert_eq!(saved["params"]["respCode"], "AD");
    assert_eq!(saved["attributes"][1], reply["attributes"][1]);
    assert_eq!(saved["expiration"], 0);
    assert_eq!(saved["unheardOf"][0]["deep"]["phone"], REMOVED);
    assert_eq!(saved["byKey"].as_object().unwrap().len(), 4);
    assert!(
        saved["ErrorMessage"]
            .as_str()
            .unwrap()
            .starts_with("Refused for [removed]")
    );
}

#[test]
fn of_any_other_body_little_or_nothing_stays() {
    let page = "<html>Amine Benali, 6280581110007215</html>";
    assert_eq!(
        saved(page),
        json!({"not_json": {"bytes": page.len(), "is_markup": true}})
    );
    assert_eq!(saved(b"\xff\xfe Amine")["not_json"]["is_markup"], false);
    assert_eq!(
        saved(r#""Transaction is not found""#)["json"],
        "Transaction is not found"
    );
    assert_eq!(saved(r#""bad userName=shop%2Dlogin""#)["json"], REMOVED);
    assert_eq!(saved("6280581110007215")["json"], 0);
    let deep = format!("{}\"Amine\"{}", "[".repeat(120), "]".repeat(120));
    assert!(saved(deep).to_string().len() < 50);
}
