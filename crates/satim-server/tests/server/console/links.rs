use base64::prelude::{BASE64_STANDARD, Engine as _};
use jiff::Timestamp;
use qrcode::{QrCode, render::svg};
use serde_json::Value;
use testkit::TestDatabase;

use super::tab::{assert_says, field, html};
use super::{open, open_with};
use crate::harness::{Shop, text};

async fn all_payments(shop: &Shop) -> Vec<Value> {
    shop.server.get("/v1/payments").await.json(200)["data"]
        .as_array()
        .unwrap()
        .clone()
}

#[tokio::test]
async fn a_link_is_made_once_as_the_form_says_and_its_qr_code_holds_it() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    let reference = field(&tab.page("/link").await, "reference");
    let form = [
        ("reference", &*reference),
        ("amount", "1500"),
        ("description", "درس"),
        ("language", "ar"),
        ("days", "30"),
    ];
    let clicks = tokio::join!(tab.submit("/link", &form), tab.submit("/link", &form));

    let [payment] = &all_payments(&shop).await[..] else {
        panic!("not one payment")
    };
    assert_eq!(
        ["reference", "description", "language"].map(|key| text(payment, key)),
        [&*reference, "درس", "ar"]
    );
    let [start, end] =
        ["created_at", "expires_at"].map(|key| text(payment, key).parse::<Timestamp>().unwrap());
    assert_eq!(
        (end.duration_since(start).as_secs_f64() / 3600.0).round(),
        720.0
    );
    let url = text(payment, "checkout_url");
    let picture = QrCode::new(url)
        .unwrap()
        .render::<svg::Color>()
        .min_dimensions(600, 600)
        .build();
    for page in [tab.follow(clicks.0).await, tab.follow(clicks.1).await] {
        assert_says(&page, url);
        assert_says(&page, &BASE64_STANDARD.encode(&picture));
    }
    assert_ne!(field(&tab.page("/link").await, "reference"), reference);
}

#[tokio::test]
async fn amounts_are_read_as_people_type_them() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open_with(&database, "gateway.allow_centimes = true").await;
    let typed = ["1 500,50", "1500.5", "١٥٠٠٫٥٠", "1500,50 DA", "1.500,50دج"];
    for amount in typed {
        assert_eq!(
            tab.submit("/link", &[("reference", amount), ("amount", amount)])
                .await
                .status,
            303,
            "{amount}"
        );
    }
    let amounts: Vec<_> = all_payments(&shop)
        .await
        .iter()
        .map(|payment| text(payment, "amount").to_owned())
        .collect();
    assert_eq!(amounts, typed.map(|_| "1500.50"));
}

#[tokio::test]
async fn a_faulty_form_comes_back_as_it_was_typed_with_the_cause() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    shop.create("taken").await;
    for (amount, reference, cause) in [
        ("1,500", "free", "ambiguous: 1500, or 1 and some centimes?"),
        ("mille", "free", "cannot be read"),
        ("49", "free", "50 DZD at least"),
        ("1500,50", "free", "whole dinars"),
        ("1500", "", "The reference must be one line"),
        ("2000", "taken", "has this reference"),
    ] {
        let page = html(
            &tab.submit("/link", &[("amount", amount), ("reference", reference)])
                .await,
            422,
        );
        assert_says(&page, cause);
        assert_eq!(
            [field(&page, "amount"), field(&page, "reference")],
            [amount, reference]
        );
    }
    assert_eq!(all_payments(&shop).await.len(), 1);
}

#[tokio::test]
async fn an_expired_link_is_renewed_once_and_never_after_it_is_paid() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    let soon = Timestamp::now() + jiff::SignedDuration::from_secs(3);
    let request = serde_json::json!({ "reference": "rent", "amount": "1500", "expires_at": soon });
    let expired = text(&shop.create_with(request).await, "id").to_owned();
    shop.until_status(&expired, "expired").await;
    let renew = format!("/payments/{expired}/renew");
    assert_says(&tab.page(&format!("/payments/{expired}")).await, &renew);

    let clicks = tokio::join!(tab.submit(&renew, &[]), tab.submit(&renew, &[]));
    let [successor, _] = &all_payments(&shop).await[..] else {
        panic!("not two payments")
    };
    for page in [tab.follow(clicks.0).await, tab.follow(clicks.1).await] {
        assert_says(&page, text(successor, "checkout_url"));
    }

    shop.pay(text(successor, "id"), satim_simulator::cards::ACCEPTED)
        .await;
    shop.until_status(text(successor, "id"), "paid").await;
    assert_says(
        &tab.follow(tab.submit(&renew, &[]).await).await,
        "was not renewed",
    );
    assert_eq!(all_payments(&shop).await.len(), 2);
}
