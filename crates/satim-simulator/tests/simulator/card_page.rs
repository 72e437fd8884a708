use reqwest::Response;
use satim_simulator::{Status, cards};

use crate::bench::{Bench, Fields, RETURN_URL, minutes};
use crate::readings::CARDS;

const PASSWORD: Fields = &[("password", "123456")];

impl Bench {
    async fn page(&self, id: &str) -> String {
        let response = self.http.get(self.truth(id).form_url).send().await;
        response.unwrap().text().await.unwrap()
    }

    async fn send_form(&self, id: &str, fields: Fields<'_>) -> Response {
        let request = self.http.post(self.truth(id).form_url).form(fields);
        request.send().await.unwrap()
    }

    /// Submits the page's form, and gives where the browser is sent.
    async fn submit(&self, id: &str, fields: Fields<'_>) -> String {
        let response = self.send_form(id, fields).await;
        assert_eq!(response.status(), 303);
        response.headers()["location"].to_str().unwrap().to_owned()
    }

    async fn at_3d_secure(&self) -> String {
        let id = self.registered(&[("language", "en")]).await;
        self.submit(&id, &[("card", cards::ACCEPTED)]).await;
        id
    }
}

#[tokio::test]
async fn the_page_says_in_the_orders_language_that_it_is_a_simulator() {
    let bench = Bench::start().await;
    for (language, root, name) in [
        ("", r#"lang="fr" dir="ltr""#, "Simulateur de paiement"),
        ("AR", r#"lang="ar" dir="rtl""#, "محاكي الدفع"),
        ("EN", r#"lang="en" dir="ltr""#, "Payment simulator"),
    ] {
        let id = bench.registered(&[("language", language)]).await;
        let page = bench.page(&id).await;
        for text in [root, name, "1500.00 DZD"] {
            assert!(page.contains(text), "{text}");
        }
    }
}

#[tokio::test]
async fn a_customer_pays_through_3d_secure_and_returns_with_the_order_id() {
    let bench = Bench::start().await;
    let back = format!("{RETURN_URL}?cart=7");
    let id = bench.registered(&[("returnUrl", &back)]).await;
    bench.submit(&id, &[("card", cards::ACCEPTED)]).await;
    assert_eq!(bench.truth(&id).status, Status::Authenticating);

    let expected = format!("{back}&orderId={id}&lang=fr");
    assert_eq!(bench.submit(&id, PASSWORD).await, expected);
    let paid = bench.truth(&id);
    assert_eq!(paid.status, Status::Paid);

    // A double click, then the back button.
    for again in [PASSWORD, &[("card", cards::LOST)], &[("action", "cancel")]] {
        assert_eq!(bench.submit(&id, again).await, expected);
    }
    assert_eq!(bench.truth(&id), paid);
}

#[tokio::test]
async fn every_test_card_ends_at_the_return_url_or_the_fail_url() {
    let bench = Bench::start().await;
    let fail_url = "https://shop.example/failed";
    for (card, (number, _, action_code, _)) in cards::ALL.iter().zip(CARDS) {
        let id = bench.registered(&[("failUrl", fail_url)]).await;
        let typed = [("card", number), ("expiry", card.expiry), ("cvv", card.cvv)];
        let mut next = bench.submit(&id, &typed).await;
        let asks_password =
            ![cards::BLOCKED_ONLINE, cards::OVER_TERMINAL_CEILING].contains(&number);
        assert_eq!(next.starts_with("/payment/"), asks_password, "{number}");
        if asks_password {
            next = bench.submit(&id, PASSWORD).await;
        }

        let url = if action_code == 0 {
            RETURN_URL
        } else {
            fail_url
        };
        assert_eq!(next, format!("{url}?orderId={id}&lang=fr"));
        assert_eq!(bench.truth(&id).action_code, action_code, "{number}");
    }
}

#[tokio::test]
async fn a_card_is_read_as_people_type_it() {
    let bench = Bench::start().await;
    for (card, expiry, cvv, action_code) in [
        (" 6280 5811 1000 7215 ", "01 / 27", "373 ", 0),
        ("6280-5811-1000-7215", "1/2027", "", 0),
        ("٦٢٨٠٥٨١١١٠٠٠٧٢١٥", "٠١٢٧", "٣٧٣", 0),
        (cards::ACCEPTED, "02/27", "373", 100_882),
        (cards::ACCEPTED, "é", "373", 100_882),
        (cards::ACCEPTED, "01/27", "374", 140),
    ] {
        let id = bench.registered(&[]).await;
        let typed = [("card", card), ("expiry", expiry), ("cvv", cvv)];
        bench.submit(&id, &typed).await;
        bench.submit(&id, PASSWORD).await;
        assert_eq!(bench.truth(&id).action_code, action_code, "{typed:?}");
    }
}

#[tokio::test]
async fn the_third_wrong_password_refuses_the_payment() {
    let bench = Bench::start().await;
    for (third, action_code) in [("123456", 0), ("000000", 2003)] {
        let id = bench.at_3d_secure().await;
        for left in [2, 1] {
            bench.submit(&id, &[("password", "000000")]).await;
            assert!(
                bench
                    .page(&id)
                    .await
                    .contains(&format!("Tries left:&nbsp;{left}"))
            );
        }
        bench.submit(&id, &[("password", third)]).await;
        assert_eq!(bench.truth(&id).action_code, action_code);
    }
}

#[tokio::test]
async fn the_pages_other_buttons_send_the_customer_back_unpaid() {
    let bench = Bench::start().await;
    for (action, action_code) in [
        ("cancel", 342_034),
        ("time_out", -2007),
        ("fail_authentication", -2006),
    ] {
        let id = bench.at_3d_secure().await;
        let next = bench.submit(&id, &[("action", action), PASSWORD[0]]).await;
        assert_eq!(next, format!("{RETURN_URL}?orderId={id}&lang=en"));
        assert_eq!(bench.truth(&id).action_code, action_code);
    }
}

#[tokio::test]
async fn a_page_left_open_takes_no_password_after_its_deadline() {
    let bench = Bench::start().await;
    let id = bench.at_3d_secure().await;
    bench.advance(minutes(20));

    assert!(bench.page(&id).await.contains("payment timed out"));
    assert!(bench.submit(&id, PASSWORD).await.starts_with(RETURN_URL));
    assert_eq!(bench.truth(&id).status, Status::Declined);
}

#[tokio::test]
async fn a_card_that_may_be_real_is_refused_and_not_shown_again() {
    let bench = Bench::start().await;
    let id = bench.registered(&[("language", "en")]).await;
    let response = bench.send_form(&id, &[("card", "4111111111111111")]).await;

    assert_eq!(response.status(), 422);
    let page = response.text().await.unwrap();
    assert!(page.contains("not a test card") && !page.contains("4111"));
    assert_eq!(bench.truth(&id).status, Status::Registered);
}

#[tokio::test]
async fn the_shops_text_stays_text() {
    let bench = Bench::start().await;
    let fields = [("description", "<b>gift</b>"), ("orderNumber", "<b>1")];
    let page = bench.page(&bench.registered(&fields).await).await;
    assert!(page.contains("gift") && !page.contains("<b>"));
}

#[tokio::test]
async fn an_unknown_order_gets_a_page_that_says_so() {
    let bench = Bench::start().await;
    let id = bench.registered(&[("language", "en")]).await;
    let url = bench.truth(&id).form_url.replace(&id, "nothing");
    for request in [bench.http.get(&url), bench.http.post(&url)] {
        let response = request.send().await.unwrap();
        assert_eq!(response.status(), 404);
        assert!(response.text().await.unwrap().contains("No such order"));
    }
}
