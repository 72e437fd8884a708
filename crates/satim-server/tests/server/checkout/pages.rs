//! What holds of every page.

use reqwest::Method;
use serde_json::json;
use testkit::TestDatabase;

use super::customer::{Customer, between};
use super::png;
use crate::harness::{Folder, Reply, Shop};

const MARKUP: &str = r#""'><img src=x onerror=alert(1)>{ $shop }"#;

#[tokio::test]
async fn every_page_is_light_guarded_and_keeps_text_as_text() {
    let database = TestDatabase::sqlite();
    let settings = format!(
        "shop = {{ name = '''{MARKUP}''', contact = ['''{MARKUP}'''] }}
         mail = {{ from = 'recus@example.dz', directory = 'mail' }}
         checkout.texts.ar.support = '<img src=x>'"
    );
    let shop = Shop::open_with(&database, &settings).await;
    let fields = |reference: &str| {
        json!({
            "reference": format!("{reference}{MARKUP}"), "description": MARKUP, "language": "ar",
            "return_url": "https://example.dz/?a='b'&c",
        })
    };
    let (open, paid) = (
        Customer::of_new(&shop, fields("open")).await,
        Customer::who_paid(&shop, fields("paid")).await,
    );
    let pages = [
        open.get("").await,
        open.get("/").await,
        open.get("/terms").await,
        open.submit(MARKUP, MARKUP).await,
        paid.get("").await,
        paid.get("/result").await,
        paid.get("/receipt").await,
        paid.ask_for_mail(MARKUP).await,
        open.get("0").await,
    ];
    for reply in pages {
        let page = reply.text();
        assert!(
            page.contains("img src=x onerror") && !page.contains("<img src=x"),
            "{page}"
        );
        assert!(page.len() < 100_000);
        assert_eq!(reply.header("content-type"), "text/html; charset=utf-8");
        assert_eq!(reply.header("x-frame-options"), "DENY");
        assert_eq!(reply.header("referrer-policy"), "no-referrer");
        assert_eq!(reply.header("cache-control"), "no-store");
        let policy = reply.header("content-security-policy");
        assert!(
            policy.starts_with("default-src 'none'") && policy.contains("frame-ancestors 'none'")
        );
        assert!(policy.contains(&shop.gateway.url()) && !policy.contains("unsafe"));
    }
    let token = paid.path.trim_start_matches("/pay/");
    assert!(
        !shop.server.process.output().contains(token),
        "a link reached the log"
    );
}

#[tokio::test]
async fn the_shops_look_comes_from_its_settings_and_its_own_address() {
    let database = TestDatabase::sqlite();
    let folder = Folder::new(&database);
    folder.write("logo.jpg", png(40, 40));
    let settings = "public_url = 'https://example.dz/paiement/'
                    shop = { logo = 'logo.jpg', color = ' #FE0', terms_url = 'https://example.dz/cgv' }
                    checkout.texts.en.checkout-pay = 'Settle'";
    let shop = Shop::open_in(folder, settings).await;
    let customer = Customer::of_new(&shop, json!({})).await;
    let page = customer.get("").await.text();
    for expected in [
        "--brand: #ffee00; --on-brand: #000",
        r#"href="https://example.dz/cgv""#,
        "Settle",
    ] {
        assert!(page.contains(expected), "{expected}");
    }
    // The proxy takes the prefix off.
    assert_eq!(between(&page, r#"action="/paiement"#, "\""), customer.path);
    let logo = Reply::to(
        shop.server
            .request(Method::GET, between(&page, r#"<img src="/paiement"#, "\"")),
    )
    .await;
    assert_eq!(logo.header("content-type"), "image/png");
    assert_eq!(logo.body, png(40, 40));
}

#[tokio::test]
async fn every_wrong_path_under_pay_gets_a_page() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    let link = Customer::of_new(&shop, json!({})).await.path;
    for (method, path, status) in [
        (Method::GET, "/pay", 404),
        (Method::GET, "/pay/", 404),
        (Method::GET, "/pay//", 404),
        (Method::GET, "/pay//a", 404),
        (Method::GET, "/pay/a/b/c", 404),
        (Method::GET, "/pay/logos", 404),
        (Method::GET, "/pay/logos/", 404),
        (Method::GET, "/pay/logos/%ff", 404),
        (Method::GET, "/pay/logos/a/b", 404),
        (Method::GET, &format!("{link}/result/"), 404),
        (Method::GET, &format!("{link}/%ff"), 404),
        (Method::POST, &format!("{link}/receipt/mail"), 404),
        (Method::POST, &format!("{link}/result"), 405),
    ] {
        let reply = Reply::to(shop.server.request(method, path)).await;
        let answer = (reply.status, reply.header("content-type"));
        assert_eq!(answer, (status, "text/html; charset=utf-8"), "{path}");
        assert_eq!(reply.header("x-frame-options"), "DENY", "{path}");
    }
}
