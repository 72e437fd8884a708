use testkit::{TestDatabase, on_both_engines};

use super::{
    ACCOUNTS, OTHER_PASSWORD, accounts, age_links, agency, audit_log, id_of, operators, printed,
};
use crate::console::PASSWORD;
use crate::console::tab::{Tab, assert_says, html};
use crate::harness::people::page_of;
use crate::harness::text;

on_both_engines!(
    async fn a_new_password_ends_the_other_sessions_and_the_links(database: &TestDatabase) {
        let agency = agency(database).await;
        let (here, elsewhere) = (
            accounts(&agency, "read-only", "books").await,
            Tab::of(&agency.server, ACCOUNTS).await,
        );
        let link = page_of(text(
            &operators(&agency.folder, &format!("reset {ACCOUNTS}")).await,
            "url",
        ));
        let change = async |password, new, again| {
            let form = [
                ("action", "password"),
                ("password", password),
                ("new", new),
                ("again", again),
            ];
            here.submit("/account", &form).await
        };
        for (reply, status, cause) in [
            (
                change("a wrong guess", OTHER_PASSWORD, OTHER_PASSWORD).await,
                403,
                "current password is wrong",
            ),
            (change(PASSWORD, "short", "short").await, 422, "10 to 256"),
            (
                change(PASSWORD, OTHER_PASSWORD, PASSWORD).await,
                422,
                "not the same",
            ),
        ] {
            assert_says(&html(&reply, status), cause);
        }
        assert!(elsewhere.is_logged_in().await);

        let done = change(PASSWORD, OTHER_PASSWORD, OTHER_PASSWORD).await;
        assert_says(&here.follow(done).await, "Your password is changed");
        assert!(!elsewhere.is_logged_in().await);
        assert_eq!(here.get(&link).await.status, 404);
        assert_eq!(
            Tab::new(&agency.server)
                .log_in(ACCOUNTS, PASSWORD)
                .await
                .status,
            403
        );
        // The earlier password does not bring its sessions back.
        assert_eq!(change(OTHER_PASSWORD, PASSWORD, PASSWORD).await.status, 303);
        assert!(!elsewhere.is_logged_in().await);
        assert_says(&audit_log(database).await, "operator.password_changed");
    }

    async fn an_administrator_unlocks_a_login_and_prints_a_reset_link(database: &TestDatabase) {
        let agency = agency(database).await;
        let (administrator, before) = (
            agency.tab("administrator", "host").await,
            accounts(&agency, "full", "books").await,
        );
        let (page, tab) = (
            format!("/operators/{}", id_of(&agency.folder, ACCOUNTS).await),
            Tab::new(&agency.server),
        );
        let lock = async || {
            while tab.log_in(ACCOUNTS, "a wrong guess").await.status == 403 {}
            assert_eq!(tab.log_in(ACCOUNTS, PASSWORD).await.status, 429);
        };
        lock().await;
        assert_eq!(
            administrator
                .submit(&page, &[("action", "unlock")])
                .await
                .status,
            303
        );
        Tab::of(&agency.server, ACCOUNTS).await;
        lock().await;
        operators(&agency.folder, "unlock Accounts@example.dz").await;
        Tab::of(&agency.server, ACCOUNTS).await;

        lock().await;
        let old = printed(&administrator.submit(&page, &[("action", "reset")]).await);
        age_links(database, 24).await;
        assert_eq!(tab.get(&old).await.status, 404);
        let link = printed(&administrator.submit(&page, &[("action", "reset")]).await);
        let done = tab.choose_password(&link, OTHER_PASSWORD).await;
        assert_says(&tab.follow(done).await, "Log in with the new one");
        assert!(!before.is_logged_in().await && !tab.is_logged_in().await);
        assert_eq!(tab.get(&link).await.status, 404);
        assert_eq!(tab.log_in(ACCOUNTS, OTHER_PASSWORD).await.status, 303);
        assert_says(&tab.page("/forgot").await, "sends no e-mail");
    }
);
