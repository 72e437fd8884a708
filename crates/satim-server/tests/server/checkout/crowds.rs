//! A crowd fills a share. The gateway holds its calls, so no test depends on how fast anything is.

use reqwest::Method;
use satim_simulator::{Endpoint, Fault, cards};
use serde_json::json;
use testkit::{TestDatabase, eventually, on_both_engines};
use tokio::task::JoinSet;

use super::customer::{Answers, Customer, between, result};
use crate::harness::{API_KEY, Reply, Shop, browse};

/// It allows 64 connections, and so 8 places to clicks.
const FEW_FILES: &str = "ulimit -n 384";
const CLICK_PLACES: usize = 8;

async fn small_shop(database: &TestDatabase) -> Shop {
    let mut shop = Shop::open(database).await;
    shop.server.kill().await;
    shop.server = shop.folder.serve_after(FEW_FILES).await;
    shop
}

/// Takes every place of the clicks, until the gateway is released.
async fn crowd_at_the_button(shop: &Shop, answers: &Answers) -> JoinSet<Reply> {
    let registrations = || {
        let calls = shop.gateway.calls().into_iter();
        calls
            .filter(|call| call.endpoint == Endpoint::Register)
            .count()
    };
    let before = registrations();
    shop.gateway
        .fault_times(Endpoint::Register, Fault::HoldAfter, CLICK_PLACES as u32);
    let mut clicks = JoinSet::new();
    for _ in 0..CLICK_PLACES {
        let customer = Customer::of_new(shop, json!({})).await;
        let (challenge, answer) = answers.solve(&customer).await;
        let form = [
            ("terms", "on"),
            ("challenge", &challenge),
            ("captcha", &answer),
        ];
        clicks.spawn(Reply::to(
            shop.server
                .request(Method::POST, &customer.path)
                .form(&form),
        ));
    }
    eventually("held registrations", || async {
        registrations() == before + CLICK_PLACES
    })
    .await;
    clicks
}

on_both_engines!(
    async fn a_full_share_refuses_its_own_kind_and_money_still_moves(database: &TestDatabase) {
        let shop = small_shop(database).await;
        let answers = Answers::open(database).await;
        let at_the_bank = Customer::of_new(&shop, json!({})).await;
        let order = shop.attempt(&at_the_bank.id).await;
        let crowd = crowd_at_the_button(&shop, &answers).await;

        let late = Customer::of_new(&shop, json!({ "language": "ar" })).await;
        let (challenge, answer) = answers.solve(&late).await;
        let busy = late.submit(&challenge, &answer).await;
        assert_eq!((busy.status, &*result(&busy)), (503, "busy"));
        let page = busy.text();
        assert_eq!(
            between(&page, "data-send-after=\"", "\""),
            busy.header("retry-after")
        );
        assert_eq!(between(&page, "name=\"captcha\" value=\"", "\""), answer);
        assert!(!busy.headers.contains_key("refresh"));
        assert!(busy.headers.contains_key("content-security-policy"));
        assert!(
            !late
                .submit("\"><script>", "")
                .await
                .text()
                .contains("\"><script>")
        );
        eventually("the payment's language", || async {
            late.submit("", "")
                .await
                .text()
                .contains(r#"<html lang="ar""#)
        })
        .await;

        shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
        assert_eq!(result(&at_the_bank.come_back("").await), "paid");
        let refund = Reply::to(shop.operation(&at_the_bank.id, "refunds", "key", json!({}))).await;
        assert_eq!(refund.json(200)["status"], "succeeded");
        let metrics = shop.server.get("/metrics").await.text();
        assert!(metrics.contains(r#"satim_http_requests_shed_total{share="click"}"#));

        shop.gateway.release();
        assert!(
            crowd
                .join_all()
                .await
                .iter()
                .all(|reply| reply.status == 303)
        );
        assert_eq!(late.submit(&challenge, &answer).await.status, 303);
    }
);

#[tokio::test]
async fn a_customer_who_comes_back_in_a_crowd_is_told_not_to_pay_again() {
    let database = TestDatabase::sqlite();
    let mut shop = Shop::open(&database).await;
    let id = Customer::of_new(&shop, json!({})).await.id;
    shop.attempt(&id).await;
    shop.server.kill().await;
    shop.gateway
        .fault_until_cleared(Endpoint::Status, Fault::Hang);
    shop.gateway
        .fault_until_cleared(Endpoint::Acknowledge, Fault::Hang);
    shop.server = shop.folder.serve_after(FEW_FILES).await;

    let payment = shop.payment(&id).await;
    let token = payment["checkout_url"]
        .as_str()
        .unwrap()
        .rsplit('/')
        .next()
        .unwrap();
    let come_back = || {
        Reply::to(
            shop.server
                .request(Method::GET, &format!("/pay/{token}/return")),
        )
    };
    let mut crowd: JoinSet<_> = (0..24).map(|_| come_back()).collect();
    let busy = loop {
        let reply = crowd.join_next().await.expect("a refusal").unwrap();
        if reply.status == 503 {
            break reply;
        }
    };
    assert_eq!(busy.header("refresh"), busy.header("retry-after"));
    assert!(busy.text().contains("do not pay a second time"));
}

#[tokio::test]
#[ignore = "needs Chromium, Node.js and sqlite3"]
async fn the_busy_page_sends_the_form_again_by_itself() {
    for language in ["fr", "ar"] {
        let database = TestDatabase::sqlite();
        let shop = small_shop(&database).await;
        let _crowd = crowd_at_the_button(&shop, &Answers::open(&database).await).await;
        let (url, simulator_url) = (&shop.server.url, shop.gateway.url());
        let service = json!({ "url": url, "api_key": API_KEY, "simulator_url": simulator_url, "database": database.url() });
        browse("crowd", language, service).await;
    }
}
