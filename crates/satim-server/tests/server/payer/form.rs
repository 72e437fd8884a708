//! What a link's page asks, and what it says when nobody can pay.

use satim_simulator::{Endpoint, Fault};
use serde_json::json;
use testkit::{TestDatabase, eventually};

use super::phone::{Phone, assert_page, pay};
use super::{listed, offer, open, path_of};
use crate::checkout::customer::{between, result};
use crate::checkout::mishaps::restore;
use crate::cli::backups::back_up;
use crate::harness::{Agency, Reply, text};
use crate::links::{change, start};

/// The name of the input that has this label.
fn input(page: &Reply, label: &str) -> String {
    let page = page.text();
    let mut labels = page.split("<label for=").skip(1);
    let found = labels.find(|it| it.split_once("</label>").unwrap().0.contains(label));
    between(found.unwrap(), "\"", "\"").into()
}

#[tokio::test]
async fn b1_only_a_sound_form_makes_a_payment_and_nothing_typed_is_lost() {
    let database = TestDatabase::sqlite();
    let shop = open(&database).await;
    let terms = json!({
        "min_amount": "200", "max_amount": "20000", "suggested_amounts": ["500", "1000"],
        "required_details": ["name", "email", "phone"],
        "fields": [{ "label": "Pupil", "required": true }, { "label": "Class" }],
    });
    let (link, page) = offer(&shop, terms).await;
    let phone = Phone::new(&shop.server, 1);
    let blank = phone.open(&format!("{page}?amount=500&name=A")).await;
    assert_page(&blank, 200, "Outing &#60;b&#62;");
    assert!(!blank.headers.contains_key("set-cookie"));
    let [pupil, class] = ["Pupil", "Class"].map(|it| input(&blank, it));

    let long = "é".repeat(201);
    let wrong = [
        ("amount", "1,500", "ambiguous"),
        ("name", "", "Please fill this in"),
        ("email", "a@b", "Enter an e-mail address"),
        ("phone", "0550", "Enter one number"),
        (&*pupil, &*long, "at most 200"),
        (&*class, "4 AM", ""),
    ];
    let typed = wrong.map(|(name, typed, _)| (name, typed));
    let refused = phone.submit(&blank, &typed).await;
    for (name, typed, fault) in wrong {
        assert_page(&refused, 422, &format!(r#"name="{name}" value="{typed}""#));
        let text = refused.text();
        let field = between(&text, &format!(r#"<label for="{name}""#), "</div>");
        assert!(field.contains(fault), "{field}");
        assert_eq!(field.contains("aria-invalid"), !fault.is_empty(), "{field}");
    }
    for (amount, suggested, fault) in [
        ("", "", "Please fill this in"),
        ("199", "", "at least 200.00"),
        ("", "20001", "more than 20\u{202f}000.00"),
        ("250,50", "", "whole dinars"),
        ("700", "500", "chosen one amount and typed another"),
    ] {
        let typed = [("amount", amount), ("suggested", suggested)];
        let refused = phone.submit(&blank, &typed).await.text();
        assert!(
            between(&refused, "id=\"amount-note\"", "</p>").contains(fault),
            "{fault}"
        );
    }
    let huge = "x".repeat(40_000);
    let unread = phone.submit(&blank, &[("name", &huge)]).await;
    assert_page(&unread, 400, "could not be read");
    assert!(listed(&shop, "/v1/payments").await.is_empty());

    let details = [
        ("name", " ولي <i>التلميذ "),
        ("email", "\u{200f}client@example.dz "),
        ("phone", "٠٥٥٠ ٠٠ ٠٠ ٠١"),
        (&*pupil, "=Pupil A"),
    ];
    for (number, amount, language, expected) in [
        (2, ("amount", "١٨ ٥٠٠,٠٠ دج"), "ar", "18500.00"),
        (3, ("suggested", "1000"), "fr", "1000.00"),
    ] {
        let phone = Phone::new(&shop.server, number);
        let page = format!("{page}?lang={language}");
        let sent = phone
            .begin(&page, &[&details[..], &[amount]].concat())
            .await;
        let receipt = pay(&shop, &phone.led_by(&sent)).await;
        assert!(
            receipt
                .text()
                .contains(&format!("<html lang=\"{language}\""))
        );
        let sale = listed(&shop, &format!("{link}/payments")).await.remove(0);
        assert_eq!([&sale["status"], &sale["amount"]], ["paid", expected]);
        assert_eq!(
            ["name", "email", "phone"].map(|it| text(&sale["customer"], it)),
            ["ولي <i>التلميذ", "client@example.dz", "0550000001"]
        );
        let answers = json!([{ "label": "Pupil", "value": "=Pupil A" }]);
        assert_eq!(sale["answers"], answers);
    }
    assert!(!shop.server.process.output().contains("Pupil"));
}

#[tokio::test]
async fn nobody_pays_a_price_that_they_did_not_see_and_a_closed_link_says_why() {
    let database = TestDatabase::sqlite();
    let mut shop = open(&database).await;
    let terms = json!({ "amount": "500", "max_quantity": 3, "max_payments": 7 });
    let (link, page) = offer(&shop, terms).await;
    let phone = Phone::new(&shop.server, 1);
    let set = async |changes| change(&shop, &link, changes).await.json(200);
    let old = phone.open(&page).await;
    assert_page(
        &phone.submit(&old, &[("quantity", "4")]).await,
        422,
        "from 1 to 3",
    );
    set(json!({ "amount": "600" })).await;
    let changed = phone.submit(&old, &[("quantity", "٣")]).await;
    assert_page(&changed, 409, "has changed since");
    assert_page(&changed, 409, r#"value="٣""#);
    let sent = phone.submit(&changed, &[("quantity", "٣")]).await;
    assert_page(&pay(&shop, &phone.led_by(&sent)).await, 200, "1800.00 DZD");

    let held = start(&shop, &link, json!({ "quantity": 3 })).await;
    let form = phone.open(&page).await;
    assert_page(
        &phone.submit(&form, &[("quantity", "2")]).await,
        422,
        "take 1 at most",
    );
    start(&shop, &link, json!({})).await;
    assert_eq!(result(&phone.open(&page).await), "link-held");
    let too_late = phone.submit(&form, &[("quantity", "01")]).await;
    assert_eq!((too_late.status, &*result(&too_late)), (409, "link-held"));
    assert_page(&too_late, 409, r#"value="01""#);

    // A payment that has ended unpaid leads back to its link.
    let soon = || jiff::Timestamp::now() + jiff::SignedDuration::from_secs(3);
    let (end, payment) = (
        json!({ "expires_at": soon() }),
        format!("/v1/payments/{held}"),
    );
    let payment = change(&shop, &payment, end).await.json(200);
    shop.until_status(&held, "expired").await;
    let expired = phone.open(&path_of(text(&payment, "checkout_url"))).await;
    assert_page(
        &expired,
        200,
        &format!(r#"href="{page}?lang=en">Start again"#),
    );

    set(json!({ "paused": true })).await;
    let sent = phone.submit(&form, &[]).await;
    assert_eq!(
        result(&phone.open(sent.header("location")).await),
        "link-paused"
    );
    set(json!({ "expires_at": soon() })).await;
    eventually("the link's end", || async {
        result(&phone.open(&page).await) == "link-ended"
    })
    .await;
    set(json!({ "expires_at": null, "paused": false })).await;
    for wrong in [
        format!("{page}0"),
        "/pay/link/%ff".into(),
        format!("{page}/more"),
    ] {
        assert_eq!(phone.open(&wrong).await.status, 404, "{wrong}");
    }

    back_up(&shop.folder, &database).await;
    let fault = Fault::ErrorCode(7);
    shop.gateway
        .fault_until_cleared(Endpoint::StatusExtended, fault);
    restore(&mut shop, &database).await;
    let phone = Phone::new(&shop.server, 1);
    for reply in [phone.open(&page).await, phone.submit(&form, &[]).await] {
        assert_eq!((reply.status, &*result(&reply)), (503, "recovering"));
    }
    assert_eq!(listed(&shop, "/v1/payments").await.len(), 3);
}

#[tokio::test]
async fn m8_a_page_has_its_merchants_look_and_stops_when_it_is_suspended() {
    let database = TestDatabase::sqlite();
    let agency = Agency::open(&database).await;
    agency.add("club", "shop.color = '#112233'").await;
    let (api, phone) = (agency.api("club").await, Phone::new(&agency.server, 1));
    let link = json!({ "title": "Fee", "amount": "500" });
    let bill = json!({ "reference": "1", "amount": "500" });
    let mut pages = Vec::new();
    for (route, request) in [("/v1/links", link), ("/v1/bills", bill)] {
        let path = path_of(text(&api.post(route, request).await.json(201), "url"));
        let page = phone.open(&path).await;
        assert!(
            ["#112233", "Shop of club"]
                .iter()
                .all(|it| page.text().contains(it))
        );
        pages.push((path, page));
    }
    assert_eq!(
        agency
            .folder
            .run(&["merchants", "suspend", "club"])
            .await
            .code,
        0
    );
    for (path, page) in &pages {
        eventually("the suspension", || async {
            phone
                .open(path)
                .await
                .text()
                .contains(r#"data-result="suspended""#)
        })
        .await;
        let sent = phone.submit(page, &[]).await;
        assert_eq!(
            result(&phone.open(sent.header("location")).await),
            "suspended"
        );
    }
    assert_eq!(api.get("/v1/payments").await.json(200)["data"], json!([]));
}
