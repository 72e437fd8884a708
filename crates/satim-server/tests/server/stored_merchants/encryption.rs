//! M3: what the database holds of a merchant's secrets, and the keys that open them.

use nix::sys::signal::Signal;
use satim_simulator::Simulator;
use testkit::{TestDatabase, on_both_engines};
use tokio::process::Command;

use crate::harness::{ENCRYPTION_KEY, Folder, WEBHOOK_SECRET};

const OTHER_KEY: &str = "c2F0aW0tdGVzdC1lbmNyeXB0aW9uLWtleS0wMDAwMDI=";
const PASSWORD: &str = "a-password-from-the-bank";

async fn with_a_merchant(database: &TestDatabase) -> Folder {
    let folder = Folder::new(database).with_encryption_key();
    let more = format!(
        "gateway.password = '{PASSWORD}'
         webhooks = [{{ name = 'shop', url = 'http://127.0.0.1:9/a-secret-path', secrets = ['{WEBHOOK_SECRET}'] }}]"
    );
    let gateway = Simulator::start().await.unwrap();
    assert_eq!(folder.apply("books", &gateway, &more).await.code, 0);
    folder
}

/// Everything that is stored, as a thief would get it.
async fn dump(database: &TestDatabase) -> String {
    if !database.is_postgres() {
        return String::from_utf8_lossy(&std::fs::read(database.url()).unwrap()).into();
    }
    let mut dump = Command::new("pg_dump");
    let dump = dump.args(["--dbname", database.url()]).output().await;
    let dump = String::from_utf8(dump.unwrap().stdout).unwrap();
    // Each dump has a random line of its own.
    let lines = dump.lines().filter(|it| !it.contains("restrict "));
    lines.collect()
}

on_both_engines!(
    async fn m3_no_secret_can_be_read_and_a_wrong_key_changes_nothing(database: &TestDatabase) {
        let mut folder = with_a_merchant(database).await;
        let before = dump(database).await;
        assert!(before.contains("Shop of books"));
        for secret in [PASSWORD, WEBHOOK_SECRET, "a-secret-path", ENCRYPTION_KEY] {
            assert!(!before.contains(secret) && !before.contains(&hex::encode(secret)));
        }

        for (keys, cause) in [
            ("[]".to_owned(), "the settings have no encryption_keys"),
            (format!("['{OTHER_KEY}']"), "encryption_keys lacks the key"),
            (
                "['c2hvcnQ=']".to_owned(),
                "encryption_keys: key 1: must be 32 bytes",
            ),
            ("[{ file = 'gone' }]".to_owned(), "cannot read gone"),
        ] {
            folder.set(&format!("encryption_keys = {keys}"));
            let ran = folder.run(&["serve"]).await;
            assert!(ran.code == 1 && ran.stderr.contains(cause), "{ran:?}");
            assert!(!ran.stderr.contains(OTHER_KEY) && !ran.stderr.contains("c2hvcnQ"));
        }
        assert!(before == dump(database).await);
    }
);

on_both_engines!(
    async fn m3_after_one_start_with_a_new_first_key_the_old_one_can_go(database: &TestDatabase) {
        let mut folder = with_a_merchant(database).await;
        folder.set(&format!(
            "encryption_keys = ['{OTHER_KEY}', '{ENCRYPTION_KEY}']"
        ));
        folder.serve().await.process.end(Signal::SIGTERM).await;

        folder.set(&format!("encryption_keys = ['{OTHER_KEY}']"));
        let shown = folder.run(&["--json", "merchants", "show", "books"]).await;
        assert_eq!(shown.json()["webhooks"][0], "shop");
        let ran = folder.with_encryption_key().run(&["serve"]).await;
        assert!(ran.stderr.contains("lacks the key"), "{ran:?}");
    }
);

#[tokio::test]
async fn without_a_key_no_merchant_is_stored() {
    let database = TestDatabase::sqlite();
    let (folder, gateway) = (Folder::new(&database), Simulator::start().await.unwrap());
    let ran = folder.apply("books", &gateway, "").await;
    assert!(ran.stderr.contains("openssl rand -base64 32"), "{ran:?}");
    assert!(
        !folder
            .run(&["merchants", "list"])
            .await
            .stdout
            .contains("books")
    );
}
