use std::collections::HashMap;
use std::time::Duration;

use satim::{Amount, Currency, ErrorKind, Language, OrderNumber, Outcome};
use satim_simulator::{Endpoint, Fault, PASSWORD, TERMINAL_ID, USERNAME};
use serde_json::{Value, json};

use crate::bench::{calls_to, dinars, failure, gateway, id, inputs, order, order_of, refused};
use crate::script::{scripted, yes};

fn json_params(form: &HashMap<String, String>) -> Value {
    serde_json::from_str(&form["jsonParams"]).expect("JSON")
}

#[tokio::test]
async fn every_setting_reaches_its_field() -> Result<(), satim::Error> {
    let (script, client) = scripted([yes(0)]);
    let full = order()
        .order_number("A1".parse()?)
        .currency(Currency::Eur)
        .language(Language::English)
        .fail_url("https://shop.example/no".parse()?)
        .callback_url("https://shop.example/cb".parse()?)
        .description("a&amount=1 + é")?
        .session_timeout(Duration::from_mins(15))?
        .external_request_id("key_1")?
        .user_field("udf1", "mine")?
        .user_field("fundingTypeIndicator", "CP")?;
    client.register(&full).await?;
    let mut form = script.sent().remove(0).form;
    assert_eq!(
        json_params(&form),
        json!({"udf1": "mine", "fundingTypeIndicator": "CP", "force_terminal_id": TERMINAL_ID})
    );
    form.remove("jsonParams");
    let expected = json!({
        "userName": USERNAME, "password": PASSWORD, "language": "EN", "orderNumber": "A1", "amount": "150000",
        "currency": "978", "returnUrl": "https://shop.example/return", "failUrl": "https://shop.example/no",
        "dynamicCallbackUrl": "https://shop.example/cb", "description": "a&amount=1 + é",
        "sessionTimeoutSecs": "900", "externalRequestId": "key_1",
    });
    assert_eq!(json!(form), expected);
    Ok(())
}

#[tokio::test]
async fn a2_setters_leave_their_receiver_and_its_defaults_alone() {
    let (script, client) = scripted([yes(0)]);
    let base = order();
    let changed = base
        .currency(Currency::Usd)
        .user_field("udf2", "x")
        .unwrap();
    client
        .with_language(Language::Arabic)
        .register(&changed)
        .await
        .unwrap();
    let created = client.register(&base).await.unwrap();

    let sent = script.sent();
    let (first, second) = (&sent[0].form, &sent[1].form);
    assert_eq!(
        [
            &first["language"],
            &first["currency"],
            &second["language"],
            &second["currency"]
        ],
        ["AR", "840", "FR", "012"]
    );
    assert_ne!(first["orderNumber"], second["orderNumber"]);
    assert_eq!(second["failUrl"], second["returnUrl"]);
    assert_eq!(
        json_params(second),
        json!({"udf1": created.order_number(), "force_terminal_id": TERMINAL_ID})
    );
    assert_eq!(second.len(), 9, "nothing optional is sent");
}

#[tokio::test]
async fn a4_no_user_field_can_set_the_terminal() {
    for name in [
        "force_terminal_id",
        " Force_Terminal_ID ",
        "a\":\"\",\"force_terminal_id",
        "force\\u005fterminal_id",
    ] {
        assert_eq!(
            refused(order().user_field(name, "E999")),
            "user_field_name",
            "{name}"
        );
    }
    let (script, client) = scripted([yes(0)]);
    client
        .register(&order().user_field("udf1", r#"","x":"\"#).unwrap())
        .await
        .unwrap();
    assert_eq!(
        json_params(&script.sent()[0].form),
        json!({"udf1": r#"","x":"\"#, "force_terminal_id": TERMINAL_ID})
    );
}

#[test]
fn each_field_is_taken_up_to_its_limit_and_no_further() {
    let (base, seconds) = (order(), Duration::from_secs);
    for (within, beyond, field) in [
        (
            base.description("é".repeat(512)),
            base.description("é".repeat(513)),
            "description",
        ),
        (
            base.description("a & b"),
            base.description("a < b"),
            "description",
        ),
        (
            base.description("a\n"),
            base.description("a\nb"),
            "description",
        ),
        (
            base.session_timeout(seconds(600)),
            base.session_timeout(seconds(599)),
            "session_timeout",
        ),
        (
            base.session_timeout(seconds(86_400)),
            base.session_timeout(seconds(86_401)),
            "session_timeout",
        ),
        (
            base.external_request_id("k".repeat(128)),
            base.external_request_id("k".repeat(129)),
            "external_request_id",
        ),
        (
            base.external_request_id("a-b_c"),
            base.external_request_id("a b"),
            "external_request_id",
        ),
        (
            base.user_field("udf2", "ش".repeat(20)),
            base.user_field("udf2", "ش".repeat(21)),
            "user_field",
        ),
        (
            base.user_field("udf1", "0"),
            base.user_field("udf1", " "),
            "user_field",
        ),
        (
            base.user_field("fundingTypeIndicator", "698"),
            base.user_field("fundingTypeIndicator", "X"),
            "user_field",
        ),
    ] {
        assert!(within.is_ok(), "{field}");
        assert_eq!(refused(beyond), field);
    }
    for number in ["", "12345678901", "A-1", "é"] {
        assert_eq!(refused(number.parse::<OrderNumber>()), "order_number");
    }
}

#[tokio::test]
async fn what_the_gateway_would_refuse_is_not_sent() {
    let (script, client) = scripted([yes(0)]);
    assert!(client.check_amount(dinars(50)).is_ok());
    assert_eq!(
        refused(client.register(&order_of(dinars(49))).await),
        "amount"
    );
    let error = client
        .register(&order_of("806.50".parse().unwrap()))
        .await
        .unwrap_err();
    assert!(error.to_string().contains("allow_centimes"));
    let crowded = (0..40).fold(order(), |order, n| {
        order
            .user_field(&format!("field{n}"), "v".repeat(20))
            .unwrap()
    });
    assert_eq!(refused(client.register(&crowded).await), "user_fields");
    assert_eq!(
        refused(client.safe_register(&order(), " \u{FEFF}").await),
        "reference"
    );
    assert_eq!(
        refused(
            client
                .safe_register(&order().order_number(OrderNumber::random()), "cart")
                .await
        ),
        "reference"
    );
    assert!(script.sent().is_empty());
}

#[test]
fn random_order_numbers_favour_no_character_in_any_place() {
    let mut counts = HashMap::<_, f64>::new();
    for _ in 0..36_000 {
        OrderNumber::random()
            .as_str()
            .char_indices()
            .for_each(|seen| *counts.entry(seen).or_default() += 1.0);
    }
    assert_eq!(counts.len(), 360);
    // With 350 degrees of freedom, chance passes 600 less than once in 10^14 runs. Taking a byte
    // modulo 36 would score about 1050.
    let chi_squared: f64 = counts
        .values()
        .map(|count| (count - 1000.0).powi(2) / 1000.0)
        .sum();
    assert!(chi_squared < 600.0, "{chi_squared}");
}

#[tokio::test]
async fn safe_registration_derives_what_the_typescript_sdk_derives() {
    for (reference, centimes, currency, mode, key, number) in
        inputs::<(String, u64, Currency, String, String, String)>("references")
    {
        let (script, client) = scripted([yes(0)]);
        let order = order_of(Amount::from_centimes(centimes).unwrap()).currency(currency);
        let (created, path) = match mode.as_str() {
            "preauth" => (
                client.safe_register_pre_auth(&order, &reference).await,
                "/registerPreAuth.do",
            ),
            _ => (
                client.safe_register(&order, &reference).await,
                "/register.do",
            ),
        };
        assert_eq!(created.unwrap().order_number().as_str(), number);
        let sent = script.sent().remove(0);
        assert_eq!(
            [&sent.form["externalRequestId"], &sent.form["orderNumber"]],
            [&key, &number]
        );
        assert!(sent.url.ends_with(path));
    }
}

#[tokio::test]
async fn a_safe_registration_whose_reply_is_lost_gets_its_order_back() {
    let (gateway, client) = gateway().await;
    gateway.switch(|switches| switches.honour_external_request_id = true);
    gateway.fault(Endpoint::Register, Fault::LoseReply);
    let created = client.safe_register(&order(), "cart-7").await.unwrap();
    assert_eq!(
        client.safe_register(&order(), "cart-7").await.unwrap(),
        created
    );
    assert_eq!(
        (
            gateway.orders().len(),
            calls_to(&gateway, Endpoint::Register)
        ),
        (1, 3)
    );
}

#[tokio::test]
async fn a_gateway_that_ignores_the_key_still_makes_one_order_and_it_can_be_found() {
    let (gateway, client) = gateway().await;
    gateway.fault(Endpoint::Register, Fault::LoseReply);
    let error = client.safe_register(&order(), "cart-7").await.unwrap_err();
    assert_eq!(
        (error.kind(), error.outcome()),
        (ErrorKind::DuplicateOrder, Outcome::Unknown)
    );
    let found = client
        .status_by_number(error.order_number().unwrap())
        .await
        .unwrap();
    assert_eq!(found.order_id(), Some(&id(&gateway.orders()[0].id)));

    let dearer = client
        .safe_register(&order_of(dinars(2000)), "cart-7")
        .await;
    assert_eq!(
        (failure(dearer), gateway.orders().len()),
        ((ErrorKind::DuplicateOrder, Outcome::Refused), 1)
    );
}
