//! The commands that are run before an upgrade leave the database to the earlier release.

use satim_simulator::Simulator;
use testkit::{TestDatabase, on_both_engines};

use super::backups::content;
use super::{account_at, assert_says, json, run};
use crate::harness::{Folder, open_as_it_is};
use crate::stored_data::{fixtures, load};

async fn format_1(database: &TestDatabase) -> (Simulator, Folder) {
    load(database, &fixtures().join("1")).await;
    let gateway = Simulator::start().await.unwrap();
    let folder = account_at(gateway.base_url().as_ref());
    (
        gateway,
        folder.with(&format!("database = {:?}", database.url())),
    )
}

async fn statuses(folder: &Folder, name: &str, code: i32) -> Vec<String> {
    let report = json(folder, "check", code).await;
    let checks = report["checks"].as_array().unwrap().iter();
    let named = checks.filter(|check| check["name"] == name);
    named
        .map(|check| check["status"].as_str().unwrap().into())
        .collect()
}

on_both_engines!(
    async fn check_says_that_a_migration_waits_and_changes_nothing(database: &TestDatabase) {
        let (_gateway, mut folder) = format_1(database).await;
        let before = content(&folder, database).await;
        assert_says(
            &run(&folder, "check", 0).await.stdout,
            &["a migration is waiting", "takes writes", "satim serve"],
        );
        assert_eq!(statuses(&folder, "migration", 0).await, ["warning"]);
        assert_eq!(statuses(&folder, "credentials", 0).await, ["ok"]);
        assert_says(
            &run(&folder, "check --merchant books", 1).await.stdout,
            &["a migration is waiting"],
        );
        folder.set("gateway.password = 'wrong'");
        assert_eq!(statuses(&folder, "credentials", 1).await, ["failed"]);
        assert!(content(&folder, database).await == before);

        run(&folder, "payments list", 0).await;
        assert!(statuses(&folder, "migration", 1).await.is_empty());
    }

    async fn no_command_migrates_under_an_earlier_release(database: &TestDatabase) {
        let (_gateway, folder) = format_1(database).await;
        let earlier = open_as_it_is(database.url()).await;
        if !database.is_postgres() {
            let as_it_serves = earlier.query("PRAGMA journal_mode = WAL");
            as_it_serves.execute().await.unwrap();
        }
        let version = async || {
            let latest = earlier.query("SELECT MAX(version) AS version FROM inbox_migrations");
            latest.one().await.unwrap().get::<i64>("version").unwrap()
        };
        assert_eq!(version().await, 1);
        for line in ["payments list", "keys create --name a --scope read"] {
            assert_says(&run(&folder, line, 1).await.stderr, &["would migrate"]);
        }
        run(&folder, "check", 0).await;
        run(&folder, "backup copy", i32::from(database.is_postgres())).await;
        if !database.is_postgres() {
            assert_says(&run(&folder, "restore copy", 1).await.stderr, &["in use"]);
            let backup = folder.path().join("copy");
            let of_backup = Folder::new(database).with(&format!("database = {backup:?}"));
            assert_eq!(statuses(&of_backup, "migration", 0).await, ["warning"]);
        }
        assert_eq!(version().await, 1);
    }

    async fn check_leaves_a_new_database_empty(database: &TestDatabase) {
        let folder = Folder::new(database);
        if !database.is_postgres() {
            std::fs::write(database.url(), "").unwrap();
        }
        let before = content(&folder, database).await;
        assert_says(&run(&folder, "check", 0).await.stdout, &["no tables yet"]);
        assert!(content(&folder, database).await == before);
    }
);
