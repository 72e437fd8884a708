//! A terminal that changes (M4), and the warning when nobody has said so.

use nix::sys::signal::Signal;
use reqwest::Method;
use satim::{Client, Credentials};
use satim_inbox::{Database, Environment, Outbox, Scope};
use satim_payments::{NewOperation, NewPayment, Payments};
use satim_simulator::{Endpoint, Login, PASSWORD, Simulator, TERMINAL_ID, USERNAME, cards};
use serde_json::{Value, json};
use testkit::{TestDatabase, eventually, on_both_engines};

use super::tab::{Tab, assert_says};
use super::{FULL, open};
use crate::harness::{Agency, Folder, Reply, Server, Shop, text};

const SECOND: &str = "[gateway]\nusername = 'second'\npassword = 'secret-of-b'\nterminal_id = 'E2'";
const NO_CAPTCHA: &str = "checkout.captcha = false";
const LOGGED: &str = "another gateway login or terminal";
const SHOWN: &str = "Two SATIM terminals";

fn second_login() -> Login {
    Login::new("second", "secret-of-b", "E2")
}

fn former(username: &str, terminal: &str) -> String {
    format!(
        "gateway.former = [{{ username = '{username}', password = '{PASSWORD}', terminal_id = '{terminal}' }}]"
    )
}

/// What `check` advises about the terminal, which is then its only failure.
async fn advice(folder: &Folder) -> Option<String> {
    let ran = folder.run(&["check", "--json"]).await;
    let report = ran.json();
    let mut checks = report["checks"].as_array().unwrap().iter();
    let failed = checks.find(|it| it["name"] == "terminal" && it["status"] == "failed");
    assert_eq!(ran.code, i32::from(failed.is_some()), "{report:#}");
    failed.map(|it| text(it, "advice").into())
}

async fn first_page(server: &Server) -> String {
    Tab::of(server, FULL).await.page("").await
}

async fn refund(shop: &Shop, id: &str) -> Reply {
    Reply::to(shop.operation(id, "refunds", "key", json!({}))).await
}

on_both_engines!(
    async fn two_shops_that_share_a_database_and_an_app_are_warned(database: &TestDatabase) {
        let (mut a, _) = open(database).await;
        let order = json!({"reference": "order-1", "amount": "1500", "metadata": {"shop": "A"}});
        let id = text(&a.create_with(order).await, "id").to_owned();
        a.pay(&id, cards::ACCEPTED).await;
        a.until_status(&id, "paid").await;
        a.gateway.add_login(second_login());
        let settings = std::fs::read_to_string(a.folder.path().join("satim.toml")).unwrap();
        let mut b = Folder::empty().with(&settings).with(SECOND);

        let advised = advice(&b).await.unwrap();
        assert_says(&advised, "its own `app`");
        assert_says(&advised, "[[gateway.former]]");
        assert_eq!(advice(&a.folder).await, None, "check recorded the terminal");
        assert!(!first_page(&a.server).await.contains(SHOWN));

        // It starts, as the release did, and says so each time.
        for _ in 0..2 {
            let server = b.serve().await;
            let line: Value = server.process.line_with(LOGGED).await.parse().unwrap();
            assert_eq!(line["level"], "ERROR");
            assert!(!server.process.output().contains("secret-of-b"));
            assert_says(&first_page(&server).await, SHOWN);
        }
        assert_says(&first_page(&a.server).await, SHOWN);

        b.set("app = 'shop-b'");
        assert_eq!(advice(&b).await, None);
        let server = b.serve().await;
        let order = json!({"reference": "order-1", "amount": "1500"});
        assert_eq!(
            server.post("/v1/payments", order).await.json(201)["status"],
            "open"
        );

        // The first shop never knew the other's password, and copies the line that it is given.
        let advised = advice(&a.folder).await.unwrap();
        let line = &advised[advised.find("retired_terminals").unwrap()..];
        a.folder.set(&format!("[gateway]\n{line}"));
        a.restart().await;
        assert_eq!(advice(&a.folder).await, None);
        assert!(!a.server.process.output().contains(LOGGED));
        assert!(!first_page(&a.server).await.contains(SHOWN));
    }
);

#[tokio::test]
async fn m4_a_former_account_in_the_settings_ends_the_warning_and_refunds_its_orders() {
    let database = TestDatabase::sqlite();
    let mut shop = Shop::open(&database).await;
    let (id, order) = shop.paid("order-1").await;
    shop.gateway.add_login(second_login());
    shop.folder.set(SECOND);
    shop.restart().await;
    let refused = refund(&shop, &id).await.problem(503, "gateway_unavailable");
    assert_says(text(&refused, "detail"), "former account");

    shop.folder.set(&former(USERNAME, "another"));
    assert!(advice(&shop.folder).await.is_some());
    shop.folder.set(&former(USERNAME, TERMINAL_ID));
    assert_eq!(advice(&shop.folder).await, None);
    shop.restart().await;
    refund(&shop, &id).await;
    shop.until_status(&id, "refunded").await;
    assert_eq!(shop.gateway.order(&order).unwrap().remaining, 0);
    let (_, order) = shop.paid("order-2").await;
    assert_eq!(shop.gateway.order(&order).unwrap().login, "second");
}

#[tokio::test]
async fn only_a_new_password_needs_no_word() {
    let database = TestDatabase::sqlite();
    let mut shop = Shop::open(&database).await;
    let (id, order) = shop.paid("order-1").await;
    // It finishes its jobs, so the next instance waits for no lease.
    shop.server.process.end(Signal::SIGTERM).await;
    shop.gateway.set_password(USERNAME, "newer").unwrap();
    shop.folder.set("gateway.password = 'newer'");
    assert_eq!(advice(&shop.folder).await, None);
    shop.folder.set("gateway.terminal_id = 'E9'");
    assert!(advice(&shop.folder).await.is_some());

    shop.gateway
        .add_login(Login::new("renamed", "newer", TERMINAL_ID));
    shop.folder.set(&format!(
        "[gateway]\nusername = 'renamed'\nterminal_id = '{TERMINAL_ID}'"
    ));
    assert!(advice(&shop.folder).await.is_some());
    shop.folder
        .set(&format!("gateway.renamed_from = ['{USERNAME}']"));
    assert_eq!(advice(&shop.folder).await, None);
    shop.server = shop.folder.serve().await;
    let sync = format!("/v1/payments/{id}/sync");
    shop.server.post(&sync, json!({})).await;
    eventually("a read under the new name", || async {
        shop.gateway.calls().iter().any(|call| {
            call.field("userName").as_deref() == Some("renamed")
                && call.field("orderId").as_ref() == Some(&order)
        })
    })
    .await;
}

/// The first account gets the attempts of format 1, so a wrong one must not take that place.
#[tokio::test]
async fn check_makes_no_login_known_to_the_books() {
    let place = TestDatabase::sqlite();
    let gateway = Simulator::start().await.unwrap();
    gateway.add_login(second_login());
    let mut folder = Folder::new(&place);
    folder.serve().await.kill().await;
    folder.set(&format!("{SECOND}\nbase_url = '{}'", gateway.base_url()));
    assert_eq!(advice(&folder).await, None);

    let scope = Scope::new("any", Environment::Test).unwrap();
    let database = Database::open(place.url(), scope).await.unwrap();
    let rows =
        database.query("SELECT app FROM pay_accounts UNION SELECT app FROM server_terminals");
    assert!(rows.all().await.unwrap().is_empty());
}

/// It runs no worker and starts no attempt, so every call to the gateway is the server's.
async fn books_of(app: &str, place: &TestDatabase, gateway: &Simulator) -> Payments {
    let credentials = Credentials::new(USERNAME, "not the password", TERMINAL_ID).unwrap();
    let client =
        Client::builder(satim::Environment::Test, credentials).base_url(gateway.base_url());
    let scope = Scope::new(app, Environment::Test).unwrap();
    let outbox = Outbox::new(Database::open(place.url(), scope).await.unwrap());
    let books = Payments::builder(client.build().unwrap(), "https://pay.example.dz");
    books.open(outbox).await.unwrap()
}

on_both_engines!(
    async fn m4_a_merchant_applied_with_a_new_login_refunds_with_the_old_one(
        database: &TestDatabase,
    ) {
        let agency = Agency::open(database).await;
        agency.gateway.add_login(second_login());
        agency.add("bakery", NO_CAPTCHA).await;
        let books = books_of("bakery", database, &agency.gateway).await;
        let start = async |reference: String| {
            let new = NewPayment::new(reference, "1500".parse().unwrap());
            let payment = books.create(new).await.unwrap().payment;
            let link = format!("/pay/{}", payment.checkout_token);
            let click = agency
                .server
                .request(Method::POST, &link)
                .form(&[("terms", "on")]);
            assert_eq!(Reply::to(click).await.status, 303);
            (payment.id, agency.gateway.orders().pop().unwrap())
        };
        let (id, order) = start("order-1".into()).await;
        let until = async |status: &str| {
            let has_it = || async { books.get(&id).await.unwrap().status.as_str() == status };
            eventually(status, has_it).await;
        };

        agency
            .add("bakery", &format!("{NO_CAPTCHA}\n{SECOND}"))
            .await;
        eventually("the new login", || async {
            let reference = format!("probe-{}", agency.gateway.orders().len());
            start(reference).await.1.login == "second"
        })
        .await;
        agency.gateway.pay(&order.id, cards::ACCEPTED).unwrap();
        until("paid").await;
        books.refund(&id, NewOperation::new("key")).await.unwrap();
        until("refunded").await;

        let ledger = agency.gateway.order(&order.id).unwrap();
        let refunds = ledger.calls_to(Endpoint::Refund);
        assert_eq!((refunds.len(), ledger.remaining), (1, 0));
        assert_eq!(refunds[0].field("userName").unwrap(), USERNAME);
    }
);
