//! A result page shows what the gateway confirmed about its own payment, and nothing else.

use satim_simulator::{Endpoint, Fault, Misreport, cards};
use serde_json::json;
use testkit::{TestDatabase, eventually, on_both_engines};

use super::customer::{Customer, between, result};
use super::mishaps::{keep_old_pages_open, silence_the_gateway};
use crate::harness::{Shop, text};

on_both_engines!(
    async fn ids_in_the_return_url_show_nobody_elses_payment(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (paid, paid_order) = shop.paid("someone-elses").await;
        let query =
            format!("?orderId={paid_order}&mdOrder={paid_order}&id={paid}&lang=ar&mailed=true");
        let customer = Customer::of_new(&shop, json!({})).await;
        let order = shop.pay(&customer.id, cards::INSUFFICIENT_FUNDS).await;

        let page = customer.come_back(&query).await;
        assert_eq!(result(&page), "refused");
        assert_eq!(
            result(&customer.get(&format!("/result{query}")).await),
            "refused"
        );
        let (page, number) = (
            page.text(),
            shop.gateway.order(&order).unwrap().order_number,
        );
        assert!(page.contains(r#"lang="en""#), "C8");
        assert!(
            page.contains("insufficient funds") && page.contains("1500.00 DZD"),
            "R3"
        );
        for hidden in ["someone-elses", &paid_order, &order, &number] {
            assert!(!page.contains(hidden), "R3: {hidden}");
        }
        for receipt in ["/receipt", "/receipt.pdf"] {
            assert_eq!(
                customer.get(receipt).await.header("location"),
                format!("{}/result", customer.path)
            );
        }
        for token in [&*paid, &paid_order, &"0".repeat(32), "%00", "%ff"] {
            let stranger = Customer {
                path: format!("/pay/{token}"),
                ..customer.at(&shop.server)
            };
            let page = stranger.get(&format!("/return{query}")).await;
            assert_eq!(
                (page.status, &*result(&page)),
                (404, "not-found"),
                "{token}"
            );
        }
    }

    async fn r1_the_return_has_the_gateway_read_at_once(database: &TestDatabase) {
        let shop = Shop::open_with(database, "gateway.poll_interval = '10m'").await;
        let customer = Customer::of_new(
            &shop,
            json!({ "return_url": "https://example.dz/orders?id=1" }),
        )
        .await;
        shop.pay(&customer.id, cards::ACCEPTED).await;

        let page = customer.come_back("").await.text();
        let attempt = &shop.payment(&customer.id).await["attempts"][0];
        let details =
            ["order_id", "order_number", "approval_code", "message"].map(|key| text(attempt, key));
        for detail in details
            .into_iter()
            .chain(["1500.00 DZD", "CIB/Edahabia", "3020"])
        {
            assert!(page.contains(detail), "{detail}");
        }
        assert_eq!(
            between(&page, r#"id="back-to-shop" href=""#, "\""),
            "https://example.dz/orders?id=1"
        );
        assert!(!page.contains(r#"id="email""#), "there is no [mail]");
        assert_eq!(result(&customer.get("").await), "already-paid");
        assert_eq!(
            customer.submit("", "").await.header("location"),
            customer.path
        );
        assert_eq!(shop.gateway.orders().len(), 1);
    }
);

#[tokio::test]
async fn the_page_refreshes_itself_while_the_gateway_is_silent() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    let customer = Customer::of_new(&shop, json!({})).await;
    let order = shop.attempt(&customer.id).await;
    silence_the_gateway(&shop);
    shop.gateway.pay(&order, cards::ACCEPTED).unwrap();

    let waiting = customer.get("/return?refreshes=4").await;
    assert_eq!(result(&waiting), "confirming");
    assert_eq!(
        waiting.header("refresh"),
        format!("3; url={}/return?refreshes=5", customer.path)
    );
    assert!(
        !customer
            .get(&format!("/return?refreshes={}", u32::MAX))
            .await
            .headers
            .contains_key("refresh")
    );

    shop.gateway.clear_faults();
    assert_eq!(result(&customer.come_back("?refreshes=junk").await), "paid");
}

#[tokio::test]
async fn a_closed_link_is_not_called_unpaid_while_its_order_cannot_be_read() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    keep_old_pages_open(&shop);
    let soon = jiff::Timestamp::now() + jiff::SignedDuration::from_secs(10);
    let late = Customer::of_new(&shop, json!({ "expires_at": soon })).await;
    let late_order = shop.attempt(&late.id).await;
    let withdrawn = Customer::of_new(&shop, json!({})).await;
    let withdrawn_order = shop.attempt(&withdrawn.id).await;
    let cancel = format!("/v1/payments/{}/cancel", withdrawn.id);
    shop.server.post(&cancel, json!({})).await.json(200);
    silence_the_gateway(&shop);
    for order in [&late_order, &withdrawn_order] {
        shop.gateway.pay(order, cards::ACCEPTED).unwrap();
    }

    assert_eq!(result(&withdrawn.get("/return").await), "confirming");
    eventually("the link's end", || async { jiff::Timestamp::now() > soon }).await;
    assert_eq!(result(&late.get("").await), "confirming");

    shop.gateway.clear_faults();
    assert_eq!(result(&late.come_back("").await), "paid");
    assert_eq!(result(&withdrawn.come_back("").await), "review");
}

#[tokio::test]
async fn money_of_another_amount_is_not_shown_as_accepted() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    let customer = Customer::of_new(&shop, json!({})).await;
    let order = shop.attempt(&customer.id).await;
    shop.gateway
        .misreport(&order, Misreport::Amount(5000))
        .unwrap();
    shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
    assert_eq!(result(&customer.come_back("").await), "review");
    assert_eq!(result(&customer.get("").await), "review");
    assert_eq!(customer.get("/receipt.pdf").await.status, 303);
}

#[tokio::test]
async fn a_gateway_that_is_down_leaves_the_link_usable() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open_with(&database, "checkout.captcha = false").await;
    let customer = Customer::of_new(&shop, json!({})).await;
    shop.gateway
        .fault_until_cleared(Endpoint::Register, Fault::Http(503));
    let page = customer.submit("", "").await;
    assert_eq!((page.status, &*result(&page)), (503, "unavailable"));
    shop.gateway.clear_faults();
    assert!(
        customer
            .submit("", "")
            .await
            .header("location")
            .starts_with(&shop.gateway.url())
    );
}

#[tokio::test]
async fn r5_a_receipt_exists_from_the_payment_until_a_reversal() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    let customer = Customer::of_new(&shop, json!({ "language": "ar" })).await;
    let route = format!("/v1/payments/{}/receipt.pdf", customer.id);
    shop.server
        .get(&route)
        .await
        .problem(409, "payment_not_paid");

    let order = shop.pay(&customer.id, cards::ACCEPTED).await;
    customer.come_back("").await;
    let (ours, theirs) = (
        shop.server.get(&route).await,
        customer.get("/receipt.pdf").await,
    );
    let number = shop.gateway.order(&order).unwrap().order_number;
    assert_eq!(ours.header("content-type"), "application/pdf");
    assert_eq!(
        theirs.header("content-disposition"),
        format!("attachment; filename=\"receipt-{number}.pdf\"")
    );
    assert!(
        ours.body.starts_with(b"%PDF") && ours.body.len() < 150_000 && ours.body == theirs.body
    );

    shop.gateway.reverse(&order).unwrap();
    shop.server
        .post(&format!("/v1/payments/{}/sync", customer.id), json!({}))
        .await
        .json(200);
    shop.until_status(&customer.id, "reversed").await;
    shop.server
        .get(&route)
        .await
        .problem(409, "payment_not_paid");
    let page = customer.get("/result").await.text();
    assert!(page.contains("تم رفض معاملتك") && !page.contains(&number));
}
