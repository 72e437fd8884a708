//! Backups that are old or somebody else's, and replaced files that are damaged.

use satim_simulator::{Simulator, cards};
use testkit::{TestDatabase, on_both_engines};

use super::{NO_CAP, assert_customers_can_pay, assert_paid_once, click, pay_after_a_backup};
use crate::cli::backups::{back_up, dump, load, restore};
use crate::cli::{account_at, assert_says, json, run};
use crate::harness::{Folder, Shop};
use crate::stored_data;

/// Writes the fixture of format 1 as the backup that [`restore`] takes.
async fn back_up_format_1(folder: &Folder, database: &TestDatabase) {
    let fixture = stored_data::fixtures().join("1");
    if database.is_postgres() {
        let old = TestDatabase::postgres().await;
        stored_data::load(&old, &fixture).await;
        dump(folder, &old).await;
    } else {
        folder.write("copy", std::fs::read(fixture.join("sqlite.db")).unwrap());
    }
}

/// The restore must fail, and fail again: the first try must not make the backup look ours.
async fn assert_refused(folder: &Folder, database: &TestDatabase, says: &[&str]) {
    let mut line = "restore copy";
    if database.is_postgres() {
        load(folder, database).await;
        line = "restore";
    }
    for _ in 0..2 {
        assert_says(&run(folder, line, 1).await.stderr, says);
    }
}

on_both_engines!(
    async fn a_backup_of_format_1_loses_no_later_order(database: &TestDatabase) {
        let mut shop = Shop::open_with(database, NO_CAP).await;
        let (id, order) = shop.paid("order-1").await;
        shop.server.kill().await;
        back_up_format_1(&shop.folder, database).await;
        let restored = restore(&shop.folder, database).await;

        shop.server = shop.folder.serve().await;
        // The file has no key to search with, and the one that it replaces does not descend from it.
        assert_eq!(restored["recovery"]["obstacle"], "old_backup");
        click(&shop, &shop.create("order-2").await)
            .await
            .problem(503, "recovering");
        run(&shop.folder, "recovery end", 0).await;
        assert_customers_can_pay(&shop).await;
        let review = shop.until_review(&id, "recovered_order").await;
        shop.close_review(&review, "accept").await.json(200);
        shop.assert_books(&id, &order, 1500, 0).await;
        assert_eq!(
            json(&shop.folder, "payments show refunded", 0).await["amount_refunded"],
            "500.00"
        );
    }

    async fn a_backup_of_format_1_alone_says_that_a_person_is_needed(database: &TestDatabase) {
        let gateway = Simulator::start().await.unwrap();
        let folder =
            account_at(&gateway.base_url()).with(&format!("database = {:?}", database.url()));
        stored_data::load(database, &stored_data::fixtures().join("1")).await;
        for line in ["restore", "recovery"] {
            assert_says(
                &run(&folder, line, 0).await.stdout,
                &["A person is needed", "too old"],
            );
        }
    }

    async fn a_backup_of_another_app_or_environment_is_refused_by_name(database: &TestDatabase) {
        let mut shop = Shop::open_with(database, "app = 'bakery'").await;
        shop.pay(&shop.create("order-1").await, cards::ACCEPTED)
            .await;
        shop.server.kill().await;
        back_up(&shop.folder, database).await;

        shop.folder.set("app = 'florist'");
        let says = [
            r#"data of the app "bakery" (test)"#,
            r#"none of the app "florist" (test)"#,
        ];
        assert_refused(&shop.folder, database, &says).await;
        assert_says(&run(&shop.folder, "restore", 1).await.stderr, &says);
        let live = Folder::new(database).with("app = 'bakery'\nenvironment = 'live'\nallow_private_urls = false\npublic_url = 'https://pay.example.dz'");
        assert_says(&run(&live, "restore", 1).await.stderr, &[says[0], "(live)"]);

        // A backup that two apps share is restored by either, even one with no payment yet.
        run(&shop.folder, "payments list", 0).await;
        run(&shop.folder, "restore", 0).await;

        back_up_format_1(&shop.folder, database).await;
        assert_refused(
            &shop.folder,
            database,
            &[r#"data of the app "shop" (test)"#],
        )
        .await;
    }
);

#[tokio::test]
async fn a_replaced_file_that_is_damaged_is_warned_of_and_the_search_still_runs() {
    let database = TestDatabase::sqlite();
    let mut shop = Shop::open_with(&database, NO_CAP).await;
    let lost = pay_after_a_backup(&shop, &database).await;
    // Any command folds in the log that the kill left.
    run(&shop.folder, "payments list", 0).await;
    let mut damaged = std::fs::read(database.url()).unwrap();
    let last_page = damaged.len() - 4096;
    damaged[last_page..].fill(0xff);
    std::fs::write(database.url(), damaged).unwrap();

    let ran = run(&shop.folder, "restore copy", 0).await;
    assert_says(&ran.stderr, &["the replaced database could not be read"]);
    assert_says(&ran.stdout, &["has found 0 orders", "ends by itself"]);
    shop.server = shop.folder.serve().await;
    assert_paid_once(&shop, &lost).await;
}
