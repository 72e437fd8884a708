//! `merchants export`, `import` and `remove`, and a restore of many merchants.

mod files;
mod home;
mod interruptions;
mod removal;
mod restoring;

use reqwest::{Method, RequestBuilder};
use satim_inbox::Database;
use satim_simulator::{Endpoint, Simulator, cards};
use serde_json::{Value, json};
use testkit::{Receiver, TestDatabase, eventually, eventually_some, on_both_engines};

use super::{assert_says, column, json, run};
use crate::harness::{Agency, Folder, Reply, Server, WEBHOOK_SECRET, open_tables, text};

const ANOTHER_SERVICE: &str = "
    app = 'agency'
    api_keys = ['sk_test_of_the_other_service_0123456789abcdef']
    encryption_keys = ['c2F0aW0tdGVzdC1lbmNyeXB0aW9uLWtleS0wMDAwMDI=']";
/// The search asks about hundreds of numbers, which takes seconds under the usual cap.
const QUICK: &str = "gateway = { reads_per_second = 0, settling_period = '200ms' }\n";

/// A merchant's shop, calling one server.
struct Till<'a> {
    server: &'a Server,
    key: &'a str,
}

impl<'a> Till<'a> {
    fn at(server: &'a Server, key: &'a str) -> Self {
        Self { server, key }
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.server.request(method, &format!("/v1/{path}"));
        request.bearer_auth(self.key)
    }

    async fn get(&self, path: &str) -> Reply {
        Reply::to(self.request(Method::GET, path)).await
    }

    async fn post(&self, path: &str, body: Value) -> Reply {
        Reply::to(self.request(Method::POST, path).json(&body)).await
    }

    async fn create(&self, reference: &str) -> String {
        let new =
            json!({ "reference": reference, "amount": "1500", "metadata": { "of": reference } });
        text(&self.post("payments", new).await.json(201), "id").into()
    }

    /// Gives its order's id. It waits for a search to end.
    async fn attempt(&self, id: &str) -> String {
        let click = self.request(Method::POST, &format!("payments/{id}/attempts"));
        text(
            &Reply::once_available(click.json(&json!({})))
                .await
                .json(200),
            "order_id",
        )
        .into()
    }

    /// Gives the payment's id, and its order's.
    async fn paid(&self, gateway: &Simulator, reference: &str) -> (String, String) {
        let id = self.create(reference).await;
        let order = self.attempt(&id).await;
        gateway.pay(&order, cards::ACCEPTED).unwrap();
        self.until(&id, |it| it["status"] == "paid").await;
        (id, order)
    }

    fn refund(&self, id: &str, key: &str) -> RequestBuilder {
        let request = self.request(Method::POST, &format!("payments/{id}/refunds"));
        request
            .header("idempotency-key", key)
            .json(&json!({ "amount": "300" }))
    }

    async fn until(&self, id: &str, holds: impl Fn(&Value) -> bool) -> Value {
        eventually_some("a change of the payment", || async {
            Some(self.get(&format!("payments/{id}")).await.json(200)).filter(&holds)
        })
        .await
    }

    async fn until_served(&self) {
        eventually("the key to work", || async {
            self.get("payments").await.status == 200
        })
        .await;
    }

    /// Leaves a refund waiting. The server must have no worker.
    async fn queue_refund(&self, id: &str) {
        tokio::spawn(self.refund(id, "queued").send());
        self.until(id, |it| it["operations"][0]["status"] == "pending")
            .await;
    }
}

/// Adds a merchant, and gives a key of its shop.
async fn add(agency: &Agency, name: &str, more: &str) -> String {
    agency.add(name, &format!("{QUICK}{more}")).await;
    new_key(&agency.folder, name).await
}

async fn new_key(folder: &Folder, name: &str) -> String {
    let create = format!(
        "keys create --merchant {name} --name shop --scope read --scope payments --scope refunds --scope webhooks"
    );
    text(&json(folder, &create, 0).await, "key").into()
}

pub(crate) fn another_service(database: &TestDatabase) -> Folder {
    Folder::new(database).with(ANOTHER_SERVICE)
}

async fn without_worker(folder: &Folder) -> Server {
    Server::start(folder.command(&["serve", "--no-worker"])).await
}

/// Gives the file's whole path.
pub(crate) async fn export(folder: &Folder, name: &str) -> String {
    let file = folder
        .path()
        .join(format!("{name}.satim"))
        .display()
        .to_string();
    run(folder, &format!("merchants export {name} {file}"), 0).await;
    file
}

async fn status_of(folder: &Folder, name: &str) -> Option<String> {
    let listed = json(folder, "merchants list", 0).await;
    let line = listed["data"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["name"] == name);
    line.map(|it| text(it, "status").into())
}

async fn count(tables: &Database, table: &str, name: &str) -> i64 {
    let rows = tables.query(format!("SELECT COUNT(*) AS n FROM {table} WHERE app = $1"));
    rows.bind(name).one().await.unwrap().get("n").unwrap()
}

/// The tables of the whole schema in which the merchant has a row.
async fn tables_with(database: &TestDatabase, name: &str) -> Vec<String> {
    let tables = open_tables(database.url()).await;
    let all = tables.query(match database.is_postgres() {
        true => "SELECT table_name::text AS name FROM information_schema.columns WHERE column_name = 'app'",
        false => "SELECT t.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c WHERE c.name = 'app'",
    });
    let mut used = Vec::new();
    for table in all.all().await.unwrap() {
        let table: String = table.get("name").unwrap();
        used.extend((count(&tables, &table, name).await > 0).then_some(table));
    }
    tables.close().await;
    used
}

fn refunds_sent(gateway: &Simulator, order: &str) -> usize {
    gateway
        .order(order)
        .unwrap()
        .calls_to(Endpoint::Refund)
        .len()
}

/// What the API says, apart from what a move changes: the address and the ids of jobs.
async fn books(till: &Till<'_>, id: &str) -> String {
    let mut said = String::new();
    for path in [
        "payments".into(),
        format!("payments/{id}/timeline"),
        "jobs?kind=webhook:".into(),
    ] {
        said += &till.get(&path).await.json(200).to_string();
    }
    said += &till.get("events").await.json(200)["data"].to_string();
    let pieces = said
        .split("job_")
        .map(|it| it.trim_start_matches(|c: char| c.is_ascii_digit()));
    Vec::from_iter(pieces)
        .join("job_")
        .replace(&till.server.url, "")
}

async fn moves_whole(from: &TestDatabase, to: &TestDatabase) {
    let mail = "mail = { from = 'a@example.dz', directory = 'mail' }";
    let (mut old, webhook) = (Agency::open_with(from, mail).await, Receiver::start().await);
    let settings = format!(
        "public_url = 'https://pay.books.example'
         webhooks = [{{ name = 'shop', url = '{}', secrets = ['{WEBHOOK_SECRET}'], retry_schedule = ['1h'] }}]",
        webhook.url()
    );
    let (key, neighbours) = (
        add(&old, "books", &settings).await,
        add(&old, "neighbour", "").await,
    );
    let till = Till::at(&old.server, &key);
    let (secret, _) = Till::at(&old.server, &neighbours)
        .paid(&old.gateway, "of-the-neighbour")
        .await;
    let (id, order) = till.paid(&old.gateway, "order-كتاب-1").await;
    webhook.wait_for(1).await;
    webhook.answer(500);
    let refund = Reply::to(till.refund(&id, "return-1")).await.json(200);
    let payment = till
        .until(&id, |it| it["amount_refunded"] == "300.00")
        .await;
    let link = text(&payment, "checkout_url").replace("https://pay.books.example", "");
    let ask = old
        .server
        .request(Method::POST, &format!("{link}/receipt/email"));
    let letter = Reply::to(ask.form(&[("email", "client@example.dz")])).await;
    let letter = letter.header("location").split_once('?').unwrap().1;
    eventually("a failed delivery", || async {
        till.get("jobs").await.text().contains(r#""status":500"#)
    })
    .await;
    let cursor = till.get("events").await.json(200)["next_cursor"].take();
    run(&old.folder, "merchants suspend books", 0).await;
    old.server.kill().await;
    old.server = without_worker(&old.folder).await;
    let before = books(&Till::at(&old.server, &key), &id).await;

    let file = export(&old.folder, "books").await;
    let content = std::fs::read_to_string(&file).unwrap();
    let tables = open_tables(from.url()).await;
    let numbers = tables
        .query("SELECT secret FROM pay_accounts WHERE app = 'books'")
        .one()
        .await;
    let numbers: String = numbers.unwrap().get("secret").unwrap();
    for hidden in [
        satim_simulator::PASSWORD,
        WEBHOOK_SECRET,
        &key,
        &numbers,
        &secret,
        "neighbour",
    ] {
        assert!(!content.contains(hidden), "{hidden}");
    }

    let new = another_service(to).with(mail);
    let mut server = without_worker(&new).await;
    // Its events and jobs have the ids that those of the file had.
    assert_eq!(
        new.apply(
            "resident",
            &old.gateway,
            &settings.replace("books", "resident")
        )
        .await
        .code,
        0
    );
    let resident = new_key(&new, "resident").await;
    let cancelled = Till::at(&server, &resident).create("order-1").await;
    Till::at(&server, &resident)
        .post(&format!("payments/{cancelled}/cancel"), json!({}))
        .await
        .json(200);

    let imported = json(&new, &format!("merchants import {file}"), 0).await;
    assert_eq!(
        (&imported["status"], &imported["payments"]),
        (&json!("suspended"), &json!(1))
    );
    let till = Till::at(&server, &key);
    till.until_served().await;
    assert_eq!(books(&till, &id).await, before);
    till.get(&format!("events?cursor={}", cursor.as_str().unwrap()))
        .await
        .problem(409, "stale_cursor");
    assert_eq!(
        Reply::to(till.refund(&id, "return-1")).await.json(200)["id"],
        refund["id"]
    );
    let letter = format!("{link}/result?{letter}");
    assert_says(
        &Reply::to(server.request(Method::GET, &letter)).await.text(),
        &["client@example.dz"],
    );
    let moved = open_tables(to.url()).await;
    assert_eq!(count(&moved, "pay_search_queue", "books").await, 1);
    let totals = async |folder| json(folder, "reconcile --merchant books", 0).await["days"].take();
    assert_eq!(totals(&new).await, totals(&old.folder).await);

    webhook.answer(200);
    run(&new, "merchants resume books", 0).await;
    server.kill().await;
    server = new.serve().await;
    let till = Till::at(&server, &key);
    let waiting = till.get("jobs?kind=webhook:&state=pending").await.json(200);
    till.post(
        &format!("jobs/{}/replay", text(&waiting["data"][0], "id")),
        json!({}),
    )
    .await;
    let is_refund =
        |it: &testkit::Received| it.status == 200 && it.json()["type"] == "payment.refunded";
    eventually("the delivery that was waiting", || async {
        webhook.received().iter().any(is_refund)
    })
    .await;
    till.paid(&old.gateway, "order-2").await;
    assert_eq!(refunds_sent(&old.gateway, &order), 1);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_merchant_moves_whole_between_two_sqlite_files() {
    moves_whole(&TestDatabase::sqlite(), &TestDatabase::sqlite()).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs PostgreSQL, named by SATIM_TEST_POSTGRES"]
async fn a_merchant_moves_whole_to_postgres_and_from_it() {
    moves_whole(&TestDatabase::sqlite(), &TestDatabase::postgres().await).await;
    moves_whole(&TestDatabase::postgres().await, &TestDatabase::sqlite()).await;
}

on_both_engines!(
    async fn p11_no_refund_is_sent_by_both_services_and_a_later_order_is_found(
        database: &TestDatabase,
    ) {
        let source = TestDatabase::sqlite();
        let mut old = Agency::open(&source).await;
        let key = add(&old, "books", "").await;
        let mut paid = Vec::new();
        for reference in [
            "queued-in-the-file",
            "refunded-by-the-old",
            "refunded-by-the-new",
        ] {
            paid.push(
                Till::at(&old.server, &key)
                    .paid(&old.gateway, reference)
                    .await,
            );
        }
        let [queued, by_old, by_new] = [0, 1, 2].map(|place| paid[place].0.as_str());
        old.server.kill().await;
        old.server = without_worker(&old.folder).await;
        Till::at(&old.server, &key).queue_refund(queued).await;
        let ran = run(&old.folder, "merchants export books early", 0).await;
        assert_says(
            &ran.stderr,
            &["is not suspended", "unsettled", "no outcome yet: 1"],
        );
        run(&old.folder, "merchants suspend books", 0).await;
        let file = export(&old.folder, "books").await;

        run(&old.folder, "merchants resume books", 0).await;
        old.server.kill().await;
        old.server = old.folder.serve().await;
        let at_old = Till::at(&old.server, &key);
        Reply::to(at_old.refund(by_old, "late")).await.json(200);
        at_old
            .until(queued, |it| it["amount_refunded"] == "300.00")
            .await;
        let (later, _) = at_old.paid(&old.gateway, "after-the-export").await;

        let new = another_service(database);
        let imported = json(&new, &format!("merchants import books {file}"), 0).await;
        assert_eq!(imported["unknown_operations"], 1);
        let server = new.serve().await;
        let at_new = Till::at(&server, &key);
        at_new
            .until(queued, |it| it["operations"][0]["status"] == "succeeded")
            .await;
        Reply::to(at_new.refund(by_new, "late")).await;
        at_new
            .until(by_new, |it| it["amount_refunded"] == "300.00")
            .await;
        for (till, id) in [(&at_new, by_old), (&at_old, by_new)] {
            tokio::spawn(till.refund(id, "late").send());
            till.until(id, |it| it["review"]["reason"] == "operation_unknown")
                .await;
        }
        for (_, order) in &paid {
            assert_eq!(refunds_sent(&old.gateway, order), 1);
        }
        eventually("the later order", || async {
            at_new
                .get("payments?review=true")
                .await
                .text()
                .contains(&later)
        })
        .await;
        let listed = at_new.get("payments").await.json(200);
        assert_eq!(column(&listed["data"], "reference").len(), 4);
    }
);
