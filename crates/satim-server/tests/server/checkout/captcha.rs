//! What stands between a link and the gateway: the captcha, the terms and the limit on attempts.

use futures_util::future::join_all;
use satim_payments::limits::MAX_ATTEMPTS;
use satim_simulator::{Endpoint, Fault, cards};
use serde_json::json;
use testkit::{TestDatabase, on_both_engines};

use super::customer::{Answers, Customer, between, result};
use crate::harness::{Reply, Shop};

#[track_caller]
fn assert_wrong(reply: &Reply) {
    assert_eq!(reply.status, 422);
    assert!(reply.text().contains(r#"id="captcha-error""#));
}

/// A challenge as the service signs it, with the expiry that the test wants.
async fn expiring_in(seconds: i64, answers: &Answers, customer: &Customer<'_>) -> String {
    let expiry = answers.0.now().as_second() + seconds;
    let name = format!("{:032x}{expiry:016x}", rand::random::<u128>());
    let signature = answers
        .sign(&format!("challenge:{}:{name}", customer.id))
        .await;
    name + &hex::encode(signature)
}

on_both_engines!(
    async fn c4_an_answer_starts_one_card_page_on_any_instance(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (second, answers) = (shop.folder.serve().await, Answers::open(database).await);
        let here = Customer::of_new(&shop, json!({})).await;
        let there = here.at(&second);

        let (challenge, answer) = answers.solve(&here).await;
        let accepted = there.submit(&challenge, &answer).await;
        assert_eq!(accepted.status, 303);
        assert!(accepted.header("location").starts_with(&shop.gateway.url()));
        let again = here.submit(&challenge, &answer).await;
        assert_wrong(&again);
        assert!(again.text().contains("already used") && !again.text().contains("did not match"));

        let (challenge, answer) = answers.solve(&here).await;
        shop.gateway
            .pay(&shop.gateway.orders()[0].id, cards::STOLEN)
            .unwrap();
        let racers = [&here, &there].repeat(4).into_iter();
        let race = join_all(racers.map(|it| it.submit(&challenge, &answer))).await;
        assert!(race.iter().any(|reply| reply.status == 303));
        assert_eq!(shop.gateway.orders().len(), 2);
        assert_wrong(&there.submit(&challenge, &answer).await);
    }

    async fn right_digits_stay_right_while_the_gateway_is_down_or_slow(database: &TestDatabase) {
        let shop = Shop::open_with(database, "gateway.timeout = '3s'").await;
        let answers = Answers::open(database).await;
        let customer = Customer::of_new(&shop, json!({})).await;
        let (challenge, answer) = answers.solve(&customer).await;
        shop.gateway
            .fault_until_cleared(Endpoint::Register, Fault::Http(503));
        for _ in 0..2 {
            assert_eq!(
                result(&customer.submit(&challenge, &answer).await),
                "unavailable"
            );
        }
        assert_wrong(&customer.submit(&challenge, "").await);

        shop.gateway.clear_faults();
        shop.gateway.fault(Endpoint::Register, Fault::Hang);
        let presses = join_all([(); 2].map(|()| customer.submit(&challenge, &answer))).await;
        let mut statuses: Vec<_> = presses.iter().map(|reply| reply.status).collect();
        statuses.sort_unstable();
        assert_eq!(statuses, [303, 503]);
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
        let extended = format!("{}1{}", &challenge[..32], &challenge[33..]);
        assert_wrong(&customer.submit(&extended, &answer).await);
        assert_wrong(
            &customer
                .submit(&extended, &answers.to(&extended).await)
                .await,
        );
        let expired = expiring_in(-1, &answers, &customer).await;
        assert_wrong(&customer.submit(&expired, &answers.to(&expired).await).await);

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

        let live = expiring_in(600, &answers, &customer).await;
        assert_eq!(
            customer
                .submit(&live, &answers.to(&live).await)
                .await
                .status,
            303
        );
    }

    async fn a_captcha_that_the_first_release_stored_works_once(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let answers = Answers::open(database).await;
        let customer = Customer::of_new(&shop, json!({})).await;
        answers
            .execute(
                "INSERT INTO server_captchas
                 SELECT app, environment, id, 'ab12', '04711', expires_at FROM pay_payments",
            )
            .await;
        assert_eq!(customer.submit("ab12", "04711").await.status, 303);
        assert_wrong(&customer.submit("ab12", "04711").await);
    }

    async fn wrong_guesses_shut_nobody_out_and_are_forgotten_once_expired(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let answers = Answers::open(database).await;
        let customer = Customer::of_new(&shop, json!({})).await;
        for _ in 0..20 {
            let challenge = expiring_in(600, &answers, &customer).await;
            assert_wrong(&customer.submit(&challenge, "").await);
        }
        let (challenge, answer) = answers.solve(&customer).await;
        assert_eq!(customer.submit(&challenge, &answer).await.status, 303);

        let an_hour_passes =
            "UPDATE server_spent_captchas SET expires_at = expires_at - 3600000000";
        answers.execute(an_hour_passes).await;
        let challenge = expiring_in(600, &answers, &customer).await;
        assert_wrong(&customer.submit(&challenge, "").await);
        let kept = answers.0.query("SELECT id FROM server_spent_captchas");
        assert_eq!(kept.all().await.unwrap().len(), 1);
    }

    async fn showing_the_page_writes_nothing_and_leaves_older_captchas_good(
        database: &TestDatabase,
    ) {
        let mut shop = Shop::open(database).await;
        shop.restart_without_worker().await;
        let answers = Answers::open(database).await;
        let customer = Customer::of_new(&shop, json!({})).await;
        let (kept, answer) = answers.solve(&customer).await;

        // While this transaction is open, any write would wait and then fail.
        let mut writer = answers.0.begin().await.unwrap();
        if database.is_postgres() {
            let lock =
                "LOCK server_captchas, server_spent_captchas, server_keys, pay_payments, inbox_jobs
                        IN EXCLUSIVE MODE";
            writer.query(lock).execute().await.unwrap();
        }
        for _ in 0..12 {
            assert_ne!(customer.challenge().await, kept);
        }
        writer.commit().await.unwrap();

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
    answers.execute("DROP TABLE server_spent_captchas").await;
    let page = customer.submit(&challenge, &answer).await;
    assert_eq!((page.status, &*result(&page)), (503, "unavailable"));
    assert!(shop.gateway.orders().is_empty());
}
