//! A payer's browser, without JavaScript.

use std::cell::RefCell;

use reqwest::{Method, RequestBuilder};
use satim_simulator::cards;
use url::Url;

use crate::checkout::customer::{Customer, between};
use crate::harness::{Reply, Server, Shop};

pub(super) struct Phone<'a> {
    server: &'a Server,
    address: String,
    cookie: RefCell<String>,
}

impl<'a> Phone<'a> {
    /// With an address of its own for each number.
    pub(super) fn new(server: &'a Server, number: usize) -> Self {
        Self::at(server, &format!("198.51.100.{number}"))
    }

    pub(super) fn at(server: &'a Server, address: &str) -> Self {
        Self {
            server,
            address: address.into(),
            cookie: RefCell::default(),
        }
    }

    async fn send(&self, request: RequestBuilder) -> Reply {
        let request = request.header("x-forwarded-for", &self.address);
        let cookie = self.cookie.borrow().clone();
        let reply = Reply::to(request.header("cookie", cookie)).await;
        if reply.headers.contains_key("set-cookie") {
            let (pair, _) = reply.header("set-cookie").split_once(';').unwrap();
            self.cookie.replace(pair.into());
        }
        reply
    }

    pub(super) async fn open(&self, path: &str) -> Reply {
        self.send(self.server.request(Method::GET, path)).await
    }

    /// Sends this page's form, with its hidden inputs and with what is typed.
    pub(super) async fn submit(&self, page: &Reply, typed: &[(&str, &str)]) -> Reply {
        let page = page.text();
        let hidden = page.split(r#"<input type="hidden" "#).skip(1);
        let hidden = hidden.map(|it| (between(it, "name=\"", "\""), between(it, "value=\"", "\"")));
        let form = Vec::from_iter(hidden.chain(typed.iter().copied()));
        let action = between(&page, r#"method="post" action=""#, "\"");
        self.send(self.server.request(Method::POST, action).form(&form))
            .await
    }

    pub(super) async fn begin(&self, path: &str, typed: &[(&str, &str)]) -> Reply {
        self.submit(&self.open(path).await, typed).await
    }

    /// At the checkout page to which a form has led.
    #[track_caller]
    pub(super) fn led_by(&self, reply: &Reply) -> Customer<'a> {
        assert_eq!(reply.status, 303, "{}", reply.text());
        let path = reply.header("location");
        assert_eq!(path.matches('/').count(), 2, "{path} is no payment's page");
        Customer {
            server: self.server,
            id: String::new(),
            path: path.into(),
        }
    }
}

/// The order whose card page the pay button has led to.
#[track_caller]
pub(super) fn order_of(shop: &Shop, click: &Reply) -> String {
    let page = Url::parse(click.header("location")).unwrap();
    let mut orders = shop.gateway.orders().into_iter();
    let order = orders.find(|it| it.form_url == page.as_str());
    order.unwrap().id
}

/// For a shop without a captcha.
pub(super) async fn go_to_the_bank(shop: &Shop, customer: &Customer<'_>) -> String {
    order_of(shop, &customer.submit("", "").await)
}

/// Gives the result page.
pub(super) async fn pay(shop: &Shop, customer: &Customer<'_>) -> Reply {
    let order = go_to_the_bank(shop, customer).await;
    shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
    customer.come_back("").await
}

#[track_caller]
pub(super) fn assert_page(page: &Reply, status: u16, words: &str) {
    let text = page.text();
    let (_, shown) = text.split_once("<main>").unwrap_or_default();
    assert_eq!(page.status, status, "{shown}");
    assert!(shown.contains(words), "no {words} in {shown}");
}
