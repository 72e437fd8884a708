//! `satim database copy`.

mod interruptions;
mod refusals;

use std::collections::BTreeMap;

use satim_simulator::Endpoint;
use serde_json::{Value, json};
use testkit::{TestDatabase, on_both_engines};

use super::backups::content;
use super::{json, run};
use crate::console::tab::Tab;
use crate::console::{FULL, OPERATORS};
use crate::harness::{Folder, Reply, Server, Shop, open_as_it_is, text};
use crate::stored_data::{assert_answers, files, fixtures, load, trade};

/// Makes each test a module of four, one for each pair of engines.
macro_rules! between_engines {
    ($(async fn $name:ident($($parameter:tt)*) $body:block)*) => {$(
        async fn $name($($parameter)*) $body

        mod $name {
            use testkit::{TestDatabase, on_both_engines};

            on_both_engines!(
                async fn to_its_own_engine_from(source: &TestDatabase) {
                    let target = crate::cli::copying::new_like(source).await;
                    super::$name(source, &target).await;
                }

                #[ignore = "needs PostgreSQL, named by SATIM_TEST_POSTGRES"]
                async fn to_the_other_engine_from(source: &TestDatabase) {
                    let target = match source.is_postgres() {
                        true => TestDatabase::sqlite(),
                        false => TestDatabase::postgres().await,
                    };
                    super::$name(source, &target).await;
                }
            );
        }
    )*};
}
use between_engines;

async fn new_like(database: &TestDatabase) -> TestDatabase {
    match database.is_postgres() {
        true => TestDatabase::postgres().await,
        false => TestDatabase::sqlite(),
    }
}

fn copy_to(target: &TestDatabase) -> String {
    format!("database copy {}", target.url())
}

fn point_at(folder: &mut Folder, database: &TestDatabase) {
    folder.set(&format!("database = {:?}", database.url()));
}

async fn execute(database: &TestDatabase, sql: &str) {
    let opened = open_as_it_is(database.url()).await;
    let statement = opened.query(sql.to_owned());
    let patient = statement.timeout(std::time::Duration::from_secs(60));
    patient.execute().await.unwrap();
    opened.close().await;
}

async fn without_worker(folder: &Folder) -> Server {
    Server::start(folder.command(&["serve", "--no-worker"])).await
}

async fn answers(server: &Server) -> BTreeMap<&'static str, Value> {
    let mut answers = BTreeMap::new();
    for list in [
        "payments",
        "payments?limit=2",
        "jobs",
        "customers",
        "links",
        "bills",
        "imports",
    ] {
        answers.insert(list, server.get(&format!("/v1/{list}")).await.json(200));
    }
    answers
}

between_engines!(
    async fn everything_arrives_and_reads_as_it_did(source: &TestDatabase, target: &TestDatabase) {
        let folder = Folder::new(source).with_encryption_key();
        let settings = format!("public_url = 'http://127.0.0.1:8080'\n{}", *OPERATORS);
        let mut shop = Shop::open_in(folder, &settings).await;
        let tab = Tab::of(&shop.server, FULL).await;
        assert_eq!(shop.folder.apply("books", &shop.gateway, "").await.code, 0);
        let (_, key) = shop.folder.new_key("books", &["read"]).await;
        trade(&shop).await;
        execute(
            source,
            "INSERT INTO server_keys VALUES ('other', 'live', 'captcha', 'kept')",
        )
        .await;
        execute(source, "CREATE TABLE stock (item TEXT)").await;
        let server = without_worker(&shop.folder).await;
        let before = answers(&server).await;
        let account = server.with_key(&key).get("/v1/account").await.json(200);
        let cursor = text(&before["payments?limit=2"], "next_cursor");
        let next_page = format!("/v1/payments?cursor={cursor}");
        let rest = server.get(&next_page).await.json(200);
        server.kill().await;

        let report = json(&shop.folder, &copy_to(target), 0).await;
        assert_eq!(report["left_behind"], json!(["stock"]));
        assert_eq!(report["tables"]["server_keys"], 2);
        point_at(&mut shop.folder, target);
        let server = without_worker(&shop.folder).await;
        assert_eq!(answers(&server).await, before);
        assert_eq!(server.get(&next_page).await.json(200), rest);
        assert_eq!(
            server.with_key(&key).get("/v1/account").await.json(200),
            account
        );
        let tab = tab.on(&server);
        let link = text(&before["payments"]["data"][0], "checkout_url");
        let link = server.request(reqwest::Method::GET, &link[link.find("/pay/").unwrap()..]);
        assert!(Reply::to(link).await.status < 400);

        // The search has the old payments, and its trigger adds the new ones.
        let new = json!({ "reference": "after-the-review", "amount": "100" });
        server.post("/v1/payments", new).await.json(201);
        let found = tab.page("/payments?search=review").await;
        super::assert_says(&found, &["in-review", "after-the-review"]);
    }

    async fn a_queued_refund_is_sent_once_and_the_feed_goes_on(
        source: &TestDatabase,
        target: &TestDatabase,
    ) {
        let mut shop = Shop::open_with(source, crate::harness::SHORT_LEASE).await;
        let (id, order) = shop.paid("first").await;
        let page = shop.server.get("/v1/events").await.json(200);
        // Nobody has read this one's event, so it has no place in the feed yet.
        let (second, _) = shop.paid("second").await;
        shop.restart_without_worker().await;
        let refund = shop.operation(&id, "refunds", "key", json!({ "amount": "300" }));
        assert_eq!(Reply::to(refund).await.json(202)["status"], "pending");
        shop.server.kill().await;
        // As if the newest job had been pruned.
        execute(
            source,
            match source.is_postgres() {
                true => "SELECT setval(pg_get_serial_sequence('inbox_jobs', 'id'), 5000)",
                false => "UPDATE sqlite_sequence SET seq = 5000 WHERE name = 'inbox_jobs'",
            },
        )
        .await;

        run(&shop.folder, &copy_to(target), 0).await;
        run(&shop.folder, "serve", 1).await;
        point_at(&mut shop.folder, target);
        shop.server = shop.folder.serve().await;
        shop.assert_books(&id, &order, 1500, 300).await;
        shop.delivered(&id, "payment.refunded").await;
        assert_eq!(shop.calls(&order, Endpoint::Refund), 1);

        let later = format!("/v1/events?cursor={}", text(&page, "next_cursor"));
        let later = shop.server.get(&later).await.json(200);
        let seen: Vec<_> = (later["data"].as_array().unwrap().iter())
            .map(|event| (text(event, "type"), text(&event["data"], "id")))
            .collect();
        assert_eq!(
            seen,
            [("payment.paid", &*second), ("payment.refunded", &*id)]
        );
        let jobs = shop.server.get("/v1/jobs").await.json(200);
        let newest: u64 = text(&jobs["data"][0], "id")["job_".len()..]
            .parse()
            .unwrap();
        assert!(newest > 5000, "{newest}");
    }

    async fn a_database_of_format_1_is_copied_without_a_migration(
        source: &TestDatabase,
        target: &TestDatabase,
    ) {
        let fixture = fixtures().join("1");
        load(source, &fixture).await;
        let report = json(&Folder::new(source), &copy_to(target), 0).await;
        assert!(report["tables"]["pay_accounts"].is_null());
        let said = run(&Folder::new(target), "check", 0).await.stdout;
        super::assert_says(&said, &["a migration is waiting"]);
        assert_answers(target, &files(source, &fixture).1).await;

        // This is what makes that release refuse the source.
        let sealed = open_as_it_is(source.url()).await;
        let latest = sealed.query("SELECT MAX(version) AS version FROM inbox_migrations");
        assert!(latest.one().await.unwrap().get::<i64>("version").unwrap() > 1000);
    }
);

on_both_engines!(
    async fn a_copy_that_differs_is_never_opened(source: &TestDatabase) {
        let (folder, target) = (Folder::new(source), new_like(source).await);
        run(&folder, "keys create --name website --scope read", 0).await;
        interruptions::die_before(&folder, &target, "Opening").await;
        execute(&target, "UPDATE server_api_keys SET name = 'websitf'").await;
        let before = content(&folder, &target).await;
        let said = run(&folder, &copy_to(&target), 1).await.stderr;
        super::assert_says(&said, &["server_api_keys differs"]);
        assert!(content(&folder, &target).await == before);
    }
);
