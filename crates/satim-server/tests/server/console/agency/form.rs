//! Adding a merchant and changing it.

use satim_simulator::Simulator;
use testkit::{Receiver, TestDatabase, eventually, on_both_engines};

use super::{ACCOUNT, ADMINISTRATOR, Desk, NEW, SETTINGS, administrator, all, send, value};
use crate::checkout::png;
use crate::console::tab::{Tab, assert_says, html};
use crate::harness::{Folder, Reply, Shop, open_tables};

/// The checkout page of a new link.
async fn checkout(desk: &Desk, reference: &str) -> String {
    let fields = [
        ("reference", reference),
        ("amount", "900"),
        ("language", "fr"),
    ];
    let made = desk.tab.submit("/m/aures/link", &fields).await;
    let page = desk.tab.follow(made).await;
    let link = super::between(&page, r#"id="checkout-url" dir="ltr" href=""#, "\"");
    Reply::to(desk.agency.server.http.get(link)).await.text()
}

on_both_engines!(
    async fn the_form_adds_a_merchant_once_with_its_look_its_words_and_its_webhook(
        database: &TestDatabase,
    ) {
        let (desk, webhook) = (Desk::open(database).await, Receiver::start().await);
        let empty = desk.tab.page(NEW).await;
        let (url, secret) = (webhook.url(), value(&empty, "webhook.secret"));
        let fields = [
            ("shop.color", "#aa3311"),
            ("shop.contact", "12 rue des Cèdres\r\n\r\nBatna"),
            ("shop.terms_url", " aures.example.dz/cgv "),
            ("checkout.texts.fr.checkout-pay", "Régler"),
            ("checkout.texts.fr.other", "checkout-total"),
            ("checkout.texts.fr.other-text", "Dû à { $shop }"),
            ("webhook.url", &url),
            ("webhook.secret", secret),
        ];
        let logo = png(64, 64);
        for _click in 0..2 {
            let added = desk.add(&fields, &[("shop.logo", &logo)]).await;
            let page = desk.tab.follow(added).await;
            assert_says(&page, "The merchant is added.");
            assert_says(&page, "Dû à { $shop }</textarea>");
            for secret in ACCOUNT.into_iter().chain([secret]) {
                assert!(!page.contains(secret), "{secret}");
            }
        }
        let log = desk.tab.page("/m/aures/audit").await;
        assert_eq!(
            all(&log, "data-action"),
            ["webhook.added", "merchant.added"]
        );

        let page = checkout(&desk, "first").await;
        for part in [
            "--brand: #aa3311",
            "/logos/",
            "Batna",
            "https://aures.example.dz/cgv",
            "Régler",
            "Dû à Librairie des Aurès",
        ] {
            assert_says(&page, part);
        }
        let test = desk
            .tab
            .submit("/m/aures/deliveries/test", &[("webhook", "shop")]);
        assert_eq!(test.await.status, 303);
        eventually("a delivery", || async { !webhook.received().is_empty() }).await;
        let (signer, delivery) = (
            standardwebhooks::Webhook::new(secret),
            &webhook.received()[0],
        );
        (signer
            .unwrap()
            .verify(delivery.body.as_bytes(), &delivery.headers))
        .unwrap();

        let removal = [
            ("shop.logo.remove", "on"),
            ("checkout.texts.fr.checkout-pay", ""),
        ];
        desk.tab
            .follow(desk.edit(&removal, &[("shop.logo", b"")]).await)
            .await;
        let page = checkout(&desk, "second").await;
        assert!(
            !page.contains("/logos/") && !page.contains("Régler"),
            "{page}"
        );
    }
);

#[tokio::test]
async fn a_save_changes_only_what_was_changed() {
    let database = TestDatabase::sqlite();
    let desk = Desk::open(&database).await;
    let file = "shop = { color = '#064', contact = ['Batna', '033 00 00 00'] }
                gateway = { allow_centimes = true, callback_secrets = ['one', 'two'] }";
    desk.agency.add("aures", file).await;
    let page = desk.tab.page(SETTINGS).await;
    let as_shown = [
        "shop.color",
        "gateway.base_url",
        "gateway.password",
        "gateway.callback_secrets",
    ];
    let mut fields = Vec::from(as_shown.map(|name| (name, value(&page, name))));
    fields.extend([
        ("shop.contact", "Batna\r\n033 00 00 00"),
        ("shop.name", "Aurès"),
    ]);
    // No field of the form has this name.
    fields.push(("gateway.allow_centimes", ""));
    desk.tab
        .follow(send(&desk.tab, &page, &fields, &[]).await)
        .await;
    assert_eq!(desk.last_change().await, "shop.name");

    desk.edit(&[("gateway.callback_secrets.remove", "on")], &[])
        .await;
    assert_eq!(desk.last_change().await, "gateway.callback_secrets");
    let prepared = desk
        .tab
        .page(&format!("{SETTINGS}?public_url=elsewhere.example"))
        .await;
    assert_eq!(value(&prepared, "public_url"), "");
}

#[tokio::test]
async fn a_stored_password_goes_to_no_other_address_and_no_other_login() {
    let database = TestDatabase::sqlite();
    let (desk, elsewhere) = (
        Desk::with_merchant(&database).await,
        Simulator::start().await.unwrap(),
    );
    let address = elsewhere.base_url();
    for change in [
        ("gateway.base_url", &*address),
        ("gateway.username", "another"),
    ] {
        let page = html(&desk.edit(&[change], &[]).await, 422);
        assert_eq!(all(&page, "data-field"), ["gateway.password"]);
        assert_says(&page, "type the password again");
    }
    assert!(elsewhere.calls().is_empty());

    let typed = [
        ("gateway.base_url", &*address),
        ("gateway.password", "typed again"),
    ];
    assert_eq!(desk.edit(&typed, &[]).await.status, 303);
    assert!(!elsewhere.calls().is_empty());
}

#[tokio::test]
async fn a_second_tab_s_form_is_refused_and_a_second_click_is_not() {
    let database = TestDatabase::sqlite();
    let desk = Desk::with_merchant(&database).await;
    let page = desk.tab.page(SETTINGS).await;
    // A webhook is no part of this form.
    let (_, key) = desk.agency.folder.new_key("aures", &["webhooks"]).await;
    let (api, webhook) = (
        desk.agency.server.with_key(&key),
        serde_json::json!({ "url": "http://127.0.0.1:9/" }),
    );
    api.post("/v1/webhooks", webhook).await.json(201);
    for notice in ["The settings are saved.", "has these settings already"] {
        let saved = send(&desk.tab, &page, &[("shop.name", "First")], &[]).await;
        assert_says(&desk.tab.follow(saved).await, notice);
    }
    let mut refused = page;
    for _try in 0..2 {
        refused = html(
            &send(&desk.tab, &refused, &[("shop.name", "Second")], &[]).await,
            422,
        );
        assert_says(&refused, "changed since you opened this page");
        assert_eq!(value(&refused, "shop.name"), "Second");
    }
    assert_eq!(value(&desk.tab.page(SETTINGS).await, "shop.name"), "First");
}

#[tokio::test]
async fn a_merchant_that_cannot_be_opened_is_mended_on_its_page() {
    let database = TestDatabase::sqlite();
    let mut desk = Desk::with_merchant(&database).await;
    // Once the rehearsal is over, the simulator's address is no longer allowed.
    desk.restart_with("allow_private_urls = false").await;
    assert_eq!(desk.tab.get("/m/aures").await.status, 503);
    let page = desk.tab.page(SETTINGS).await;
    assert_says(
        super::between(&page, "Correct them below", "</p>"),
        "allow_private_urls",
    );
    assert!(!page.contains(r#"name="gateway.base_url""#));

    let tables = open_tables(database.url()).await;
    let damage = tables.query("UPDATE server_secrets SET sealed = x'00'");
    damage.execute().await.unwrap();
    desk.restart_with("allow_private_urls = true").await;
    assert_says(&desk.tab.page(SETTINGS).await, "Correct them below");
    let address = desk.agency.gateway.base_url();
    let typed = [
        ("shop.name", "Aurès"),
        ("gateway.base_url", &address),
        ("gateway.username", ACCOUNT[0]),
        ("gateway.password", ACCOUNT[1]),
        ("gateway.terminal_id", ACCOUNT[2]),
    ];
    let page = desk.tab.follow(desk.edit(&typed, &[]).await).await;
    assert!(all(&page, "data-finding").contains(&"credentials-accepted"));
    assert_eq!(desk.tab.get("/m/aures").await.status, 200);
}

#[tokio::test]
async fn the_settings_file_s_merchant_is_shown_and_never_changed() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open_with(&database, &administrator()).await;
    let tab = Tab::of(&shop.server, ADMINISTRATOR).await;
    let saved = tab.submit("/settings", &[("revision", "0"), ("shop.name", "Other")]);
    let page = tab.follow(saved.await).await;
    assert_says(&page, "The settings file holds this merchant.");
    assert!(!page.contains("Other") && !page.contains(r#"id="save""#));
    let page = tab.follow(tab.submit("/settings/check", &[]).await).await;
    assert!(all(&page, "data-finding").contains(&"credentials-accepted"));
}

#[tokio::test]
async fn without_an_encryption_key_the_page_says_what_to_do_and_has_no_form() {
    let database = TestDatabase::sqlite();
    let folder = Folder::new(&database).with(&administrator());
    let server = folder.serve().await;
    let page = Tab::of(&server, ADMINISTRATOR).await.page(NEW).await;
    assert_says(&page, "encryption_keys");
    assert!(!page.contains("gateway.password"));
}

#[tokio::test]
async fn the_form_sets_who_gets_the_alerts_and_in_which_language() {
    let database = TestDatabase::sqlite();
    let mut desk = Desk::with_merchant(&database).await;
    let fields = [
        ("alerts.to", "a@example.dz\r\nb@example.dz"),
        ("alerts.language", "ar"),
    ];
    let refused = html(&desk.edit(&fields, &[]).await, 422);
    assert_eq!(all(&refused, "data-field"), ["alerts.to"]);
    assert_says(&refused, "This service has no mail server");

    desk.restart_with("mail = { from = 'recus@example.dz', directory = 'mail' }")
        .await;
    let page = desk.tab.follow(desk.edit(&fields, &[]).await).await;
    assert_eq!(desk.last_change().await, "alerts.language, alerts.to");
    assert_says(&page, r#"<option value="ar" lang="ar" selected>"#);
    let sent = crate::cli::run(&desk.agency.folder, "alerts test --merchant aures", 0).await;
    crate::cli::assert_says(
        &sent.stdout,
        &["Sent to a@example.dz", "Sent to b@example.dz"],
    );
}
