use proptest::prelude::*;
use satim::{Amount, Balance, Currency, Order};
use serde_json::{Value, json};

use crate::bench::{id, inputs, order_of, refused, seeded};
use crate::script::{Script, yes};

#[test]
fn decimal_text_gives_its_exact_centimes_or_is_refused() {
    for (text, centimes) in inputs::<(String, Option<u64>)>("amounts") {
        assert_eq!(
            text.parse::<Amount>().ok().map(Amount::centimes),
            centimes,
            "{text}"
        );
    }
}

#[test]
fn an_amount_from_the_gateway_is_whole_centimes_or_unknown() {
    for (value, centimes) in inputs::<(Value, Option<u64>)>("gateway_amounts") {
        let order =
            Order::from_json(json!({"OrderStatus": 2, "Amount": value}).to_string()).unwrap();
        assert_eq!(order.amount().map(Balance::centimes), centimes, "{value}");
    }
}

#[test]
fn what_people_type_is_read_or_the_refusal_says_why() {
    assert_eq!(" 1500.5\n".parse::<Amount>().unwrap().centimes(), 150_050);
    for (text, cause) in [
        ("1,500", "comma"),
        ("1.500", "two decimals"),
        ("1 500", "no space"),
        ("1500 DA", "currency"),
        ("-5", "negative"),
        ("0.00", "greater than zero"),
        ("99999999999999999999999", "at most"),
    ] {
        let error = text.parse::<Amount>().unwrap_err();
        assert!(error.to_string().contains(cause), "{text}: {error}");
    }
}

#[test]
fn a_float_is_forgiven_its_noise_and_never_rounded() {
    assert_eq!(Amount::try_from(0.1 + 0.2).unwrap().centimes(), 30);
    for dinars in [
        1.015,
        0.004,
        1e-12,
        0.0,
        -1.0,
        f64::NAN,
        f64::INFINITY,
        1e10,
    ] {
        assert_eq!(refused(Amount::try_from(dinars)), "amount", "{dinars}");
    }
}

#[test]
fn no_way_of_building_an_amount_gives_zero() {
    assert!(Amount::from_centimes(0).is_err() && Amount::from_dinars(0).is_err());
    assert!(serde_json::from_str::<Amount>("\"0\"").is_err());
    assert!(Amount::from_dinars(u64::MAX).is_err());
}

#[tokio::test]
async fn a5_amounts_reach_the_wire_as_exact_centimes() {
    let script = Script::new([yes(0)]);
    let client = script.builder().allow_centimes(true).build().unwrap();
    for (text, wire) in [
        ("806.50", "80650"),
        ("1019.99", "101999"),
        ("9999999999.99", "999999999999"),
    ] {
        let amount = text.parse().unwrap();
        client.register(&order_of(amount)).await.unwrap();
        client
            .refund(&id("abc"), amount, Currency::Dzd)
            .await
            .unwrap();
        client
            .deposit(&id("abc"), Some(amount), Currency::Dzd)
            .await
            .unwrap();
        assert!(
            script
                .sent()
                .iter()
                .rev()
                .take(3)
                .all(|sent| sent.form["amount"] == wire)
        );
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a5_every_amount_survives_text_serde_and_floats(centimes in 1..=Amount::MAX.centimes(), shift in 0..38u32) {
        let centimes = (centimes >> shift).max(1);
        let amount = Amount::from_centimes(centimes).unwrap();
        prop_assert_eq!(amount.to_string().parse::<Amount>().unwrap(), amount);
        prop_assert_eq!(serde_json::from_value::<Amount>(json!(amount)).unwrap(), amount);
        prop_assert_eq!(Amount::try_from(centimes as f64 / 100.0).unwrap(), amount);
    }

    #[test]
    fn text_that_is_taken_means_what_it_says(text in "[0-9]{0,13}[.,e -]?[0-9]{0,3}|\\PC{0,8}") {
        if let Ok(amount) = text.parse::<Amount>() {
            let dinars: f64 = text.trim().parse().unwrap();
            prop_assert_eq!((dinars * 100.0).round() as u64, amount.centimes());
        }
    }
}
