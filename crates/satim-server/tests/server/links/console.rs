use serde_json::{Value, json};
use testkit::TestDatabase;

use super::{buy, change, create, places, start};
use crate::checkout::mishaps::pay_late;
use crate::console::tab::{Tab, assert_says, field, html};
use crate::console::{FULL, OPERATORS, PASSWORD};
use crate::harness::{API_KEY, Shop, browse, text};

async fn open(database: &TestDatabase) -> (Shop, Tab) {
    let shop = Shop::open_with(
        database,
        &format!("shop.name = 'École des Aurès'\n{}", *OPERATORS),
    )
    .await;
    let tab = Tab::of(&shop.server, FULL).await;
    (shop, tab)
}

async fn all_links(shop: &Shop) -> Vec<Value> {
    serde_json::from_value(shop.server.get("/v1/links").await.json(200)["data"].take()).unwrap()
}

#[tokio::test]
async fn a_form_as_people_type_it_makes_one_link_however_often_it_is_sent() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    assert_says(&tab.page("/links").await, "no permanent link yet");
    assert_says(
        &tab.page("/link").await,
        r#"href="/console/links">use a permanent link"#,
    );
    let blank = tab.page("/links/new").await;
    assert_says(&blank, r#"name="ask_name" checked"#);
    let request = field(&blank, "request");
    #[rustfmt::skip]
    let form = [
        ("request", &*request), ("title", " Sortie <b> "), ("description", "a\r\nb"), ("pricing", "fixed"),
        ("amount", "1 500,00 DA"), ("max_quantity", "٣"), ("max_payments", "1 200"), ("last_day", "31/01/2099"),
        ("min_amount", "hidden, so ignored"), ("ask_phone", "on"), ("label_4", "Classe"), ("required_4", "on"),
    ];
    let (first, second) = tokio::join!(
        tab.submit("/links/new", &form),
        tab.submit("/links/new", &form)
    );
    assert_eq!(first.header("location"), second.header("location"));
    let page = tab.follow(first).await;
    for expected in ["The link is ready", "Sortie &#60;b&#62;", "31/01/2099"] {
        assert_says(&page, expected);
    }
    let [link] = &all_links(&shop).await[..] else {
        panic!("not one link");
    };
    let expected = json!({
        "description": "a\nb", "amount": "1500.00", "max_quantity": 3, "max_payments": 1200,
        "expires_at": "2099-01-31T23:00:00Z", "required_details": ["phone"],
        "fields": [{ "label": "Classe", "required": true }],
    });
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!(&link[name], value, "{name}");
    }
}

#[tokio::test]
async fn every_fault_is_beside_its_field_and_nothing_typed_is_lost() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    let form = [
        ("title", "", "Give this link a title"),
        ("min_amount", "500", ""),
        ("max_amount", "100", "The maximum is below"),
        ("suggested_1", "1,500", "1500"),
        ("suggested_2", "20", "at least 50"),
        ("suggested_6", "200", "between the minimum"),
        ("max_payments", "many", "a whole number"),
        ("last_day", "2001-01-01", "already passed"),
        ("label_1", "Élève", ""),
        ("label_5", "eleve", "already asked"),
    ];
    let mut fields = form.map(|(name, typed, _)| (name, typed)).to_vec();
    fields.push(("pricing", "open"));
    let refused = html(&tab.submit("/links/new", &fields).await, 422);
    let check = |page: &str, in_english: bool| {
        for (name, typed, fault) in form {
            let (_, input) = page.split_once(&format!(r#"name="{name}""#)).unwrap();
            let (input, _) = input.split_once("</label>").unwrap();
            assert_says(input, &format!(r#"value="{typed}""#));
            assert_eq!(input.contains("aria-invalid"), !fault.is_empty(), "{name}");
            assert!(!in_english || input.contains(fault), "{input}");
        }
        assert_says(page, "<details open>");
    };
    check(&refused, true);

    let (_, switch) = refused.split_once("/console/language/ar").unwrap();
    let switched = tab
        .get(&format!(
            "/language/ar{}",
            switch.split('"').next().unwrap()
        ))
        .await;
    let in_arabic = tab
        .get(
            switched
                .header("location")
                .strip_prefix("/console")
                .unwrap(),
        )
        .await;
    check(&html(&in_arabic, 422), false);
    assert_says(&in_arabic.text(), "هذا اليوم قد مضى");
    assert!(all_links(&shop).await.is_empty());
}

#[tokio::test]
async fn a_change_keeps_the_hour_and_does_not_silently_undo_a_colleagues() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    let terms =
        json!({ "title": "Sortie", "amount": "1500", "expires_at": "2099-01-31T11:00:00Z" });
    let link = create(&shop, terms).await;
    let edit = format!("{}/edit", &link["/v1".len()..]);
    let form = tab.page(&edit).await;
    let [amount, day, seen] = ["amount", "last_day", "request"].map(|it| field(&form, it));
    assert_eq!([&*amount, &*day], ["1500", "2099-01-31"]);
    let save = async |seen: &str, places: &str| {
        #[rustfmt::skip]
        let form = [
            ("request", seen), ("title", "Tipaza"), ("pricing", "fixed"), ("amount", &amount),
            ("last_day", &day), ("max_payments", places),
        ];
        tab.submit(&edit, &form).await
    };
    start(&shop, &link, json!({})).await;
    start(&shop, &link, json!({})).await;
    assert_says(&html(&save(&seen, "1").await, 422), "Type at least 2");

    change(&shop, &link, json!({ "amount": "2000" }))
        .await
        .json(200);
    let stale = html(&save(&seen, "9").await, 422);
    assert_says(&stale, "has been changed since");
    assert_eq!(shop.server.get(&link).await.json(200)["amount"], "2000.00");
    for _click in 0..2 {
        let saved = save(&field(&stale, "request"), "9").await;
        assert_says(&tab.follow(saved).await, "The changes are saved");
    }
    let saved = shop.server.get(&link).await.json(200);
    let terms = ["title", "amount", "expires_at"].map(|it| text(&saved, it));
    assert_eq!(terms, ["Tipaza", "1500.00", "2099-01-31T11:00:00Z"]);
}

#[tokio::test]
async fn b2_late_money_for_a_full_link_is_refused_in_plain_words() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    let link = create(
        &shop,
        json!({ "title": "Sortie", "amount": "1500", "max_payments": 1 }),
    )
    .await;
    let late = start(&shop, &link, json!({})).await;
    let (_, review) = pay_late(&shop, &late).await;
    buy(&shop, &link, json!({})).await;

    let review = format!("/payments/{late}/reviews/{review}");
    let accept = async || tab.submit(&review, &[("resolution", "accept")]).await;
    assert_says(
        &html(&accept().await, 422),
        "place has gone to somebody else",
    );
    assert_eq!(places(&shop, &link).await, json!(["full", 1, 0, 0]));
    change(&shop, &link, json!({ "max_payments": 2 }))
        .await
        .json(200);
    tab.follow(accept().await).await;
    assert_eq!(places(&shop, &link).await, json!(["full", 2, 0, 0]));
}

#[tokio::test]
async fn an_expired_payment_of_a_link_is_not_offered_a_renewal() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    let link = create(&shop, json!({ "title": "Sortie", "amount": "1500" })).await;
    let payments = [
        (start(&shop, &link, json!({})).await, false),
        (shop.create("alone").await, true),
    ];
    for (id, _) in &payments {
        let soon = jiff::Timestamp::now() + jiff::SignedDuration::from_secs(3);
        let payment = format!("/v1/payments/{id}");
        change(&shop, &payment, json!({ "expires_at": soon }))
            .await
            .json(200);
    }
    for (id, is_offered) in payments {
        shop.until_status(&id, "expired").await;
        let page = tab.page(&format!("/payments/{id}")).await;
        assert_eq!(page.contains(r#"id="renew""#), is_offered);
    }
}

#[tokio::test]
#[ignore = "needs Chromium and Node.js"]
async fn a_secretary_makes_a_link_and_sees_who_paid() {
    let database = TestDatabase::sqlite();
    let (shop, _) = open(&database).await;
    let fields = json!([{ "label": "Nom de l’élève" }, { "label": "القسم" }]);
    let terms = json!({ "title": "Sortie à Tipaza", "amount": "1500", "max_quantity": 3, "max_payments": 40, "fields": fields });
    let link = create(&shop, terms).await;
    let customer =
        json!({ "name": "Parent d’élève", "email": "client@example.dz", "phone": "0550 00 00 01" });
    let answers = json!([{ "label": "Nom de l’élève", "value": "Élève A et élève B" }, { "label": "القسم", "value": "4 متوسط" }]);
    buy(
        &shop,
        &link,
        json!({ "quantity": 2, "customer": customer, "answers": answers }),
    )
    .await;
    buy(
        &shop,
        &link,
        json!({ "customer": { "name": "ولي التلميذ" } }),
    )
    .await;
    start(&shop, &link, json!({})).await;
    let service = json!({
        "url": shop.server.url, "api_key": API_KEY, "operator": { "name": FULL, "password": PASSWORD },
    });
    tokio::join!(
        browse("links", "fr", service.clone()),
        browse("links", "ar", service)
    );
}
