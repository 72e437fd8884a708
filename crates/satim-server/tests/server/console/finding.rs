use jiff::Timestamp;
use reqwest::Method;
use satim_payments::ALGIERS;
use serde_json::json;
use testkit::{TestDatabase, on_both_engines};

use super::tab::{assert_says, html, link};
use super::{open, paid_late};
use crate::harness::{Reply, text};

const REFERENCES: [&str; 3] = ["order-paid", "order-open", "order-late"];

fn listed(page: &str) -> Vec<&'static str> {
    REFERENCES
        .into_iter()
        .filter(|reference| page.contains(&format!(">{reference}</bdi>")))
        .collect()
}

on_both_engines!(
    async fn the_list_and_its_export_obey_the_same_filter(database: &TestDatabase) {
        let (shop, tab) = open(database).await;
        let (id, order) = shop.paid("order-paid").await;
        shop.create("order-open").await;
        paid_late(&shop, "order-late").await;
        let number = shop.order(&order).order_number;
        let code = text(&shop.payment(&id).await["attempts"][0], "approval_code").to_owned();
        let searches = [
            "+order-paid+",
            "%E2%80%8FDER-PA",
            &id,
            &order,
            &number,
            &code,
        ]
        .map(|value| (format!("search={value}"), &["order-paid"][..]));
        let filters: [(_, &[_]); 7] = [
            ("search=&status=&from=&to=", &REFERENCES),
            ("status=open", &["order-open"]),
            ("status=in_review", &["order-late"]),
            ("from=2020-01-01&status=paid", &["order-paid"]),
            ("to=2020-01-01", &[]),
            ("search=%25", &[]),
            ("search=%00'+OR+1=1", &[]),
        ];
        for (query, expected) in searches
            .into_iter()
            .chain(filters.map(|(query, expected)| (query.into(), expected)))
        {
            assert_eq!(
                listed(&tab.page(&format!("/payments?{query}")).await),
                expected,
                "{query}"
            );
            let csv = tab.get(&format!("/export?{query}")).await.text();
            assert!(
                csv.lines().count() == 1 + expected.len()
                    && expected.iter().all(|it| csv.contains(it)),
                "{query}: {csv}"
            );
        }
        let export = tab.get("/export?status=paid&style=semicolon").await;
        assert_says(&export.text(), ";order-paid;paid;1500,00;");
        assert_says(export.header("content-disposition"), "attachment");
        assert_says(
            &html(&tab.get("/payments?from=01/02/2027").await, 422),
            "year-month-day",
        );
        assert_says(
            &html(
                &tab.get("/payments?from=2027-02-02&to=2027-02-01").await,
                422,
            ),
            "comes before",
        );
        assert!(
            tab.get(&format!("/payments/{id}/receipt"))
                .await
                .body
                .starts_with(b"%PDF")
        );
    }
);

#[tokio::test]
async fn an_exports_name_gives_its_period() {
    let database = TestDatabase::sqlite();
    let (_shop, tab) = open(&database).await;
    let year = || ALGIERS.to_datetime(Timestamp::now()).year();
    for (query, name) in [
        (
            "from=2026-01-01&to=2026-01-31",
            "2026-01-01-to-2026-01-31.csv",
        ),
        ("to=2026-01-31", "until-2026-01-31.csv"),
        ("from=2020-01-01", "2020-01-01-to-{year}-"),
        ("", "until-{year}-"),
    ] {
        let export = tab.get(&format!("/export?{query}")).await;
        let name = name.replace("{year}", &year().to_string());
        assert_says(
            export.header("content-disposition"),
            &format!("filename=\"payments-{name}"),
        );
    }
}

#[tokio::test]
async fn a_whole_reference_comes_first_and_once() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    shop.create("order-open").await;
    for n in 0..51 {
        shop.create(&format!("order-open-{n}")).await;
    }
    let first = tab.page("/payments?search=order-open").await;
    assert_says(
        first.split_once("order-open-50").unwrap().0,
        ">order-open</bdi>",
    );
    let second = tab
        .page(&link(&first, r#"rel="next""#).replace("&#38;", "&"))
        .await;
    assert!(listed(&second).is_empty() && second.contains(">order-open-0</bdi>"));
}

#[tokio::test]
async fn metadata_is_shown_with_its_numbers_unrounded_and_its_escapes_read() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    let body = r#"{"reference": "order-1", "amount": "1500",
                   "metadata": {"cart": 12345678901234567890123, "to": [{"city": "B\u00e9ja\u00efa"}], "tags": []}}"#;
    let request = shop.server.api(Method::POST, "/v1/payments");
    let payment = Reply::to(
        request
            .header("content-type", "application/json")
            .body(body),
    )
    .await;
    let page = tab
        .page(&format!("/payments/{}", text(&payment.json(201), "id")))
        .await;
    for shown in [">12345678901234567890123<", ">city<", ">Béjaïa<", ">[]<"] {
        assert_says(&page, shown);
    }
}

#[tokio::test]
async fn the_next_page_keeps_the_filter() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    shop.paid("order-paid").await;
    shop.create("order-open").await;
    for n in 0..50 {
        shop.create(&format!("newer-{n}")).await;
    }
    let first = tab.page("/payments?status=open").await;
    assert!(listed(&first).is_empty());
    let (_, rest) = first.split_once(r#"rel="next" href="/console"#).unwrap();
    let second = tab
        .page(&rest.split('"').next().unwrap().replace("&#38;", "&"))
        .await;
    assert_eq!(listed(&second), ["order-open"]);
    assert!(!second.contains("newer-") && !second.contains(r#"rel="next""#));
}

#[tokio::test]
async fn what_users_wrote_stays_text() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    let markup = r#""><img src=x>"#;
    let payment = shop
        .create_with(json!({ "reference": markup, "amount": "1500", "description": markup, "metadata": { markup: markup } }))
        .await;
    let own = format!("/payments/{}", text(&payment, "id"));
    for page in [
        "",
        "/payments",
        &format!("/payments?search={markup}"),
        &own,
        &format!("{own}/cancel"),
    ] {
        let page = tab.get(page).await.text();
        assert!(
            page.contains("img src=x") && !page.contains("<img src=x"),
            "{page}"
        );
    }
}

#[tokio::test]
async fn the_chosen_language_lasts_and_writes_figures_its_own_way() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    shop.create_with(json!({ "reference": "order-open", "amount": "1234567" }))
        .await;
    for (code, direction, amount) in [
        ("ar", "rtl", "1 234 567,00 DZD"),
        ("fr", "ltr", "1 234 567,00 DZD"),
        ("en", "ltr", "1,234,567.00 DZD"),
    ] {
        assert_says(
            &tab.follow(tab.get(&format!("/language/{code}?next=/payments")).await)
                .await,
            amount,
        );
        assert_says(
            &tab.get("").await.text(),
            &format!(r#"<html lang="{code}" dir="{direction}">"#),
        );
    }
}
