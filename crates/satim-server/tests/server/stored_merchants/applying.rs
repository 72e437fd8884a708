//! `satim merchants apply`, and what a merchant's file may not say.

use satim_simulator::Simulator;
use serde_json::{Value, json};
use testkit::{TestDatabase, on_both_engines};

use crate::checkout::png;
use crate::harness::{Folder, Shop, WEBHOOK_SECRET};

const SVG: &str = r#"<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>"#;

async fn names(folder: &Folder) -> Vec<Value> {
    let listed = folder.run(&["--json", "merchants", "list"]).await.json();
    let listed = listed["data"].as_array().unwrap();
    listed.iter().map(|it| it["name"].clone()).collect()
}

fn webhook(name: &str, url: &str) -> String {
    format!(
        "[[webhooks]]\nname = '{name}'\nurl = '{url}'\nsecrets = [{{ value = '{WEBHOOK_SECRET}', expires = 2099-01-01 }}]\n"
    )
}

on_both_engines!(
    async fn a_file_adds_a_merchant_and_then_changes_only_what_differs(database: &TestDatabase) {
        let folder = Folder::new(database).with_encryption_key();
        let gateway = Simulator::start().await.unwrap();
        let apply = async |more: &str| folder.apply("books", &gateway, more).await.json();
        let show = async || folder.run(&["--json", "merchants", "show", "books"]).await;
        let first = webhook("first", "http://127.0.0.1:9/");

        assert_eq!(apply(&first).await["result"], "created");
        assert_eq!(apply(&first).await["result"], "unchanged");
        assert_eq!(show().await.json()["webhooks"], json!(["first"]));

        let second = webhook("second", "http://127.0.0.1:9/");
        let changed = apply(&format!("gateway.password = 'quite-new'\n{second}")).await;
        assert_eq!(changed["changes"], json!(["gateway.password", "webhooks"]));
        let shown = show().await;
        assert_eq!(shown.json()["webhooks"], json!(["second"]));
        assert!(!shown.stdout.contains("quite-new"));
        assert_eq!(names(&folder).await, ["shop", "books"]);
    }
);

#[tokio::test]
async fn a_file_cannot_reach_the_host_and_a_refused_one_stores_nothing() {
    let database = TestDatabase::sqlite();
    let folder = Folder::new(&database).with_encryption_key();
    let folder = folder.with("allow_private_urls = false");
    let gateway = Simulator::start().await.unwrap();
    let elsewhere = Folder::empty();
    let outside = elsewhere.write("logo.png", png(8, 8));
    std::os::unix::fs::symlink(&outside, folder.path().join("link.png")).unwrap();
    folder.write("secret", "the host's own");
    folder.write("logo.svg", SVG);
    folder.write("wide.png", png(2049, 1));
    folder.write("cut.png", &png(64, 64)[..60]);
    folder.write("heavy.png", [png(8, 8), vec![0; 512 * 1024]].concat());
    let at_satim = "gateway.base_url = 'https://test2.satim.dz/payment/rest'\n";
    let long_text = format!("checkout.texts.fr.try-again = '{}'", "a".repeat(2001));
    let long_link = |bytes| format!("shop.url = 'https://example.dz/{}'", "a".repeat(bytes));
    let deep_text = format!("checkout.texts.fr.try-again = '{}'", "{".repeat(2000));
    let many = String::from_iter((0..17).map(|n| webhook(&format!("w{n}"), "https://example.dz/")));

    for (line, key, cause) in [
        (
            "gateway.password = { file = 'secret' }",
            "gateway.password",
            "cannot name a file",
        ),
        (
            "gateway.username = { env = 'PATH' }",
            "gateway.username",
            "environment variable",
        ),
        (
            "gateway.callback_secrets = [{ file = 'secret' }]",
            "callback_secrets",
            "cannot name a file",
        ),
        (
            "gateway.ca_file = 'secret'",
            "gateway.ca_file",
            "cannot name a file",
        ),
        (
            "gateway.proxy = 'http://127.0.0.1:9'",
            "gateway.proxy",
            "only the settings file",
        ),
        ("gateway.timeout = '5m'", "gateway.timeout", "120 seconds"),
        ("gateway.poll_interval = '1ms'", "poll_interval", "10ms"),
        (
            "gateway.former = [{ username = 'u', password = 'p', terminal_id = 'E1', base_url = 'http://127.0.0.1:9' }]",
            "gateway.former",
            "satim.dz",
        ),
        (
            &format!("shop.logo = {outside:?}"),
            "shop.logo",
            "in the folder of this file",
        ),
        (
            "shop.logo = 'link.png'",
            "shop.logo",
            "in the folder of this file",
        ),
        (
            "shop.logo = '../logo.png'",
            "shop.logo",
            "in the folder of this file",
        ),
        ("shop.logo = 'secret'", "shop.logo", "is not a PNG"),
        ("shop.logo = 'logo.svg'", "shop.logo", "can hold a script"),
        (
            "checkout.card_logo = 'wide.png'",
            "checkout.card_logo",
            "2048 pixels",
        ),
        (
            "checkout.support_logo = 'cut.png'",
            "checkout.support_logo",
            "logo",
        ),
        ("shop.logo = 'heavy.png'", "shop.logo", "MAX_IMAGE_BYTES"),
        ("shop.url = 'javascript:alert(1)'", "shop.url", "https://"),
        (
            "checkout.texts.en.console-logout = 'Pay'",
            "console-logout",
            "all merchants share",
        ),
        (&deep_text, "try-again", "between braces"),
        (
            r#"checkout.texts.fr.try-again = '{ "\u000é" }'"#,
            "try-again",
            "between braces",
        ),
        (
            "checkout.texts.fr.try-again = '{ 1 -> *[one] a }'",
            "try-again",
            "between braces",
        ),
        (&long_link(3_000), "shop.url", "MAX_LINK_BYTES"),
        (&long_link(300_000), "settings", "MAX_DOCUMENT_BYTES"),
        (&long_text, "try-again", "MAX_TEXT_CHARS"),
        ("public_url = 'https://localhost'", "public_url", "private"),
        (
            "public_url = 'https://example.dz/pay'",
            "public_url",
            "no path",
        ),
        ("database = 'other.db'", "database", "unknown field"),
        (&webhook("w", "https://localhost/"), "\"w\"", "private"),
        (
            &format!(
                "{}headers.A = {{ env = 'PATH' }}",
                webhook("w", "https://example.dz/")
            ),
            "headers",
            "environment variable",
        ),
        (
            &format!("{0}{0}", webhook("w", "https://example.dz/")),
            "webhooks",
            "given twice",
        ),
        (&many, "webhooks", "MAX_WEBHOOKS"),
    ] {
        let ran = folder
            .apply("books", &gateway, &format!("{at_satim}{line}"))
            .await;
        assert_eq!(ran.code, 1, "{line}");
        assert!(
            ran.stderr.contains(key) && ran.stderr.contains(cause),
            "{line}: {ran:?}"
        );
        assert!(!ran.stderr.contains("the host's own"));
    }
    for base_url in [
        &*gateway.base_url(),
        "https://satim.dz.example/",
        "https://a;b.satim.dz/",
        "http://test2.satim.dz/",
    ] {
        let ran = folder
            .apply(
                "books",
                &gateway,
                &format!("gateway.base_url = '{base_url}'"),
            )
            .await;
        assert!(ran.stderr.contains("must be SATIM's own"), "{ran:?}");
    }
    assert_eq!(names(&folder).await, ["shop"]);
    assert_eq!(folder.apply("books", &gateway, at_satim).await.code, 0);
}

on_both_engines!(
    async fn a_name_or_an_address_that_is_taken_is_refused(database: &TestDatabase) {
        let neighbour = Shop::open_with(database, "app = 'neighbour'").await;
        neighbour.create("order-1").await;
        let (folder, gateway) = (
            Folder::new(database).with_encryption_key(),
            &neighbour.gateway,
        );
        let address = "public_url = 'https://pay.books.example'";
        assert_eq!(folder.apply("books", gateway, address).await.code, 0);

        for (name, more, cause) in [
            ("neighbour", "", "another service keeps its data"),
            ("shop", "", "the merchant of the settings file"),
            ("Books", "", "capitals alone"),
            ("..", "", "must begin with a letter or a digit"),
            ("my shop", "", "must be made of letters"),
            (
                "toys",
                "public_url = 'https://PAY.books.example/'",
                "another merchant",
            ),
        ] {
            let ran = folder.apply(name, gateway, more).await;
            assert!(ran.code == 1 && ran.stderr.contains(cause), "{ran:?}");
        }
        assert_eq!(names(&folder).await, ["shop", "books"]);
        assert_eq!(names(&neighbour.folder).await, ["neighbour"]);
        for line in ["merchants suspend books", "--merchant books payments list"] {
            let ran = neighbour.folder.run(&Vec::from_iter(line.split(' '))).await;
            assert!(ran.stderr.contains("there is no merchant named"), "{ran:?}");
        }

        let impostor = Folder::new(database).with("app = 'books'");
        let ran = impostor.run(&["serve"]).await;
        assert!(
            ran.stderr.contains("is a merchant of the service"),
            "{ran:?}"
        );
    }
);
