//! `examples/shop.rs`, through HTTP.

use std::future::ready;
use std::time::Duration;

use satim_simulator::{Access, CallbackMode, Delivery, Simulator, Status, cards};
use testkit::eventually;

#[allow(dead_code, reason = "its main function")]
#[path = "../../../examples/shop.rs"]
mod bookshop;

const NEVER: Duration = Duration::from_hours(24);

struct Visit {
    gateway: Simulator,
    shop: bookshop::Shop,
    browser: reqwest::Client,
    order_id: String,
}

impl Visit {
    /// Opens the shop, and goes as far as the card page.
    async fn begin(callbacks: CallbackMode, poll_interval: Duration) -> Self {
        let gateway = Simulator::start().await.unwrap();
        gateway.switch(|switches| {
            switches.callbacks = callbacks;
            switches.strict_fields = true;
            switches.undocumented_endpoints = Access::Denied;
        });
        let shop = bookshop::Shop::open(&gateway.base_url(), poll_interval)
            .await
            .unwrap();
        let browser = reqwest::Client::builder()
            .tls_certs_only([])
            .no_proxy()
            .build()
            .unwrap();
        let page = browser.post(&shop.origin).send().await.unwrap();
        let order = gateway.orders().remove(0);
        assert_eq!(page.url().as_str(), order.form_url);
        Self {
            gateway,
            shop,
            browser,
            order_id: order.id,
        }
    }

    /// Pays on the card page, and gives the shop's page that follows.
    async fn pay(&self, card: &str) -> String {
        let page = self.gateway.order(&self.order_id).unwrap().form_url;
        let submit = |field| self.browser.post(&page).form(&[field]).send();
        submit(("card", card)).await.unwrap();
        submit(("password", cards::PASSWORD))
            .await
            .unwrap()
            .text()
            .await
            .unwrap()
    }
}

#[tokio::test]
async fn the_shop_ships_at_the_customers_return_and_not_for_a_refused_card() {
    let visit = Visit::begin(CallbackMode::Drop, NEVER).await;
    let page = visit.pay(cards::INSUFFICIENT_FUNDS).await;
    assert!(page.contains("51") && page.ends_with(": 0"), "{page}");
    for _reload in 0..2 {
        let page = visit.pay(cards::ACCEPTED).await;
        assert!(page.contains("accepted") && page.ends_with(": 1"), "{page}");
    }
}

#[tokio::test]
async fn the_shop_ships_once_for_a_repeated_callback_by_get_or_post() {
    for is_post in [false, true] {
        let Visit {
            gateway,
            shop,
            order_id,
            ..
        } = Visit::begin(CallbackMode::Repeat, NEVER).await;
        gateway.switch(|switches| switches.post_callbacks = is_post);
        gateway.pay(&order_id, cards::ACCEPTED).unwrap();

        eventually("both tries end", || {
            ready(gateway.callbacks()[0].tries.len() >= 2)
        })
        .await;
        assert_eq!(gateway.callbacks()[0].delivery, Delivery::Delivered);
        assert_eq!(shop.books_shipped(), 1);
    }
}

#[tokio::test]
async fn the_shop_ships_and_keeps_its_money_with_no_return_and_no_callback() {
    let Visit {
        gateway,
        shop,
        order_id,
        ..
    } = Visit::begin(CallbackMode::Drop, Duration::from_millis(20)).await;
    gateway.pay(&order_id, cards::ACCEPTED).unwrap();

    eventually("the book is shipped", || ready(shop.books_shipped() == 1)).await;
    gateway.advance(Duration::from_hours(1));
    assert_eq!(gateway.order(&order_id).unwrap().status, Status::Paid);
}

#[tokio::test]
async fn the_shop_answers_a_rejection_with_its_status() {
    let visit = Visit::begin(CallbackMode::Drop, NEVER).await;
    visit.gateway.pay(&visit.order_id, cards::ACCEPTED).unwrap();
    let unsigned = format!("callback?mdOrder={}&status=1", visit.order_id);
    for (path, status) in [
        ("callback", 400),
        (&unsigned, 400),
        ("return?orderId=other", 404),
    ] {
        let reply = visit
            .browser
            .get(format!("{}/{path}", visit.shop.origin))
            .send()
            .await;
        assert_eq!(reply.unwrap().status(), status, "{path}");
    }
    assert_eq!(visit.shop.books_shipped(), 0);
}
