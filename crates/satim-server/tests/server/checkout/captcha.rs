//! What stands between a link and the gateway: the captcha, the terms and the limit on attempts.

use futures_util::future::join_all;
use satim_payments::limits::MAX_ATTEMPTS;
use satim_simulator::cards;
use serde_json::json;
use testkit::{TestDatabase, on_both_engines};

use super::customer::{Answers, Customer, between, result};
use crate::harness::{Reply, Shop};

#[track_caller]
fn assert_wrong(reply: &Reply) {
    assert_eq!(reply.status, 422);
    assert!(reply.text().contains(r#"id="captcha-error""#));
}

on_both_engines!(
    async fn c4_an_answer_works_once_on_any_instance(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (second, answers) = (shop.folder.serve().await, Answers::open(database).await);
        let here = Customer::of_new(&shop, json!({})).await;
        let there = here.at(&second);

        let (challenge, answer) = answers.solve(&here).await;
        let accepted = there.submit(&challenge, &answer).await;
        assert_eq!(accepted.status, 303);
        assert!(accepted.header("location").starts_with(&shop.gateway.url()));
        assert_wrong(&here.submit(&challenge, &answer).await);

        let (challenge, answer) = answers.solve(&here).await;
        let race = join_all(
            [&here, &there]
                .repeat(4)
                .into_iter()
                .map(|it| it.submit(&challenge, &answer)),
        )
        .await;
        let mut statuses: Vec<_> = race.iter().map(|reply| reply.status).collect();
        statuses.sort_unstable();
        assert_eq!(statuses, [303, 422, 422, 422, 422, 422, 422, 422]);
    }

    async fn c4_nothing_but_a_fresh_right_answer_reaches_the_gateway(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let answers = Answers::open(database).await;
        let customer = Customer::of_new(&shop, json!({})).await;

        let (challenge, answer) = answers.solve(&customer).await;
        assert_wrong(&customer.submit(&challenge, "").await);
        assert_wrong(&customer.submit(&challenge, &answer).await);

        let (challenge, answer) = answers
            .solve(&Customer::of_new(&shop, json!({})).await)
            .await;
        assert_wrong(&customer.submit(&challenge, &answer).await);

        let (challenge, answer) = answers.solve(&customer).await;
        let sixteen_minutes_pass = "UPDATE server_captchas SET expires_at = expires_at - 960000000";
        answers.execute(sixteen_minutes_pass).await;
        assert_wrong(&customer.submit(&challenge, &answer).await);

        for odd in ["", "00", "\0", "' OR 1=1 --", &"a".repeat(5000)] {
            assert_wrong(&customer.submit(odd, "").await);
        }

        let (challenge, answer) = answers.solve(&customer).await;
        let without_terms = customer
            .post("", &[("challenge", &challenge), ("captcha", &answer)])
            .await;
        assert_eq!(without_terms.status, 422);
        assert!(without_terms.text().contains(r#"id="terms-error""#), "C3");
        assert!(shop.gateway.orders().is_empty());
    }

    async fn reloading_keeps_only_the_newest_captchas(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let answers = Answers::open(database).await;
        let customer = Customer::of_new(&shop, json!({})).await;
        let (oldest, forgotten) = answers.solve(&customer).await;
        let (kept, answer) = answers.solve(&customer).await;
        for _ in 0..9 {
            customer.challenge().await;
        }
        assert_eq!(
            answers
                .0
                .query("SELECT id FROM server_captchas")
                .all()
                .await
                .unwrap()
                .len(),
            10
        );

        let arabic_digit =
            |digit: u8| char::from_u32('٠' as u32 + u32::from(digit - b'0')).unwrap();
        let in_arabic: String = answer.bytes().map(arabic_digit).collect();
        assert_eq!(
            customer
                .submit(&kept, &format!(" \u{200f}{in_arabic} "))
                .await
                .status,
            303
        );
        assert_wrong(&customer.submit(&oldest, &forgotten).await);
    }

    async fn a_link_cannot_try_more_cards_than_the_limit(database: &TestDatabase) {
        let shop = Shop::open_with(database, "checkout.captcha = false").await;
        let customer = Customer::of_new(&shop, json!({})).await;
        for _ in 0..MAX_ATTEMPTS {
            let to_gateway = customer.submit("", "").await;
            let orders = shop.gateway.orders();
            let order = orders
                .iter()
                .find(|order| to_gateway.header("location").contains(&order.id));
            shop.gateway.pay(&order.unwrap().id, cards::STOLEN).unwrap();
            assert_eq!(result(&customer.come_back("").await), "refused");
        }
        assert!(!customer.get("/result").await.text().contains("Try again"));
        assert_eq!(
            customer.submit("", "").await.header("location"),
            customer.path
        );
        assert_eq!(result(&customer.get("").await), "exhausted");
        assert_eq!(shop.gateway.orders().len(), MAX_ATTEMPTS);
    }
);

#[tokio::test]
async fn c4_two_checkout_pages_differ_only_by_a_random_id_and_a_picture() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    let customer = Customer::of_new(&shop, json!({})).await;
    let [first, second] = [customer.get("").await, customer.get("").await].map(|reply| {
        assert!(!reply.headers.contains_key("set-cookie"));
        let page = reply.text();
        let (id, picture) = (
            between(&page, "name=\"challenge\" value=\"", "\""),
            between(&page, "png;base64,", "\""),
        );
        (
            page.replace(id, "").replace(picture, ""),
            picture.to_owned(),
        )
    });
    assert_eq!(first.0, second.0);
    assert_ne!(first.1, second.1);
}

#[tokio::test]
async fn a_captcha_that_cannot_be_checked_lets_nobody_through() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    let answers = Answers::open(&database).await;
    let customer = Customer::of_new(&shop, json!({})).await;
    let (challenge, answer) = answers.solve(&customer).await;
    answers.execute("DROP TABLE server_captchas").await;
    for page in [
        customer.submit(&challenge, &answer).await,
        customer.get("").await,
    ] {
        assert_eq!((page.status, &*result(&page)), (503, "unavailable"));
    }
    assert!(shop.gateway.orders().is_empty());
}
