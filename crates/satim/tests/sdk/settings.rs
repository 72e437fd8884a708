use std::time::Duration;

use satim::{CircuitState, Client, Credentials, Environment, Language};

use crate::bench::{builder, dinars, id, order_of, refused};
use crate::script::{Script, scripted, yes};

#[test]
fn a9_a_fault_in_the_settings_gives_no_client() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, text: &str| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    };
    let not_a_certificate = file(
        "odd.pem",
        "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n",
    );
    let local = || builder().base_url("https://localhost/payment/rest");
    for (settings, field) in [
        (local().timeout(Duration::from_millis(999)), "timeout"),
        (local().timeout(Duration::MAX), "timeout"),
        (
            local().circuit_breaker(0, Duration::from_secs(1)),
            "circuit_breaker",
        ),
        (
            local().circuit_breaker(1, Duration::ZERO),
            "circuit_breaker",
        ),
        (local().base_url("localhost"), "base_url"),
        (
            local().ca_file(folder.path().join("missing.pem")),
            "ca_file",
        ),
        (local().ca_file(file("empty.pem", "")), "ca_file"),
        (local().ca_file(not_a_certificate), "ca_file"),
        (local().proxy("localhost:3128"), "proxy"),
        (local().proxy("socks5://localhost:1080"), "proxy"),
        (
            Script::new([]).builder().proxy("http://localhost:3128"),
            "transport",
        ),
    ] {
        assert_eq!(refused(settings.build()), field);
    }
}

#[tokio::test]
async fn a9_a_bad_argument_never_reaches_the_breaker() {
    let (_, client) = scripted([yes(0)]);
    for _ in 0..10 {
        assert_eq!(
            refused(client.register(&order_of(dinars(1))).await),
            "amount"
        );
    }
    assert_eq!(client.circuit_state(), CircuitState::Closed);
}

#[test]
fn credentials_are_checked() {
    assert_eq!(refused(Credentials::new(" ", "b", "c")), "username");
    assert_eq!(refused(Credentials::new("a", "b\nb", "c")), "password");
    assert_eq!(
        refused(Credentials::new("a", "b", "c".repeat(17))),
        "terminal_id"
    );
}

#[tokio::test]
async fn the_environment_picks_the_host_and_the_login_stays_in_the_body() {
    for (environment, host) in [(Environment::Test, "test2"), (Environment::Live, "cib")] {
        let (script, credentials) = (
            Script::new([yes(0)]),
            Credentials::new("\u{FEFF}shop\r\n", "p&s=s +é", "T").unwrap(),
        );
        let client = Client::builder(environment, credentials)
            .language(Language::English)
            .transport(script.clone());
        client
            .build()
            .unwrap()
            .acknowledge(&id("abc"))
            .await
            .unwrap();
        let sent = script.sent().remove(0);
        assert_eq!(
            sent.url,
            format!("https://{host}.satim.dz/payment/rest/public/acknowledgeTransaction.do")
        );
        let form = serde_json::json!({"userName": "shop", "password": "p&s=s +é", "language": "EN", "mdOrder": "abc"});
        assert_eq!(serde_json::json!(sent.form), form);
    }
}
