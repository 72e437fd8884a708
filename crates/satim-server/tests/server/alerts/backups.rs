//! Backups on a schedule.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use nix::sys::signal::Signal;
use testkit::{TestDatabase, eventually, eventually_some};

use super::{ACCOUNTS, watched};
use crate::cli::{assert_says, run};
use crate::clocks::WrongClock;
use crate::harness::{Folder, Server, Shop, text};

/// Makes the folder, and gives its path.
fn schedule(folder: &mut Folder, interval: &str, keep: u8) -> PathBuf {
    folder.set(&format!(
        "backups = {{ directory = 'backups', interval = '{interval}', keep = {keep} }}"
    ));
    let directory = folder.path().join("backups");
    fs::create_dir_all(&directory).unwrap();
    directory
}

fn names(directory: &Path) -> Vec<String> {
    let entries = directory.read_dir().unwrap();
    entries
        .map(|it| it.unwrap().file_name().into_string().unwrap())
        .collect()
}

/// Those with the name of a scheduled backup, each with its number, the oldest first.
fn backups(directory: &Path) -> Vec<(u32, String)> {
    let numbered = |name: String| {
        let number = name
            .strip_prefix("satim-2")?
            .strip_suffix(".db")?
            .rsplit('-')
            .next()?;
        Some((number.parse().ok()?, name.clone()))
    };
    let mut backups = Vec::from_iter(names(directory).into_iter().filter_map(numbered));
    backups.sort();
    backups
}

fn numbers(directory: &Path) -> Vec<u32> {
    backups(directory)
        .iter()
        .map(|(number, _)| *number)
        .collect()
}

async fn until_metric(server: &Server, start: &str) {
    eventually(start, || async {
        server
            .get("/metrics")
            .await
            .text()
            .contains(&format!("\n{start}"))
    })
    .await;
}

#[tokio::test]
async fn only_its_own_oldest_are_removed_and_the_newest_restores() {
    let database = TestDatabase::sqlite();
    let mut shop = Shop::open(&database).await;
    let (id, _) = shop.paid("order-1").await;
    let directory = schedule(&mut shop.folder, "1s", 2);
    let others = [
        "2027-01-15-0300.db",
        "satim-20200101T000000Z-00000000-900.db",
    ];
    for name in others {
        fs::write(directory.join(name), "not ours").unwrap();
    }
    shop.restart().await;
    eventually("a fourth backup", || async {
        numbers(&directory).contains(&4)
    })
    .await;
    shop.server.process.end(Signal::SIGTERM).await;
    shop.folder.set("backups.interval = '1h'");

    let mut ours = backups(&directory);
    ours.retain(|(number, _)| *number != 900);
    assert!(ours.len() == 2 && ours[0].0 >= 3, "{ours:?}");
    assert!(others.iter().all(|name| directory.join(name).exists()));
    let newest = directory.join(&ours[1].1);
    assert_eq!(
        fs::metadata(&newest).unwrap().permissions().mode() & 0o777,
        0o600
    );
    fs::remove_file(database.url()).unwrap();
    run(&shop.folder, &format!("restore {}", newest.display()), 0).await;
    shop.server = shop.folder.serve().await;
    assert_eq!(shop.payment(&id).await["status"], "paid");
    until_metric(&shop.server, "satim_last_backup_timestamp_seconds").await;
    assert_eq!(
        backups(&directory).len(),
        3,
        "the restored database knows its backups"
    );
}

#[tokio::test]
async fn two_processes_and_restarts_make_one_and_a_new_database_removes_none() {
    let database = TestDatabase::sqlite();
    let mut folder = Folder::new(&database);
    folder.serve().await.kill().await;
    let directory = schedule(&mut folder, "1h", 1);
    let (first, second) = tokio::join!(folder.serve(), folder.serve());
    eventually("a backup", || async { numbers(&directory) == [1] }).await;
    for server in [first, second] {
        server.process.end(Signal::SIGTERM).await;
    }
    for _restart in 0..3 {
        let server = folder.serve().await;
        until_metric(&server, "satim_last_backup_timestamp_seconds").await;
        server.process.end(Signal::SIGTERM).await;
    }
    assert_eq!(numbers(&directory), [1]);

    fs::remove_file(database.url()).unwrap();
    let server = folder.serve().await;
    server
        .process
        .line_with("a scheduled backup was written")
        .await;
    assert_eq!(numbers(&directory), [1, 1]);
}

#[tokio::test]
async fn a_kill_in_the_middle_leaves_nothing_that_looks_like_a_backup_or_stops_the_next() {
    let database = TestDatabase::sqlite();
    let mut shop = Shop::open(&database).await;
    let tables = crate::harness::open_tables(database.url()).await;
    let ballast = "CREATE TABLE ballast AS WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 60)
                   SELECT zeroblob(1000000) FROM n";
    let slow = std::time::Duration::from_secs(60);
    tables.query(ballast).timeout(slow).execute().await.unwrap();
    let directory = schedule(&mut shop.folder, "1s", 1);
    shop.restart().await;
    shop.paid("order-1").await;
    let process = &shop.server.process;
    let (draft, before) = eventually_some("a backup that is under way", || async {
        process.signal(Signal::SIGSTOP);
        let draft = names(&directory)
            .into_iter()
            .find(|it| it.ends_with(".part"));
        if draft.is_none() {
            process.signal(Signal::SIGCONT);
        }
        Some((draft?, numbers(&directory)))
    })
    .await;
    shop.server.kill().await;
    assert!(draft.starts_with('.') && !draft.contains(".db"));
    let server = shop.folder.serve().await;
    server
        .process
        .line_with("a scheduled backup was written")
        .await;
    assert!(numbers(&directory).last() > before.last());
}

#[tokio::test]
async fn a_damaged_copy_does_not_count_and_costs_no_good_backup() {
    let database = TestDatabase::sqlite();
    let mut folder = Folder::new(&database);
    let directory = schedule(&mut folder, "1s", 1);
    let server = folder.serve().await;
    server
        .process
        .line_with("a scheduled backup was written")
        .await;
    // A copy takes this row as it is, and only a check of the copy sees that it breaks its table's rule.
    let tables = crate::harness::open_tables(database.url()).await;
    let mut tx = tables.begin().await.unwrap();
    for sql in [
        "CREATE TABLE damaged (n)",
        "INSERT INTO damaged VALUES (NULL)",
        "PRAGMA writable_schema = ON",
        "UPDATE sqlite_master SET sql = 'CREATE TABLE damaged (n NOT NULL)' WHERE name = 'damaged'",
    ] {
        tx.query(sql).execute().await.unwrap();
    }
    server.kill().await;
    tx.commit().await.unwrap();
    let before = backups(&directory);
    let server = folder.serve().await;
    let line = server.process.line_with("a scheduled backup failed").await;
    assert_says(&line, &["ERROR", "the copy is damaged"]);
    assert_eq!(backups(&directory), before);
}

#[tokio::test]
#[ignore = "needs libfaketime"]
async fn a_clock_that_is_set_back_a_year_stops_no_backup_and_the_newest_is_kept() {
    let database = TestDatabase::sqlite();
    let mut folder = Folder::new(&database);
    let directory = schedule(&mut folder, "1h", 1);
    for (seconds, number) in [(0, 1), (-365 * 86_400, 2)] {
        let server = WrongClock::new(&folder, seconds).serve(&folder).await;
        server
            .process
            .line_with("a scheduled backup was written")
            .await;
        assert_eq!(numbers(&directory), [number]);
    }
}

#[tokio::test]
#[ignore = "needs Debian's python3-aiosmtpd"]
async fn a_missing_folder_is_an_error_an_alert_and_a_metric_until_it_is_there() {
    let database = TestDatabase::sqlite();
    let (smtp, shop) = watched(
        &database,
        "backups = { directory = 'disk', interval = '1s' }",
    )
    .await;
    let line = shop
        .server
        .process
        .line_with("a scheduled backup failed")
        .await;
    assert_says(&line, &["ERROR", "disk"]);
    until_metric(&shop.server, "satim_backup_failing 1").await;
    let mail = smtp.until_told(ACCOUNTS, &["backups"]).await;
    assert_says(text(&mail, "plain"), &["cannot read the folder disk"]);
    fs::create_dir(shop.folder.path().join("disk")).unwrap();
    smtp.until_told(ACCOUNTS, &["backups", "backups-over"])
        .await;
    until_metric(&shop.server, "satim_backup_failing 0").await;
}
