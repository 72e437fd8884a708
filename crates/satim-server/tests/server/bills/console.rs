use serde_json::json;
use testkit::TestDatabase;

use super::{act, begin_paying, create, read};
use crate::console::tab::{Tab, assert_says, field, html, link};
use crate::console::{FULL, OPERATORS, PASSWORD};
use crate::harness::{API_KEY, Shop, browse};

pub(super) async fn open(database: &TestDatabase) -> (Shop, Tab) {
    let settings = format!("shop.name = 'École des Oliviers'\n{}", *OPERATORS);
    let shop = Shop::open_with(database, &settings).await;
    let tab = Tab::of(&shop.server, FULL).await;
    (shop, tab)
}

#[tokio::test]
async fn a_bill_is_typed_as_people_type_and_a_double_click_makes_one() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    assert_says(&tab.page("/bills").await, "You have no bills yet");
    let reference = field(&tab.page("/bills/new").await, "reference");
    let good = [
        ("reference", &*reference),
        ("amount", "١٨ ٥٠٠,00 DA"),
        ("due_on", "05/01/2027"),
        ("name", "<b>Pupil</b>"),
        ("phone", "0550 00 00 01"),
    ];
    for (name, value, message) in [
        ("amount", "1,500", "1500"),
        ("due_on", "05/01/27", "Type a date"),
        ("email", "parent", "Type one address"),
        ("phone", "12", "Type one number"),
        ("reference", " ", "reference"),
    ] {
        let page = html(
            &tab.submit("/bills/new", &[&good[..], &[(name, value)]].concat())
                .await,
            422,
        );
        let (_, beside) = page.split_once(&format!(r#"name="{name}""#)).unwrap();
        let (_, fault) = beside
            .split_once("</label>")
            .unwrap()
            .0
            .split_once("alert")
            .unwrap();
        assert_says(fault, message);
        assert_says(&page, "Pupil");
    }

    let page = tab.follow(tab.submit("/bills/new", &good).await).await;
    for fact in [
        "has been created",
        "18,500.00 DZD",
        "05/01/2027",
        "0550000001",
        FULL,
        "qr-code",
    ] {
        assert_says(&page, fact);
    }
    assert!(!page.contains("<b>"));
    assert_says(
        &tab.follow(tab.submit("/bills/new", &good).await).await,
        "already there",
    );
    let bills = shop.server.get("/v1/bills").await.json(200);
    assert_eq!(bills["data"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn p14_a_confirmation_warns_of_a_customer_who_is_paying_and_spares_a_bill_that_changed() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    let id = &create(&shop, "0012", json!({ "repeat": "monthly" })).await;
    let page = async |step: &str| tab.page(&format!("/bills/{id}/{step}")).await;
    let (early_void, early_correction) = (page("void").await, page("correct").await);
    assert!(!early_void.contains("right now"));
    shop.attempt(&begin_paying(&shop, id).await).await;
    for step in ["correct", "settle", "void"] {
        assert_says(&page(step).await, "may be paying by card right now");
    }
    let correction = [
        ("seen", &*field(&early_correction, "seen")),
        ("amount", "900"),
    ];
    let correction = tab
        .submit(&format!("/bills/{id}/correct"), &correction)
        .await;
    for reply in [tab.confirm(&early_void).await, correction] {
        assert_says(&tab.follow(reply).await, "Nothing was done");
    }

    let seen = field(&page("settle").await, "seen");
    let cheque = [("seen", &*seen), ("method", "cheque"), ("note", "No. 41")];
    let settle = async || {
        tab.follow(tab.submit(&format!("/bills/{id}/settle"), &cheque).await)
            .await
    };
    for _click in 0..2 {
        assert_says(&settle().await, "is marked as settled");
    }
    let settlement = json!({ "method": "cheque", "note": "No. 41", "actor": FULL });
    assert_eq!(read(&shop, id).await["settlement"], settlement);
    assert_says(
        &tab.follow(tab.confirm(&page("reopen").await).await).await,
        "unpaid again",
    );
    assert_says(&settle().await, "Nothing was done");

    let both = [
        ("seen", &*field(&page("void").await, "seen")),
        ("stop", "on"),
    ];
    let voided = tab
        .follow(tab.submit(&format!("/bills/{id}/void"), &both).await)
        .await;
    assert_says(&voided, "no more bills will be made");
    let bill = read(&shop, id).await;
    assert_eq!([&bill["status"], &bill["amount"]], ["void", "1500.00"]);
}

#[tokio::test]
async fn the_list_shows_who_is_late_and_finds_a_bill_by_its_reference_or_its_customer() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    let late = json!({ "due_on": "2020-01-31", "customer": { "name": "Élève A" } });
    create(&shop, "12", late).await;
    act(&shop, &create(&shop, "cash", json!({})).await, "settle")
        .await
        .json(200);
    for number in 1200..1251 {
        create(&shop, &format!("F-{number}"), json!({ "amount": "100" })).await;
    }
    let rows = |page: &str| page.matches(r#"<td class="name">"#).count();

    let first = tab.page("/bills").await;
    assert_says(
        first
            .split_once("total-open")
            .unwrap()
            .1
            .split_once("total-late")
            .unwrap()
            .0,
        "6,600.00",
    );
    assert_eq!(
        (
            rows(&first),
            rows(&tab.page(link(&first, r#"rel="next""#)).await)
        ),
        (50, 3)
    );
    for page in [link(&first, "total-late"), "/bills?search=eleve+a"] {
        let page = tab.page(page).await;
        assert!(
            rows(&page) == 1 && page.contains("Élève A") && page.contains(">Late<"),
            "{page}"
        );
    }
    assert_eq!(rows(&tab.page("/bills?status=settled").await), 1);
    assert_eq!(rows(&tab.page("/bills?search=f-124").await), 10);
    let digits = tab.page("/bills?search=١٢").await;
    assert!(digits.find("Élève A").unwrap() < digits.find("F-1250").unwrap());
    assert_says(&tab.page("/bills?search=nobody").await, "No bill matches");

    let reader = Tab::of(&shop.server, "audit").await;
    let bill = reader.page(link(&digits, r#"<td class="name">"#)).await;
    assert!(bill.contains("Élève A") && !bill.contains("/settle"));
}

async fn keep_the_books(language: &str) {
    let database = TestDatabase::sqlite();
    let (shop, _) = open(&database).await;
    let service = json!({
        "url": shop.server.url, "api_key": API_KEY, "simulator_url": shop.gateway.url(),
        "operators": { "full": FULL, "password": PASSWORD },
    });
    browse("bills", language, service).await;
}

#[tokio::test]
#[ignore = "needs Chromium and Node.js"]
async fn a_secretary_keeps_bills_in_french() {
    keep_the_books("fr").await;
}

#[tokio::test]
#[ignore = "needs Chromium and Node.js"]
async fn a_secretary_keeps_bills_in_arabic_on_a_phone() {
    keep_the_books("ar").await;
}
