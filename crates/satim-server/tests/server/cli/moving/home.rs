//! A shop with its own settings file becomes a stored merchant of another service.

use std::fs;

use reqwest::Method;
use serde_json::Value;
use testkit::{TestDatabase, on_both_engines};

use super::{QUICK, Till, another_service, assert_says, json, run};
use crate::console::OPERATORS;
use crate::harness::inbox::source;
use crate::harness::{API_KEY, Folder, Reply, Shop, text};
use crate::stored_data;

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_settings_file_is_carried_and_what_cannot_be_is_named() {
    let (from, to) = (TestDatabase::sqlite(), TestDatabase::sqlite());
    let folder = Folder::new(&from).with(&OPERATORS).with(&source("monedo"));
    folder.write("password", satim_simulator::PASSWORD);
    folder.write("logo.svg", r#"<svg xmlns="http://www.w3.org/2000/svg"/>"#);
    let logo = tiny_skia::Pixmap::new(3, 2).unwrap().encode_png().unwrap();
    folder.write("card.png", &logo);
    let settings = format!(
        "public_url = 'https://example.dz/payments'
         shop = {{ name = 'Librairie', logo = 'logo.svg' }}
         checkout.card_logo = 'card.png'
         {QUICK}"
    );
    let folder = folder.with(&settings);
    let shop = Shop::open_in(folder, "gateway.password = { file = 'password' }").await;
    shop.webhook.answer(500);
    let (id, _) = shop.paid("order-1").await;
    shop.webhook.wait_for(1).await;
    shop.server.kill().await;

    let file = shop.folder.path().join("file").display().to_string();
    let exported = json(
        &shop.folder,
        &format!("merchants export --output {file}"),
        0,
    )
    .await;
    let left_out = exported["left_out"].as_array().unwrap().iter();
    let mut left_out =
        Vec::from_iter(left_out.map(|it| it.as_str().unwrap().split(':').next().unwrap()));
    left_out.sort_unstable();
    assert_eq!(
        left_out,
        ["operators", "public_url", "shop.logo", "sources"]
    );
    assert!(!fs::read_to_string(&file).unwrap().contains(API_KEY));

    let new = another_service(&to);
    // Every shop that kept the default `app` is called "shop".
    run(&new, &format!("merchants import books {file}"), 0).await;
    run(&new, &format!("merchants import twice {file}"), 1).await;
    shop.webhook.answer(200);
    let server = new.serve().await;
    shop.delivered(&id, "payment.paid").await;
    let till = Till::at(&server, API_KEY);
    let account = till.get("account").await.json(200);
    assert_eq!(
        (
            text(&account, "merchant"),
            account["scopes"].as_array().unwrap().len()
        ),
        ("books", 5)
    );
    let open = till.create("order-2").await;
    let open = till.get(&format!("payments/{open}")).await.json(200);
    let link = text(&open, "checkout_url").split_once("/pay/").unwrap().1;
    let page = Reply::to(server.request(Method::GET, &format!("/pay/{link}"))).await;
    assert_says(&page.text(), &["Librairie"]);
    till.paid(&shop.gateway, "order-3").await;

    // One key cannot be two merchants'.
    let third = TestDatabase::sqlite();
    let same_key = another_service(&third).with(&format!("api_keys = ['{API_KEY}']"));
    let ran = run(&same_key, &format!("merchants import {file}"), 0).await;
    assert_says(&ran.stderr, &["a key of agency"]);
    assert_eq!(
        json(&same_key, "keys list --merchant shop", 0).await["data"],
        json!([])
    );
}

on_both_engines!(
    async fn a_database_of_the_first_release_moves_with_its_links(database: &TestDatabase) {
        let fixture = stored_data::fixtures().join("1");
        stored_data::load(database, &fixture).await;
        let old = Folder::new(database).with(
            "public_url = 'http://localhost:8080'
             gateway = { base_url = 'http://127.0.0.1:9/payment/rest', username = 'u', password = 'p', terminal_id = 'E1' }",
        );
        let file = super::export(&old, "shop").await;
        let to = TestDatabase::sqlite();
        let new = another_service(&to);
        run(&new, &format!("merchants import {file}"), 0).await;
        let server = super::without_worker(&new).await;

        let answers = fixture.join(if database.is_postgres() {
            "postgres.json"
        } else {
            "sqlite.json"
        });
        let then: Value = serde_json::from_slice(&fs::read(answers).unwrap()).unwrap();
        assert_eq!(
            server.get("/v1/events").await.json(200)["data"],
            then["/v1/events"]["data"]
        );
        for payment in then["/v1/payments"]["data"].as_array().unwrap() {
            let now = server
                .get(&format!("/v1/payments/{}", text(payment, "id")))
                .await
                .json(200);
            for field in [
                "reference",
                "status",
                "amount_captured",
                "amount_refunded",
                "metadata",
            ] {
                assert_eq!(now[field], payment[field]);
            }
            let link = text(payment, "checkout_url").replace("http://127.0.0.1:8080", "");
            assert_eq!(now["checkout_url"], format!("http://localhost:8080{link}"));
            assert!(Reply::to(server.request(Method::GET, &link)).await.status < 400);
        }
    }
);
