//! What is refused, what `check` says, and what an export carries.

use satim_simulator::Simulator;
use testkit::TestDatabase;

use super::{ACCOUNTS, watched};
use crate::cli::{assert_says, run};
use crate::harness::{Folder, Shop};

const MAIL: &str = "mail = { from = 'recus@example.dz', directory = 'mail' }\n";

#[tokio::test]
async fn a_faulty_setting_is_refused_with_its_cause() {
    let many = Vec::from_iter((0..11).map(|it| format!("{it}@example.dz")));
    for (setting, cause) in [
        (
            "alerts.to = ['a@example.dz']",
            "alerts.to needs a mail server",
        ),
        (
            "alerts.to = ['a@example.dz', 'Amina <b@example.dz>']",
            "alerts.to: address 2",
        ),
        ("alerts.to = [3]", "a list of e-mail addresses"),
        (&format!("alerts.to = {many:?}"), "MAX_RECIPIENTS"),
        ("alerts.language = 'de'", "alerts.language"),
        ("alerts.patience = '0s'", "from 1 second to 1 day"),
        (
            "alerts.heartbeat = 'ftp://127.0.0.1/the-token'",
            "must start with https://",
        ),
        ("backups.keep = 3", "missing field `directory`"),
        ("backups = { directory = '.', keep = 0 }", "backups.keep"),
        (
            "backups = { directory = '.', interval = '0s' }",
            "at least a second",
        ),
        (
            "backups.directory = '.'\ndatabase = 'postgres://127.0.0.1:9/none'",
            "pg_dump",
        ),
    ] {
        let folder = Folder::empty().with("environment = 'test'").with(setting);
        let error = run(&folder, "jobs list", 1).await.stderr;
        assert_says(&error, &[cause]);
        assert!(!error.contains("the-token"));
    }
}

#[tokio::test]
async fn check_warns_of_what_a_live_service_lacks_and_tries_the_folder() {
    let mut folder = Folder::empty().with("environment = 'live'");
    let verdicts = async |folder: &Folder| {
        let report = folder.run(&["check", "--json"]).await.json();
        let checks = report["checks"].as_array().unwrap();
        let of = |name| checks.iter().find(|it| it["name"] == name).unwrap();
        ["alerts", "heartbeat", "backups"].map(|name| of(name)["status"].clone())
    };
    assert_eq!(verdicts(&folder).await, ["warning"; 3]);
    folder.set(&format!(
        "{MAIL}backups.directory = 'backups'
         alerts = {{ to = '{ACCOUNTS}', heartbeat = 'http://127.0.0.1:9/the-token' }}"
    ));
    assert_eq!(verdicts(&folder).await, ["ok", "ok", "failed"]);
    let backups = folder.path().join("backups");
    std::fs::create_dir(&backups).unwrap();
    assert_eq!(verdicts(&folder).await, ["ok"; 3]);
    assert_eq!(backups.read_dir().unwrap().count(), 0);
    assert!(!folder.run(&["check"]).await.stdout.contains("the-token"));
}

#[tokio::test]
#[ignore = "needs Debian's python3-aiosmtpd"]
async fn a_test_alert_says_which_address_was_refused() {
    let database = TestDatabase::sqlite();
    let (smtp, mut shop) = watched(&database, "").await;
    let twice = format!("alerts.to = ' {ACCOUNTS}; nobody@example.dz,{ACCOUNTS}'");
    shop.folder.set(&twice);
    let said = run(&shop.folder, "alerts test", 1).await.stdout;
    assert_says(
        &said,
        &["Sent to accounts@", "Not sent to nobody@example.dz", "550"],
    );
    assert_eq!(said.lines().count(), 2);
    smtp.until_told(ACCOUNTS, &["test"]).await;
}

#[tokio::test]
async fn m6_a_merchant_has_recipients_and_no_heartbeat() {
    let (database, gateway) = (TestDatabase::sqlite(), Simulator::start().await.unwrap());
    let mut folder = Folder::new(&database).with_encryption_key();
    let ran = folder
        .apply("books", &gateway, "alerts.to = 'a@example.dz'")
        .await;
    assert_says(&ran.stderr, &["needs a mail server"]);
    folder.set(MAIL);
    for setting in [
        "alerts.heartbeat = 'http://127.0.0.1:9'",
        "alerts.patience = '1s'",
    ] {
        let ran = folder.apply("books", &gateway, setting).await;
        assert_says(&ran.stderr, &["only the settings file"]);
    }
}

#[tokio::test]
async fn an_export_carries_the_recipients_and_not_the_heartbeat() {
    let (from, to) = (TestDatabase::sqlite(), TestDatabase::sqlite());
    let monitor = testkit::Receiver::start().await;
    let alerts = format!(
        "{MAIL}alerts = {{ to = '{ACCOUNTS}', heartbeat = '{}' }}",
        monitor.url()
    );
    let shop = Shop::open_with(&from, &alerts).await;
    shop.server.kill().await;
    let file = crate::cli::moving::export(&shop.folder, "shop").await;
    let other = crate::cli::moving::another_service(&to).with(MAIL);
    run(&other, &format!("merchants import {file}"), 0).await;
    let said = run(&other, "alerts test --merchant shop", 0).await.stdout;
    assert_says(&said, &["Sent to accounts@example.dz"]);
}
