//! Where "back to the shop" leads.

use satim_simulator::cards;
use serde_json::json;
use testkit::TestDatabase;

use super::with;
use crate::checkout::customer::{Customer, between, result};
use crate::console::tab::assert_says;
use crate::harness::{ENCRYPTION_KEY, Folder, Reply, SCOPES, Shop, text};

fn way_back(page: &Reply) -> String {
    between(&page.text(), r#"id="back-to-shop" href=""#, "\"").into()
}

#[tokio::test]
async fn each_outcome_leads_to_its_own_url_after_the_result_page() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open_with(&database, "return_schemes = ['MyShop://']").await;
    let neutral = json!({ "return_url": "https://example.dz/order" });
    let all = with(
        neutral.clone(),
        json!({ "success_url": " MyShop://paid?order=1", "failure_url": "https://example.dz/cart" }),
    );
    for (urls, success, failure) in [
        (all, "myshop://paid?order=1", "https://example.dz/cart"),
        (
            neutral,
            "https://example.dz/order",
            "https://example.dz/order",
        ),
    ] {
        let customer = Customer::of_new(&shop, urls).await;
        assert_eq!(way_back(&customer.get("").await), failure);
        let order = shop.attempt(&customer.id).await;
        let undecided = customer.get("/result").await;
        assert_eq!(
            (&*result(&undecided), &*way_back(&undecided)),
            ("confirming", "https://example.dz/order")
        );
        shop.gateway.cancel(&order).unwrap();
        let unpaid = customer.come_back("").await;
        assert_eq!(
            (&*result(&unpaid), &*way_back(&unpaid)),
            ("cancelled", failure)
        );
        shop.pay(&customer.id, cards::ACCEPTED).await;
        let paid = customer.come_back("").await;
        assert_eq!((&*result(&paid), &*way_back(&paid)), ("paid", success));
    }
}

#[tokio::test]
async fn only_a_merchants_own_app_can_be_opened() {
    let database = TestDatabase::sqlite();
    let settings = format!("return_schemes = ['myshop']\nencryption_keys = ['{ENCRYPTION_KEY}']");
    let mut shop = Shop::open_with(&database, &settings).await;
    let create = async |shop: &Shop, url: &str| {
        let request = json!({ "reference": url, "amount": "100", "success_url": url });
        shop.server.post("/v1/payments", request).await
    };
    for url in [
        "javascript:alert(1)",
        "data:text/html,a",
        "file:///a",
        "books://paid",
    ] {
        let problem = create(&shop, url).await.problem(422, "invalid_field");
        assert_eq!(problem["field"], "success_url");
        assert!(text(&problem, "detail").starts_with("success_url must"));
        assert_eq!(
            text(&problem, "detail").contains("return_schemes"),
            url == "books://paid",
            "{problem}"
        );
    }
    for scheme in [
        "JavaScript",
        "data",
        "file",
        "intent",
        "https",
        "my shop",
        "",
    ] {
        let setting = format!("return_schemes = ['{scheme}']");
        let refused = Folder::new(&database)
            .with(&setting)
            .run(&["jobs", "list"])
            .await;
        assert_says(&refused.stderr, "return_schemes");
        let refused = shop.folder.apply("books", &shop.gateway, &setting).await;
        assert_says(&refused.stderr, "return_schemes");
    }

    let applied = shop
        .folder
        .apply("books", &shop.gateway, "return_schemes = ['books']")
        .await;
    assert_eq!(applied.code, 0, "{applied:?}");
    (_, shop.server.key) = shop.folder.new_key("books", &SCOPES).await;
    assert_eq!(create(&shop, "books://paid").await.status, 201);
    assert_eq!(create(&shop, "myshop://paid").await.status, 422);
}
