//! What the merchant form does with bad input.

use testkit::{Receiver, TestDatabase};

use super::{Desk, NEW, SETTINGS, all, value};
use crate::checkout::png;
use crate::console::tab::{Tab, assert_says, html};
use crate::harness::WEBHOOK_SECRET;

#[tokio::test]
async fn each_mistake_is_shown_at_its_field() {
    let database = TestDatabase::sqlite();
    let desk = Desk::open(&database).await;
    desk.agency
        .add("taken", "public_url = 'https://taken.example.dz'")
        .await;
    let receiver = Receiver::start().await;
    let url = receiver.url();
    let long = "é".repeat(2001);
    for (name, typed, expected) in [
        ("name", "", "Fill in this field."),
        ("name", "les aurès", "Use only Latin letters"),
        ("name", "taken", "This name is taken."),
        ("name", "shop", "This name is taken."),
        ("shop.name", &long, "too long"),
        (
            "shop.contact",
            "1\n2\n3\n4\n5\n6\n7\n8\n9",
            "MAX_CONTACT_LINES",
        ),
        ("shop.color", "green", "Write a colour"),
        ("shop.url", "javascript:alert(1)", "address of a web page"),
        ("public_url", "pay.example.dz/shop", "with no path"),
        (
            "public_url",
            "taken.example.dz",
            "address of another merchant",
        ),
        (
            "public_url",
            "https://pay.example.dz/?a",
            "must have no query",
        ),
        ("gateway.password", " ", "Fill in this field."),
        (
            "gateway.terminal_id",
            "E0109000010000000000",
            "at most 16 characters",
        ),
        (
            "gateway.base_url",
            "ftp://127.0.0.1",
            "that the simulator prints",
        ),
        (
            "checkout.texts.ar.checkout-pay",
            "{ $total }",
            "Use braces only",
        ),
        ("checkout.texts.en.terms-sale-body", &long, "MAX_TEXT_CHARS"),
        ("checkout.texts.fr.other-text", "Bonjour", "Choose the text"),
        (
            "webhook.url",
            "ftp://127.0.0.1/hook",
            "Write an HTTPS address",
        ),
        ("webhook.secret", "whsec_%", "not a signing secret"),
        ("webhook.secret", "", "not a signing secret"),
    ] {
        let webhook = [("webhook.url", &*url), ("webhook.secret", WEBHOOK_SECRET)];
        let reply = desk
            .add(&[&webhook[..], &[(name, typed)]].concat(), &[])
            .await;
        let page = html(&reply, 422);
        let summary = super::between(&page, r#"id="fault""#, "</div>");
        assert_eq!(all(&page, "data-field"), [name], "{typed}: {summary}");
        assert_says(super::between(&page, "data-field", "</p>"), expected);
        assert_says(&page, typed.trim());
    }
    assert_eq!(desk.tab.get(SETTINGS).await.status, 404);
}

#[tokio::test]
async fn a_bad_logo_refuses_its_own_field_and_a_good_one_is_kept_meanwhile() {
    let database = TestDatabase::sqlite();
    let (desk, good) = (Desk::open(&database).await, png(40, 40));
    let svg = br#"<svg xmlns="http://www.w3.org/2000/svg"><script/></svg>"#;
    let (photograph, wide) = ([&good[..], &[0; 3 << 20]].concat(), png(2049, 1));
    let mut page = String::new();
    for (bad, cause) in [
        (&svg[..], "can hold a script"),
        (&photograph, "MAX_IMAGE_BYTES"),
        (&wide, "MAX_MERCHANT_LOGO_SIDE"),
        (&good[..50], "not a readable PNG"),
        (b"%PDF-1.7", "is not a PNG"),
    ] {
        let files = [("shop.logo", &good[..]), ("checkout.card_logo", bad)];
        page = html(&desk.add(&[], &files).await, 422);
        assert_eq!(all(&page, "data-field"), ["checkout.card_logo"]);
        assert_says(&page, cause);
    }
    let carried = [("shop.logo.carried", value(&page, "shop.logo.carried"))];
    let page = desk.tab.follow(desk.add(&carried, &[]).await).await;
    let findings = all(&page, "data-finding");
    assert!(findings.contains(&"no-card-logo") && !findings.contains(&"no-logo"));
}

#[tokio::test]
async fn a_form_with_files_needs_a_session_and_its_token_and_has_a_limit() {
    let database = TestDatabase::sqlite();
    let desk = Desk::open(&database).await;
    let huge = vec![0; 8 << 20];
    let too_large = desk.add(&[], &[("shop.logo", &huge)]).await;
    assert_says(&html(&too_large, 413), "larger than 8 MB");
    let forged = desk.add(&[("csrf", "another")], &[]).await;
    assert_says(&html(&forged, 403), "from another login");

    let stranger = Tab::new(&desk.agency.server);
    let unread = stranger
        .upload(NEW, &[], &[("shop.logo", &huge[..2 << 20])])
        .await;
    assert!(unread.header("location").starts_with("/console/login"));
    assert_eq!(unread.header("connection"), "close");
    let elsewhere = desk
        .tab
        .upload("/link", &[], &[("file", &huge[..2 << 20])])
        .await;
    assert_eq!(elsewhere.status, 400);
    assert_eq!(desk.tab.get(SETTINGS).await.status, 404);
}

#[tokio::test]
async fn only_the_merchant_s_owner_has_a_form_with_files_read() {
    let database = TestDatabase::sqlite();
    let desk = Desk::with_merchant(&database).await;
    desk.agency.add("other", "").await;
    let page = desk.tab.page(SETTINGS).await;
    let (revision, logo) = (value(&page, "revision"), png(40, 40));
    for (role, merchant, status) in [
        ("full", "aures", 403),
        ("owner", "other", 403),
        ("owner", "aures", 303),
    ] {
        let tab = desk.agency.tab(role, merchant).await;
        let csrf = tab.csrf_token().await;
        let fields = [("csrf", &*csrf), ("revision", revision)];
        let reply = tab.upload(SETTINGS, &fields, &[("shop.logo", &logo)]).await;
        assert_eq!(reply.status, status, "{role} of {merchant}");
        assert_eq!(reply.headers.contains_key("connection"), status == 403);
    }
    assert_eq!(desk.last_change().await, "shop.logo");
}
