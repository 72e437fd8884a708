use futures_util::future::join_all;
use satim_inbox::{Database, Environment, Outbox, Scope};
use satim_payments::{Capture, Filter, Metadata, NewPayment, Status};
use testkit::{TestDatabase, on_both_engines};

use crate::shop::{Shop, client, dinars, minutes, opening_time};

on_both_engines!(
    async fn a_payment_is_read_back_as_it_was_given(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let mut new = NewPayment::new(" طلب-7 ", dinars(1500));
        new.description = Some("<b>Deux</b>\nlivres".into());
        new.metadata = r#"{"big": 12345678901234567890.10, "nul": "\u0000"}"#
            .parse()
            .unwrap();
        new.return_url = Some("https://shop.example.dz/merci?cart=7".into());
        new.expires_at = Some("2027-03-02T10:00:00.123456789Z".parse().unwrap());
        let created = shop.payments.create(new).await.unwrap().payment;

        assert_eq!(created.reference, "طلب-7");
        assert_eq!(shop.get(&created.id).await, created);
        assert_eq!(
            shop.payments
                .get_by_checkout_token(&created.checkout_token)
                .await
                .unwrap(),
            created
        );
        assert!(
            serde_json::to_string(&created)
                .unwrap()
                .contains("12345678901234567890.10")
        );
        shop.click(&created.id)
            .await
            .expect("the gateway takes what is left of the description");
    }

    async fn p5_racing_requests_for_one_reference_make_one_payment(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let requests = (0..12).map(|_| shop.payments.create(NewPayment::new("cart", dinars(1000))));
        let answers: Vec<_> = join_all(requests)
            .await
            .into_iter()
            .map(Result::unwrap)
            .collect();
        assert_eq!(answers.iter().filter(|answer| answer.is_new).count(), 1);
        assert!(
            answers
                .iter()
                .all(|answer| answer.payment.id == answers[0].payment.id)
        );

        let other_terms = shop
            .payments
            .create(NewPayment::new("cart", dinars(2000)))
            .await;
        assert_eq!(other_terms.unwrap_err().code(), "reference_in_use");
    }

    async fn a_reference_is_free_again_once_cancelled_or_expired(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let first = shop.create("cart", Capture::Automatic).await;
        for _ in 0..2 {
            assert_eq!(
                shop.payments.cancel(&first, None).await.unwrap().status,
                Status::Cancelled
            );
        }
        let second = shop.create("cart", Capture::Automatic).await;
        shop.skip(minutes(24 * 60));
        shop.work().await;
        let third = shop.create("cart", Capture::Automatic).await;

        assert_eq!(shop.events(&first).await, ["cancelled"]);
        assert_eq!(shop.events(&second).await, ["expired"]);
        assert!(first != second && second != third);
    }

    async fn a_bad_field_is_named_and_nothing_is_stored(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        type Spoil = fn(&mut NewPayment);
        let spoilers: [(&str, Spoil); 9] = [
            ("reference", |new| new.reference = "  ".into()),
            ("reference", |new| new.reference = "é".repeat(129)),
            ("reference", |new| new.reference = "a\0b".into()),
            ("description", |new| new.description = Some("x".repeat(513))),
            ("amount", |new| new.amount = dinars(49)),
            ("amount", |new| new.amount = "100.50".parse().unwrap()),
            ("return_url", |new| {
                new.return_url = Some("javascript:alert(1)".into())
            }),
            ("return_url", |new| {
                new.return_url = Some("http://localhost/back".into())
            }),
            ("expires_at", |new| new.expires_at = Some(opening_time())),
        ];
        for (field, spoil) in spoilers {
            let mut new = NewPayment::new("cart", dinars(1000));
            spoil(&mut new);
            assert_eq!(
                shop.payments.create(new).await.unwrap_err().field(),
                Some(field)
            );
        }
        assert!(
            shop.payments
                .list(&Filter::default(), None, 10)
                .await
                .unwrap()
                .payments
                .is_empty()
        );
    }

    async fn j2_another_app_or_environment_sees_nothing(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.settled(Capture::Automatic).await;
        let reference = shop.get(&id).await.reference;
        for (app, environment) in [("other", Environment::Test), ("shop", Environment::Live)] {
            let theirs = Database::open(database.url(), Scope::new(app, environment).unwrap())
                .await
                .unwrap();
            let other = Shop::assemble(
                Outbox::new(theirs),
                client(&shop.gateway),
                shop.gateway.clone(),
            )
            .await;
            assert_eq!(
                other.payments.get(&id).await.unwrap_err().code(),
                "not_found"
            );
            assert!(
                other
                    .payments
                    .get_by_order_id(&order.parse().unwrap())
                    .await
                    .is_err()
            );
            assert!(
                other
                    .payments
                    .list(&Filter::default(), None, 10)
                    .await
                    .unwrap()
                    .payments
                    .is_empty()
            );
            assert_ne!(other.create(&reference, Capture::Automatic).await, id);
        }
    }
);

#[test]
fn metadata_is_a_small_shallow_object() {
    let nested = |depth| format!("{}1{}", r#"{"a":"#.repeat(depth), "}".repeat(depth));
    let long = format!(r#"{{"a":"{}"}}"#, "x".repeat(8192));
    for (json, cause) in [
        ("[1]", "object"),
        ("{", "read"),
        (&nested(33), "32"),
        (&nested(1000), "read"),
        (&long, "8192"),
    ] {
        let error = json.parse::<Metadata>().unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert!(nested(32).parse::<Metadata>().is_ok());
}
