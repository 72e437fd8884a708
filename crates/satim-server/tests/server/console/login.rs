use futures_util::future::join_all;
use testkit::{TestDatabase, on_both_engines};

use super::tab::{Tab, assert_says, field, html};
use super::{FULL, OPERATORS, PASSWORD, READ_ONLY, operator, quick_hash};
use crate::harness::{Folder, Server, open_tables};

fn folder(database: &TestDatabase) -> Folder {
    Folder::new(database)
        .with(r#"trusted_proxies = ["127.0.0.1"]"#)
        .with(&OPERATORS)
}

fn tab_at(server: &Server, address: &str) -> Tab {
    let mut tab = Tab::new(server);
    tab.address = address.into();
    tab
}

/// Makes every time in this column older.
async fn age(database: &TestDatabase, table: &str, column: &str, minutes: i64) {
    let database = open_tables(database.url()).await;
    let query = database.query(format!("UPDATE {table} SET {column} = {column} - $1"));
    assert!(query.bind(minutes * 60_000_000).execute().await.unwrap() > 0);
}

on_both_engines!(
    async fn a_session_works_on_every_instance_and_ends_at_logout(database: &TestDatabase) {
        let folder = folder(database);
        let (first, second) = (folder.serve().await, folder.serve().await);
        let (tab, other_browser) = (Tab::of(&first, FULL).await, Tab::of(&first, FULL).await);
        let (elsewhere, copied) = (tab.on(&second), tab.on(&first));
        assert!(elsewhere.is_logged_in().await);

        let reply = elsewhere
            .post("/logout", &[("csrf", &tab.csrf_token().await)])
            .await;
        assert_eq!(reply.header("location"), "/console/login");
        assert!(!copied.is_logged_in().await);
        assert!(other_browser.is_logged_in().await);

        age(database, "server_sessions", "expires_at", 12 * 60).await;
        assert!(!other_browser.is_logged_in().await);
    }

    async fn guesses_made_at_once_on_two_instances_share_one_limit(database: &TestDatabase) {
        let folder = folder(database);
        let servers = [folder.serve().await, folder.serve().await];
        let tabs: Vec<_> = servers.iter().cycle().take(12).map(Tab::new).collect();
        let replies = join_all(tabs.iter().map(|tab| tab.log_in(FULL, "a wrong guess"))).await;
        assert!(
            replies
                .iter()
                .all(|reply| matches!(reply.status, 403 | 429))
        );
        let checked = replies.iter().filter(|reply| reply.status == 403).count();
        assert!(checked <= 5, "{checked} passwords were checked");
        for _ in checked..5 {
            assert_eq!(
                tabs[0]
                    .log_in(&FULL.to_uppercase(), "a wrong guess")
                    .await
                    .status,
                403
            );
        }

        let refused = tabs[1].log_in(FULL, PASSWORD).await;
        assert_says(&html(&refused, 429), "Try again in 15 minutes");
        assert_eq!(refused.header("retry-after"), "900");
        assert_eq!(
            tab_at(&servers[0], "192.0.2.2")
                .log_in(FULL, PASSWORD)
                .await
                .status,
            303
        );
        assert_eq!(tabs[0].log_in(READ_ONLY, PASSWORD).await.status, 303);
        age(database, "server_login_tries", "tried_at", 15).await;
        assert_eq!(tabs[1].log_in(FULL, PASSWORD).await.status, 303);
    }

    async fn a_wrong_name_and_a_wrong_password_get_the_same_answer(database: &TestDatabase) {
        let folder = folder(database);
        let server = folder.serve().await;
        let tab = Tab::new(&server);
        for (name, password) in [
            (FULL, "a wrong guess"),
            (FULL, ""),
            ("nobody", PASSWORD),
            ("", PASSWORD),
            ("a\0'--", PASSWORD),
        ] {
            assert_says(
                &html(&tab.log_in(name, password).await, 403),
                "The name or the password is wrong",
            );
        }
        assert!(!tab.is_logged_in().await);
        assert_eq!(tab.log_in(" Comptabilite ", PASSWORD).await.status, 303);
        server.process.line_with("an operator logged in").await;
        assert!(
            !["a wrong guess", "nobody", PASSWORD]
                .iter()
                .any(|typed| server.process.output().contains(typed))
        );
    }
);

#[tokio::test]
async fn changing_the_name_or_the_address_does_not_lift_the_limits() {
    let database = TestDatabase::sqlite();
    let folder = folder(&database);
    let server = folder.serve().await;
    for n in 0..=20 {
        let reply = tab_at(&server, &format!("2001:db8::{n}"))
            .log_in(&format!("name-{n}"), "a wrong guess")
            .await;
        assert_eq!(reply.status, if n < 20 { 403 } else { 429 });
    }
    for n in 0..=50 {
        let reply = tab_at(&server, &format!("192.0.2.{n}"))
            .log_in(FULL, "a wrong guess")
            .await;
        assert_eq!(reply.status, if n < 50 { 403 } else { 429 });
    }
}

#[tokio::test]
async fn right_passwords_are_never_throttled() {
    let database = TestDatabase::sqlite();
    let folder = folder(&database);
    let server = folder.serve().await;
    for _ in 0..6 {
        assert_eq!(Tab::new(&server).log_in(FULL, "a slip").await.status, 403);
        assert!(Tab::of(&server, FULL).await.is_logged_in().await);
    }
}

#[tokio::test]
async fn a_login_needs_the_form_that_this_browser_was_given() {
    let database = TestDatabase::sqlite();
    let folder = folder(&database);
    let server = folder.serve().await;
    let others = field(&Tab::new(&server).page("/login").await, "csrf");
    let tab = Tab::new(&server);
    for csrf in ["", &others] {
        assert_says(
            &html(
                &tab.post(
                    "/login",
                    &[("csrf", csrf), ("name", FULL), ("password", PASSWORD)],
                )
                .await,
                403,
            ),
            "cookie",
        );
    }
    assert!(!tab.is_logged_in().await);
}

#[tokio::test]
async fn a_login_leads_back_to_the_page_asked_for_and_never_off_the_site() {
    let database = TestDatabase::sqlite();
    let folder = folder(&database);
    let server = folder.serve().await;
    let tab = Tab::new(&server);
    let form = tab.follow(tab.get("/deliveries?show=dead").await).await;
    let (csrf, next) = (field(&form, "csrf"), field(&form, "next"));
    for (next, page) in [
        (&*next, "/console/deliveries?show=dead"),
        ("https://example.com", "/console"),
        ("/\r\nx: y", "/console"),
    ] {
        let reply = tab
            .post(
                "/login",
                &[
                    ("csrf", &csrf),
                    ("next", next),
                    ("name", FULL),
                    ("password", PASSWORD),
                ],
            )
            .await;
        assert_eq!(reply.header("location"), page);
    }
}

#[tokio::test]
async fn cookies_and_links_follow_the_public_url() {
    let database = TestDatabase::sqlite();
    let folder = folder(&database).with(r#"public_url = "https://example.dz/paiement/""#);
    let server = folder.serve().await;
    let reply = Tab::new(&server).log_in(FULL, PASSWORD).await;
    assert_eq!(reply.header("location"), "/paiement/console");
    for attribute in [
        "HttpOnly",
        "Secure",
        "SameSite=Lax",
        "Path=/paiement/console",
    ] {
        assert_says(reply.header("set-cookie"), attribute);
    }
}

#[tokio::test]
async fn a_change_of_the_settings_reaches_open_sessions() {
    let database = TestDatabase::sqlite();
    let hash = quick_hash(PASSWORD);
    let names = ["demoted", "renewed", "removed"];
    let mut folder =
        Folder::new(&database).with(&names.map(|name| operator(name, &hash, "full")).concat());
    let before = folder.serve().await;
    let tabs = join_all(names.map(|name| Tab::of(&before, name))).await;

    folder.set(
        &(operator("demoted", &hash, "read-only")
            + &operator("renewed", &quick_hash("another password"), "full")),
    );
    let after = folder.serve().await;
    assert_says(
        &html(
            &tabs[0].on(&after).submit("/deliveries/replay", &[]).await,
            403,
        ),
        "not change anything",
    );
    assert!(!tabs[1].on(&after).is_logged_in().await);
    assert!(!tabs[2].on(&after).is_logged_in().await);
}
