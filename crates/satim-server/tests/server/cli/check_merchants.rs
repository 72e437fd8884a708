//! `satim check`, with merchants in the database.

use satim_simulator::Simulator;
use testkit::TestDatabase;

use super::check::said;
use super::{assert_says, json};
use crate::harness::{Folder, open_tables};

async fn agency(database: &TestDatabase) -> (Simulator, Folder) {
    let gateway = Simulator::start().await.unwrap();
    let folder = (Folder::new(database).with_encryption_key()).with("api_keys = []");
    assert_says(
        &said(&json(&folder, "check", 0).await, "secrets", "warning"),
        &["no API key"],
    );
    for (name, more) in [("sound", ""), ("mistyped", "gateway.password = 'wrong'")] {
        assert_eq!(folder.apply(name, &gateway, more).await.code, 0);
    }
    (gateway, folder)
}

#[tokio::test]
async fn one_merchant_is_checked_by_its_name() {
    let database = TestDatabase::sqlite();
    let (_gateway, folder) = agency(&database).await;
    let report = json(&folder, "check --merchant sound", 0).await;
    assert_says(&said(&report, "credentials", "ok"), &["accepted"]);
    assert_says(&said(&report, "certification", "warning"), &["no logo"]);
    let report = json(&folder, "check --merchant mistyped", 1).await;
    assert_says(
        &said(&report, "credentials", "failed"),
        &["gateway.password"],
    );
    let report = json(&folder, "check --merchant nobody", 1).await;
    assert_says(&said(&report, "merchant", "failed"), &["no merchant named"]);
}

#[tokio::test]
async fn the_service_s_check_counts_its_merchants_and_names_one_that_cannot_be_opened() {
    let database = TestDatabase::sqlite();
    let (gateway, folder) = agency(&database).await;
    let report = json(&folder, "check", 0).await;
    assert_says(&said(&report, "merchants", "ok"), &["2 merchants"]);
    assert_eq!(said(&report, "secrets", "warning"), "");
    assert!(gateway.calls().is_empty());

    let damage = "UPDATE server_secrets SET sealed = x'00' WHERE app = 'mistyped'";
    let tables = open_tables(database.url()).await;
    tables.query(damage).execute().await.unwrap();
    let failed = said(&json(&folder, "check", 1).await, "merchants", "failed");
    assert_says(&failed, &["1 cannot be opened", "mistyped: ", "damaged"]);
    assert!(!failed.contains("sound"));
}

#[tokio::test]
async fn a_wrong_or_missing_encryption_key_has_its_own_advice() {
    let database = TestDatabase::sqlite();
    let (_gateway, mut folder) = agency(&database).await;
    for (keys, cause) in [
        ("[]", "no encryption_keys"),
        (
            "['YW5vdGhlci10ZXN0LWVuY3J5cHRpb24ta2V5LTAwMDI=']",
            "Its fingerprint is",
        ),
    ] {
        folder.set(&format!("encryption_keys = {keys}"));
        for line in ["check", "check --merchant sound"] {
            let report = json(&folder, line, 1).await;
            assert_says(
                &said(&report, "encryption", "failed"),
                &[cause, "A new key cannot"],
            );
            assert_eq!(said(&report, "settings", "failed"), "");
        }
    }
}
