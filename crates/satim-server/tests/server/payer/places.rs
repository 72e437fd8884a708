//! Who gets a link's places: Back, double clicks, shared phones and strangers.

use futures_util::future::join_all;
use reqwest::Method;
use satim_billing::limits::MAX_OPEN_PER_NETWORK;
use satim_simulator::cards;
use serde_json::json;
use testkit::{TestDatabase, on_both_engines};

use super::phone::{Phone, assert_page, go_to_the_bank, pay};
use super::{SETTINGS, listed, offer, open};
use crate::checkout::customer::result;
use crate::checkout::mishaps::silence_the_gateway;
use crate::harness::{NO_TIMER, Reply, Shop, open_tables};
use crate::links::places;

on_both_engines!(
    async fn back_and_a_double_click_take_no_second_place(database: &TestDatabase) {
        let shop = open(database).await;
        let terms = json!({ "amount": "500", "max_payments": 1, "required_details": ["name"] });
        let (link, page) = offer(&shop, terms).await;
        let phone = Phone::new(&shop.server, 1);
        let click_four_times = async |form, name| {
            let typed = [("name", name)];
            let replies = join_all((0..4).map(|_| phone.submit(form, &typed))).await;
            let customer = phone.led_by(&replies[0]);
            assert!(
                replies
                    .iter()
                    .all(|it| phone.led_by(it).path == customer.path)
            );
            customer
        };
        let (form, other_tab) = (phone.open(&page).await, phone.open(&page).await);
        let first = click_four_times(&form, "Prent").await;
        let neighbour = Phone::new(&shop.server, 2);
        assert_eq!(result(&neighbour.open(&page).await), "link-held");

        // A form that does not say what it would cancel cancels nothing.
        let asked = phone.submit(&other_tab, &[("name", "Other")]).await;
        assert_page(&asked, 409, "will cancel it");
        go_to_the_bank(&shop, &first).await;

        let back = phone.open(&page).await;
        assert_page(&back, 200, "will cancel it");
        assert!(!back.text().contains("Prent") && !back.text().contains(&first.path));
        let second = click_four_times(&back, "Parent").await;
        assert_eq!(places(&shop, &link).await, json!(["full", 0, 1, 0]));
        assert_page(&first.get("").await, 200, "Start again");
        assert_eq!(result(&pay(&shop, &second).await), "paid");
        assert_eq!(result(&phone.open(&page).await), "link-full");
        let payments = listed(&shop, "/v1/payments").await;
        let statuses = Vec::from_iter(payments.iter().map(|it| &it["status"]));
        assert_eq!(statuses, ["paid", "cancelled"]);
    }

    async fn one_network_holds_fewer_than_half_of_the_unsold_places(database: &TestDatabase) {
        let shop = open(database).await;
        let terms = json!({ "amount": "500", "max_payments": 10, "max_quantity": 10 });
        let (link, page) = offer(&shop, terms).await;
        // It keeps no cookie, and goes round the addresses of its line.
        let stranger = |it: usize| Phone::at(&shop.server, &format!("2001:db8:0:{it:x}::1"));
        let all_at_once = stranger(0).begin(&page, &[("quantity", "5")]).await;
        assert_page(&all_at_once, 422, "from 1 to 4");
        let tries = (0..16).map(async |it| stranger(it).begin(&page, &[]).await);
        let (taken, refused): (Vec<_>, Vec<_>) =
            (join_all(tries).await.into_iter()).partition(|it| it.status == 303);
        assert_eq!(taken.len(), 4);
        for reply in &refused {
            assert_eq!((reply.status, &*result(reply)), (429, "link-crowded"));
        }
        let honest = Phone::new(&shop.server, 1);
        honest.led_by(&honest.begin(&page, &[("quantity", "2")]).await);
        assert_eq!(places(&shop, &link).await, json!(["active", 0, 6, 4]));

        // Those who pay make room for others on their network, and are forgotten.
        for reply in &taken[..2] {
            pay(&shop, &stranger(0).led_by(reply)).await;
        }
        assert_eq!(stranger(0).begin(&page, &[]).await.status, 303);
        let tables = open_tables(database.url()).await;
        let sql = "SELECT standing, visitor FROM billing_sales WHERE visitor IS NOT NULL";
        let rows = tables.query(sql).all().await.unwrap();
        assert_eq!(rows.len(), 4);
        for row in rows {
            assert_eq!(row.get::<String>("standing").unwrap(), "held");
            assert!(hex::decode(row.get::<String>("visitor").unwrap()).is_ok());
        }
    }
);

#[tokio::test]
async fn reloading_makes_a_bounded_number_of_payments_with_or_without_the_cookie() {
    let database = TestDatabase::sqlite();
    let shop = open(&database).await;
    let (_, page) = offer(&shop, json!({ "amount": "500" })).await;
    let with_cookie = Phone::new(&shop.server, 1);
    let mut statuses = Vec::new();
    for turn in 0..MAX_OPEN_PER_NETWORK + 4 {
        let without = Phone::new(&shop.server, 1);
        let phone = if turn % 2 == 0 {
            &with_cookie
        } else {
            &without
        };
        statuses.push(phone.begin(&page, &[]).await.status);
    }
    let most = MAX_OPEN_PER_NETWORK as usize;
    assert_eq!(statuses, [vec![303; most], vec![429; 4]].concat());
    let payments = listed(&shop, "/v1/payments").await;
    assert_eq!(payments.len(), most);
    // A refused form has not cancelled the payment that it would have replaced.
    assert_page(&with_cookie.open(&page).await, 200, "will cancel it");
    assert_eq!(
        Phone::new(&shop.server, 2).begin(&page, &[]).await.status,
        303
    );
}

#[tokio::test]
async fn people_who_share_a_phone_get_their_own_payments_and_no_paid_one_is_cancelled() {
    let database = TestDatabase::sqlite();
    let settings = format!("{SETTINGS}{NO_TIMER}checkout.captcha = false");
    let shop = Shop::open_with(&database, &settings).await;
    let (link, page) = offer(&shop, json!({ "amount": "500" })).await;
    let phone = Phone::new(&shop.server, 1);
    let first_form = phone.open(&page).await;
    let first = phone.led_by(&phone.submit(&first_form, &[]).await);
    pay(&shop, &first).await;

    // The next person finds the first one's form in the browser's history.
    let again = phone.submit(&first_form, &[]).await;
    assert_page(&again, 409, "already been used");
    let second = phone.led_by(&phone.submit(&again, &[]).await);
    assert_ne!(second.path, first.path);

    // They pay, and close the bank's page before it leads back.
    let order = go_to_the_bank(&shop, &second).await;
    shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
    silence_the_gateway(&shop);
    let unchecked = phone.begin(&page, &[]).await;
    assert_eq!(
        (unchecked.status, &*result(&unchecked)),
        (503, "link-unchecked")
    );
    shop.gateway.clear_faults();
    let told = testkit::eventually_some("the gateway's answer", || async {
        Some(phone.submit(&unchecked, &[]).await).filter(|it| it.status != 503)
    })
    .await;
    assert_page(&told, 409, "has been received");
    assert!(!told.text().contains("will cancel it"));
    let third = phone.led_by(&phone.submit(&told, &[]).await);
    assert_eq!(places(&shop, &link).await, json!(["active", 2, 1, null]));
    for customer in [&first, &second, &third] {
        let pages = [&again, &unchecked, &told];
        assert!(pages.iter().all(|it| !it.text().contains(&customer.path)));
    }
}

#[tokio::test]
async fn a_cookie_cannot_name_a_payment_that_the_api_made() {
    let database = TestDatabase::sqlite();
    let shop = open(&database).await;
    let (link, page) = offer(&shop, json!({ "amount": "500" })).await;
    let sale = shop.server.api(Method::POST, &format!("{link}/payments"));
    let sale = sale.header("idempotency-key", "order-1042");
    Reply::to(sale.json(&json!({}))).await.json(201);

    let visit = shop.server.request(Method::GET, &page);
    let form = Reply::to(visit.header("cookie", "satim_begun=order-1042")).await;
    assert_page(&form, 200, "Continue");
    assert!(!form.text().contains("will cancel it"));
}
