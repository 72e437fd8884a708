//! The audit log.

use testkit::{Receiver, TestDatabase, on_both_engines};

use super::{ACCOUNT, ADMINISTRATOR, Desk, all};
use crate::console::tab::{assert_says, link};
use crate::harness::{WEBHOOK_SECRET, open_tables};

on_both_engines!(
    async fn the_log_names_each_change_and_holds_no_secret(database: &TestDatabase) {
        let desk = Desk::open(database).await;
        let receiver = Receiver::start().await;
        let url = format!("{}/hidden-path?hidden-query", receiver.url());
        let webhook = [("webhook.url", &*url), ("webhook.secret", WEBHOOK_SECRET)];
        desk.add(&webhook, &[]).await;
        let secrets = [
            ("gateway.username", "hidden-login"),
            ("gateway.password", "hidden-password"),
            ("gateway.terminal_id", "hidden-terminal"),
            ("gateway.callback_secrets", "hidden-callbacks"),
        ];
        desk.edit(&secrets, &[]).await;
        desk.tab.submit("/m/aures/suspend", &[]).await;
        desk.agency.add("other", "").await;

        let own = [
            "merchant.suspended",
            "merchant.changed",
            "webhook.added",
            "merchant.added",
        ];
        let page = desk.tab.page("/m/aures/audit").await;
        assert_eq!(all(&page, "data-action"), own);
        assert_says(&page, "gateway.password, gateway.terminal_id");
        assert_says(&page, &format!(r#"data-label="By"><bdi>{ADMINISTRATOR}<"#));
        let mut written = String::new();
        for language in ["fr", "ar", "en"] {
            desk.tab.get(&format!("/language/{language}")).await;
            let page = desk.tab.page("/audit").await;
            assert_eq!(all(&page, "data-action")[1..], own);
            written.push_str(&page);
        }
        let tables = open_tables(database.url()).await;
        let sql = "SELECT actor || subject || detail AS line FROM server_audit WHERE app = $1 AND environment = $2";
        for row in tables.scoped(sql).all().await.unwrap() {
            written.push_str(&row.get::<String>("line").unwrap());
        }
        written.push_str(&desk.agency.server.process.output());
        for secret in ACCOUNT.into_iter().chain(["hidden-", &WEBHOOK_SECRET[6..]]) {
            assert!(!written.contains(secret), "{secret}");
        }
    }
);

#[tokio::test]
async fn a_merchant_s_log_is_paged_and_begins_when_it_got_its_name() {
    let database = TestDatabase::sqlite();
    let desk = Desk::open(&database).await;
    let tables = open_tables(database.url()).await;
    let earlier =
        "INSERT INTO server_audit (app, environment, merchant, at, actor, action, subject, detail)
                   VALUES ($1, $2, 'aures', 0, 'predecessor', 'merchant.changed', 'aures', '')";
    tables.scoped(earlier).execute().await.unwrap();
    desk.add(&[], &[]).await;
    for button in ["/m/aures/suspend", "/m/aures/resume"].repeat(25) {
        desk.tab.submit(button, &[]).await;
    }
    let newest = desk.tab.page("/m/aures/audit").await;
    assert_eq!(
        all(&newest, "data-action"),
        ["merchant.resumed", "merchant.suspended"].repeat(25)
    );
    let older = link(&newest, r#"rel="next""#);
    let oldest = desk.tab.page(older).await;
    assert_eq!(all(&oldest, "data-action"), ["merchant.added"]);
    assert!(!oldest.contains(r#"rel="next""#));
    let of_service = older.strip_prefix("/m/aures").unwrap();
    assert_says(&desk.tab.page(of_service).await, "predecessor");
}
