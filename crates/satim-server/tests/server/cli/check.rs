//! `satim check` finds each fault, and says how to mend it. It only meets servers that a test starts.

use std::net::SocketAddr;
use std::sync::Arc;

use rustls::ServerConfig;
use rustls::pki_types::PrivatePkcs8KeyDer;
use satim_simulator::{Access, Endpoint, Fault, Simulator, Target};
use serde_json::Value;
use testkit::{TestDatabase, on_both_engines, repository_root};
use tokio::net::{TcpListener, TcpStream};
use tokio::process::Command;
use tokio_rustls::TlsAcceptor;

use super::{account_at, assert_says, closed_port, json, run};
use crate::harness::{API_KEY, Folder, Process, WEBHOOK_SECRET, text};

async fn account() -> (Simulator, Folder) {
    let gateway = Simulator::start().await.unwrap();
    let folder = account_at(&gateway.base_url()).with(&format!("api_keys = ['{API_KEY}']"));
    (gateway, folder)
}

/// What the checks of this name and status say, with their advice.
pub(super) fn said(report: &Value, name: &str, status: &str) -> String {
    let checks = report["checks"].as_array().unwrap().iter();
    let chosen = checks.filter(|check| check["name"] == name && check["status"] == status);
    chosen
        .map(|check| {
            format!(
                "{} {}\n",
                text(check, "detail"),
                check["advice"].as_str().unwrap_or_default()
            )
        })
        .collect()
}

async fn finds(folder: &Folder, name: &str, parts: &[&str]) -> String {
    let report = json(folder, "check", 1).await;
    assert_eq!(report["ok"], false);
    assert!(!said(&report, name, "failed").is_empty(), "{report:#}");
    assert_says(&said(&report, name, "failed"), parts);
    report.to_string()
}

/// A certificate that nobody knows, as `server.pem` and `server.key`, and a way to serve with it.
fn certify(folder: &Folder) -> TlsAcceptor {
    let rcgen::CertifiedKey { cert, signing_key } =
        rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
    folder.write("server.pem", cert.pem());
    folder.write("server.key", signing_key.serialize_pem());
    let key = PrivatePkcs8KeyDer::from(signing_key.serialize_der());
    let provider = rustls::crypto::aws_lc_rs::default_provider();
    let config = ServerConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![cert.der().clone()], key.into());
    Arc::new(config.unwrap()).into()
}

async fn serve_tls(acceptor: TlsAcceptor, gateway: &Simulator) -> SocketAddr {
    let behind: SocketAddr = gateway.url().trim_start_matches("http://").parse().unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            let handshake = acceptor.accept(client);
            tokio::spawn(async move {
                tokio::io::copy_bidirectional(
                    &mut handshake.await?,
                    &mut TcpStream::connect(behind).await?,
                )
                .await
            });
        }
    });
    address
}

on_both_engines!(
    async fn sound_settings_pass_and_nothing_happens_at_the_gateway(database: &TestDatabase) {
        let (gateway, folder) = account().await;
        let folder = folder.with(&format!("database = {:?}", database.url()));
        let report = json(&folder, "check", 0).await;
        assert_eq!(report["ok"], true);
        for name in [
            "settings",
            "gateway",
            "credentials",
            "capabilities",
            "database",
        ] {
            assert!(!said(&report, name, "ok").is_empty(), "{name}: {report:#}");
        }
        assert!(gateway.orders().is_empty());
    }
);

#[tokio::test]
async fn what_certification_lacks_is_a_warning_until_it_is_set() {
    let (_gateway, mut folder) = account().await;
    let report = json(&folder, "check", 0).await;
    let keys = [
        "shop.name",
        "shop.logo",
        "shop.terms_url",
        "checkout.card_logo",
        "checkout.support_logo",
    ];
    assert_says(&said(&report, "certification", "warning"), &keys);
    assert_says(&said(&report, "mail", "warning"), &["mail.host"]);
    assert_says(
        &said(&report, "public_url", "warning"),
        &["not HTTPS", "reverse proxy"],
    );
    assert_eq!(
        std::fs::read_dir(folder.path()).unwrap().count(),
        1,
        "it left a file"
    );

    folder.set(
        "public_url = 'https://pay.example.dz'
         shop = { name = 'Librairie', logo = 'logo.svg', terms_url = 'https://example.dz/cgv' }
         checkout = { card_logo = 'logo.svg', support_logo = 'logo.svg' }",
    );
    finds(&folder, "settings", &["cannot read logo.svg"]).await;
    folder.write(
        "logo.svg",
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>"#,
    );
    assert_says(
        &run(&folder, "check", 0).await.stdout,
        &["there is no mail server", "0 failures, 1 warning."],
    );
}

#[tokio::test]
async fn a_console_behind_a_proxy_that_is_not_listed_gets_a_warning() {
    let mut folder = Folder::empty()
        .with("environment = 'test'\npublic_url = 'https://pay.example.dz'")
        .with(&crate::console::OPERATORS);
    let warning =
        async |folder: &Folder| said(&json(folder, "check", 0).await, "console", "warning");
    assert_says(&warning(&folder).await, &["trusted_proxies"]);
    folder.set("trusted_proxies = ['127.0.0.1']");
    assert_eq!(warning(&folder).await, "");
}

#[tokio::test]
async fn refused_credentials_may_be_those_of_the_other_environment() {
    let (_gateway, folder) = account().await;
    let folder = folder.with("gateway.password = 'the-live-password'");
    let report = finds(
        &folder,
        "credentials",
        &["gateway.password", r#"environment = "live""#],
    )
    .await;
    assert!(!report.contains("the-live-password"));
}

#[tokio::test]
async fn an_unknown_authority_is_found_and_its_advice_mends_it() {
    let (gateway, mut folder) = account().await;
    let address = serve_tls(certify(&folder), &gateway).await;
    folder.set(&format!(
        "gateway.base_url = 'https://{address}/payment/rest'"
    ));
    finds(&folder, "tls", &["gateway.ca_file"]).await;
    assert!(gateway.calls().is_empty());

    folder.set("gateway.ca_file = 'server.pem'");
    assert_says(
        &said(&json(&folder, "check", 0).await, "tls", "ok"),
        &["trusted"],
    );
}

#[tokio::test]
async fn a_missing_entitlement_is_named_with_what_it_costs() {
    let (gateway, folder) = account().await;
    for (access, lack) in [
        (Access::Denied, "not entitled to deposit.do"),
        (Access::Absent, "does not offer deposit.do"),
    ] {
        gateway.switch(|switches| switches.undocumented_endpoints = access);
        let report = json(&folder, "check", 0).await;
        assert_says(
            &said(&report, "capabilities", "warning"),
            &[
                lack,
                "holds cannot",
                "ask SATIM",
                "getOrderStatusExtended.do: after a restore",
                "decline.do: a replaced or cancelled card page stays open",
            ],
        );
        assert_says(&said(&report, "capabilities", "ok"), &["refund.do"]);
    }
    gateway.fault(Endpoint::Refund, Fault::ErrorCode(5));
    finds(
        &folder,
        "capabilities",
        &["not entitled to refund.do", "Ask SATIM"],
    )
    .await;
}

#[tokio::test]
async fn a_gateway_that_is_failing_absent_or_something_else_is_told_apart() {
    let (gateway, mut folder) = account().await;
    for (fault, advice) in [
        (Fault::Http(503), "Try again later"),
        (Fault::Html, "/payment/rest"),
        (Fault::Http(404), "must end in"),
    ] {
        gateway.fault_until_cleared(Target::Any, fault);
        finds(&folder, "gateway", &[advice]).await;
        gateway.clear_faults();
    }
    let (_ours, port) = closed_port();
    folder.set(&format!(
        "gateway.base_url = 'http://127.0.0.1:{port}/payment/rest'"
    ));
    finds(
        &folder,
        "gateway",
        &["could not connect", "gateway.base_url"],
    )
    .await;
}

#[tokio::test]
async fn a_database_that_cannot_be_opened_is_found_beside_other_faults() {
    let (_gateway, mut folder) = account().await;
    let (_ours, port) = closed_port();
    folder.set(&format!(
        "database = 'postgres://shop:db-password@127.0.0.1:{port}/shop'\ngateway.password = 'wrong'"
    ));
    let report = finds(&folder, "database", &["PostgreSQL is running"]).await;
    assert!(
        report.contains("gateway.password") && !report.contains("db-password"),
        "{report}"
    );

    folder.set("database = 'absent/satim.db'");
    finds(&folder, "database", &["absent/satim.db\"", "folder"]).await;
    folder.set("database = 'satim.toml'");
    finds(&folder, "database", &["not a database"]).await;
}

#[tokio::test]
async fn whatever_would_stop_the_start_fails() {
    let (_gateway, folder) = account().await;
    let mut folder = folder.with("jobs.lease = '1ms'");
    finds(&folder, "settings", &["jobs.lease"]).await;
    folder.set("jobs.lease = '30s'\ngateway.poll_interval = '2h'");
    finds(&folder, "settings", &["poll_interval"]).await;
    folder.set("environment = 'live'\npublic_url = 'http://pay.example.dz'");
    finds(
        &folder,
        "settings",
        &["public_url must be HTTPS", "gateway.base_url"],
    )
    .await;
    finds(&Folder::empty(), "settings", &["satim init"]).await;
}

#[tokio::test]
async fn a_secret_with_no_successor_is_found_before_and_after_it_expires() {
    let webhook = |expires: &str| {
        let secret = format!("{{ value = '{WEBHOOK_SECRET}', expires = {expires} }}");
        Folder::empty().with(&format!("environment = 'test'\nwebhooks = [{{ name = 'shop', url = 'https://example.dz', secrets = [{secret}] }}]"))
    };
    let soon = jiff::Timestamp::now() + jiff::SignedDuration::from_hours(48);
    let report = json(&webhook(&soon.to_string()), "check", 0).await;
    assert_says(
        &said(&report, "secrets", "warning"),
        &[r#"the webhook "shop" expires"#, "no API key"],
    );
    finds(
        &webhook("2020-01-01"),
        "secrets",
        &[r#"the webhook "shop" has expired"#],
    )
    .await;
}

#[tokio::test]
#[ignore = "needs Debian's python3-aiosmtpd"]
async fn the_mail_server_must_let_us_in() {
    let (_gateway, mut folder) = account().await;
    certify(&folder);
    let mut command = Command::new("/usr/bin/python3");
    command.arg(repository_root().join("crates/satim-server/tests/scripts/smtp_server.py"));
    command
        .args(["starttls", "server.pem", "server.key"])
        .current_dir(folder.path());
    let server = Process::start(command);
    let port = server
        .line_with("listening on ")
        .await
        .replace("listening on 127.0.0.1:", "");

    folder.set(&format!("mail = {{ from = 'a@example.dz', host = '127.0.0.1', port = {port}, username = 'shop', password = 'wrong' }}"));
    finds(&folder, "mail", &["certificate", "mail.ca_file"]).await;
    folder.set("mail.ca_file = 'server.pem'");
    finds(&folder, "mail", &["535"]).await;
    folder.set("mail.password = 'mail-password'");
    assert_says(
        &said(&json(&folder, "check", 0).await, "mail", "ok"),
        &[&port],
    );
    for (sender, code) in [("stranger@example.dz", "550"), ("guest@example.dz", "553")] {
        folder.set(&format!("mail.from = '{sender}'"));
        finds(&folder, "mail", &[sender, code, "mail.from"]).await;
    }
    folder.set("mail.from = 'nobody@example.dz'");
    assert_says(
        &said(&json(&folder, "check", 0).await, "mail", "warning"),
        &["refuses mail to nobody@"],
    );
    assert!(!server.output().contains("recipients"));
}
