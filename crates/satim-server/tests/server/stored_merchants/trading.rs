//! Payments of several merchants in one service.

use futures_util::future::join_all;
use reqwest::Method;
use satim_simulator::{CallbackMode, Endpoint, Fault, Login};
use serde_json::json;
use testkit::{Receiver, TestDatabase, eventually, on_both_engines};

use super::{NO_CAPTCHA, Trader};
use crate::checkout::customer::result;
use crate::harness::{Agency, Reply, WEBHOOK_SECRET, open_tables};

fn with_login(agency: &Agency, name: &str) -> String {
    let login = Login::new(name, "password", "E2").callback_secret(&format!("secret-of-{name}"));
    agency.gateway.add_login(login);
    format!("{NO_CAPTCHA}gateway.username = '{name}'\ngateway.terminal_id = 'E2'\n")
}

on_both_engines!(
    async fn m1_two_merchants_use_one_reference_and_each_hears_only_of_its_own(
        database: &TestDatabase,
    ) {
        let agency = Agency::open(database).await;
        let mut shops = Vec::new();
        for name in ["books", "toys"] {
            let webhook = Receiver::start().await;
            let more = format!(
                "{}webhooks = [{{ name = 'shop', url = '{}', secrets = ['{WEBHOOK_SECRET}'], events = ['payment.paid'] }}]",
                with_login(&agency, name),
                webhook.url()
            );
            let trader = Trader::join(&agency, name, &more).await;
            let customer = trader.customer("order-1").await;
            trader.pay(&customer, &trader.click(&customer).await).await;
            assert_eq!(result(&customer.come_back("").await), "paid");
            shops.push((name, webhook, customer.id));
        }
        for (name, webhook, id) in shops {
            let events = Vec::from_iter(webhook.wait_for(1).await.iter().map(|it| it.json()));
            assert_eq!(events.len(), 1);
            assert_eq!(
                (&events[0]["merchant"], &events[0]["data"]["id"]),
                (&json!(name), &json!(id))
            );
            assert_eq!(agency.gateway.orders_of(name).len(), 1);
            let shown = agency
                .folder
                .run(&["--json", "--merchant", name, "payments", "show", "order-1"])
                .await;
            assert!(shown.stdout.contains(&id), "{shown:?}");
        }
    }
);

#[tokio::test]
async fn a_callback_counts_only_at_its_own_merchants_address() {
    let database = TestDatabase::sqlite();
    let agency = Agency::open(&database).await;
    let settings = |name| {
        let login = with_login(&agency, name);
        format!(
            "{login}gateway.poll_interval = '1h'\ngateway.callback_secrets = ['secret-of-{name}']"
        )
    };
    let books = Trader::join(&agency, "books", &settings("books")).await;
    agency.add("toys", &settings("toys")).await;
    let first = books.customer("order-1").await;
    books.pay(&first, &books.click(&first).await).await;

    agency
        .gateway
        .switch(|it| it.callbacks = CallbackMode::Drop);
    let query = &agency.gateway.callbacks().pop().unwrap().query;
    for (path, status) in [
        ("/toys", 400),
        ("/books", 200),
        ("/nobody", 404),
        ("/%ff", 404),
        ("", 404),
    ] {
        eventually(&format!("{status} from {path}"), || async {
            let callback = agency
                .server
                .request(Method::GET, &format!("/callbacks/satim{path}?{query}"));
            Reply::to(callback).await.status == status
        })
        .await;
    }
}

on_both_engines!(
    async fn m8_a_suspended_merchant_finishes_and_refunds_what_it_began(database: &TestDatabase) {
        let agency = Agency::open(database).await;
        let books = Trader::join(&agency, "books", NO_CAPTCHA).await;
        let toys = Trader::join(&agency, "toys", NO_CAPTCHA).await;
        let (at_the_bank, late) = (
            books.customer("order-1").await,
            books.customer("order-2").await,
        );
        let order = books.click(&at_the_bank).await;

        assert_eq!(
            agency
                .folder
                .run(&["merchants", "suspend", "books"])
                .await
                .code,
            0
        );
        let is_paused = || async {
            late.get("")
                .await
                .text()
                .contains(r#"data-result="suspended""#)
        };
        eventually("the pause", is_paused).await;
        books
            .try_to_create("order-3")
            .await
            .problem(409, "merchant_suspended");
        assert_eq!(late.submit("", "").await.header("location"), late.path);
        assert_eq!(books.payment(&late).await["attempts"], json!([]));
        toys.customer("order-3").await;

        books.pay(&at_the_bank, &order).await;
        assert_eq!(result(&at_the_bank.come_back("").await), "paid");
        let refund = books.api.request(
            Method::POST,
            &format!("/v1/payments/{}/refunds", at_the_bank.id),
        );
        let refund = Reply::to(
            refund
                .header("idempotency-key", "return-1")
                .json(&json!({})),
        )
        .await;
        assert_eq!(refund.json(200)["status"], "succeeded");

        // New settings do not end a suspension.
        agency
            .add("books", &format!("{NO_CAPTCHA}shop.color = '#112233'"))
            .await;
        eventually("the new colour", || async {
            late.get("").await.text().contains("#112233")
        })
        .await;
        assert!(is_paused().await);
        assert_eq!(
            agency
                .folder
                .run(&["merchants", "resume", "books"])
                .await
                .code,
            0
        );
        eventually("the form", || async { !is_paused().await }).await;
        books.click(&late).await;
    }
);

#[tokio::test]
async fn m7_a_hanging_gateway_and_a_wrong_password_stop_no_other_merchant() {
    let database = TestDatabase::sqlite();
    let agency = Agency::open(&database).await;
    let hanging = Trader::join(&agency, "hanging", &with_login(&agency, "hanging")).await;
    let wrong = Trader::join(
        &agency,
        "wrong",
        &format!("{NO_CAPTCHA}gateway.password = 'wrong'"),
    )
    .await;
    let books = Trader::join(&agency, "books", NO_CAPTCHA).await;
    agency
        .gateway
        .fault_for("hanging", Endpoint::Register, Fault::HoldBefore, None)
        .unwrap();
    let crowd = join_all((0..70).map(async |n| hanging.customer(&n.to_string()).await)).await;
    for n in 0..10 {
        let customer = wrong.customer(&n.to_string()).await;
        assert_eq!(customer.submit("", "").await.status, 503);
    }

    for (line, field) in [
        ("could not be registered", "app"),
        (r#""status":503"#, "merchant"),
    ] {
        let line = agency.server.process.line_with(line).await;
        assert!(line.contains(&format!(r#""{field}":"wrong""#)), "{line}");
    }

    let others_pay = async {
        eventually("every turn of the hanging merchant", || async {
            let calls = agency.gateway.calls();
            calls
                .iter()
                .filter(|it| it.field("userName").as_deref() == Some("hanging"))
                .count()
                >= 64
        })
        .await;
        let reader = books.customer("order-1").await;
        books.pay(&reader, &books.click(&reader).await).await;
    };
    let clicks = crowd.iter().map(|it| Box::pin(it.submit("", "")));
    tokio::select! {
        () = others_pay => {}
        _ = futures_util::future::select_all(clicks) => panic!("the other merchant had to wait"),
    }
}

on_both_engines!(
    async fn m4_a_former_login_is_kept_only_if_it_made_an_order(database: &TestDatabase) {
        let agency = Agency::open(database).await;
        let first = Trader::join(&agency, "books", &with_login(&agency, "first")).await;
        first.click(&first.customer("order-1").await).await;
        agency.add("books", "gateway.username = 'mistyped'").await;
        agency.add("books", &with_login(&agency, "second")).await;
        let former_accounts = async || {
            let shown = agency
                .folder
                .run(&["--json", "merchants", "show", "books"])
                .await;
            shown.json()["former_accounts"].clone()
        };
        assert_eq!(former_accounts().await, 2);

        let tables = open_tables(database.url()).await;
        let long_ago = tables.query("UPDATE server_merchants SET changed_at = 0");
        long_ago.execute().await.unwrap();
        assert_eq!(former_accounts().await, 1);
    }
);
