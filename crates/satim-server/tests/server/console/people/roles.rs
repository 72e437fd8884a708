use testkit::{TestDatabase, on_both_engines};

use super::{ACCOUNTS, OTHER_PASSWORD, accounts, agency, audit_log, id_of, invite, operators};
use crate::console::tab::{Tab, assert_says, html};
use crate::console::{FULL, OPERATORS, PASSWORD, operator, quick_hash};
use crate::harness::{Agency, Shop};

on_both_engines!(
    async fn a_change_of_role_holds_from_the_next_request(database: &TestDatabase) {
        let agency = agency(database).await;
        let (owner, accounts) = (
            agency.tab("owner", "books").await,
            accounts(&agency, "full", "books").await,
        );
        let page = format!("/m/books/people/{}", id_of(&agency.folder, ACCOUNTS).await);
        assert_eq!(accounts.get("/m/books/people").await.status, 403);
        assert_eq!(
            accounts.submit(&page, &[("role", "owner")]).await.status,
            403
        );
        assert_says(&owner.page(&page).await, ACCOUNTS);
        assert_eq!(
            owner.submit(&page, &[("role", "read-only")]).await.status,
            303
        );
        assert_eq!(accounts.get("/m/books/link").await.status, 403);

        assert_eq!(
            owner.submit(&page, &[("action", "remove")]).await.status,
            303
        );
        assert!(!accounts.is_logged_in().await);
        assert_eq!(accounts.log_in(ACCOUNTS, PASSWORD).await.status, 403);
        let log = audit_log(database).await;
        assert!(
            log.contains("operator.role_changed") && log.contains("full → read-only"),
            "{log}"
        );
        assert_says(&log, &format!("operator.removed {ACCOUNTS}"));
    }

    async fn the_last_administrator_stays(database: &TestDatabase) {
        let agency = Agency::open(database).await;
        let first = agency.tab("administrator", "first").await;
        assert_eq!(first.get("").await.header("location"), "/console/merchants");
        let page = format!(
            "/operators/{}",
            id_of(&agency.folder, "administrator@first.example.dz").await
        );
        for action in ["remove", "demote"] {
            assert_says(
                &html(&first.submit(&page, &[("action", action)]).await, 409),
                "last administrator",
            );
        }
        let link = super::printed(&first.submit("/operators", &[("email", ACCOUNTS)]).await);
        let second = Tab::joined(&agency.server, &link).await;
        assert_eq!(
            second.submit(&page, &[("action", "remove")]).await.status,
            303
        );
        assert!(!first.is_logged_in().await);
    }
);

#[tokio::test]
async fn m2_an_owner_reaches_nothing_beyond_their_merchant() {
    let database = TestDatabase::sqlite();
    let agency = agency(&database).await;
    let (owner, accounts) = (
        agency.tab("owner", "books").await,
        accounts(&agency, "full", "dates").await,
    );
    let (own, hers) = (
        id_of(&agency.folder, "owner@books.example.dz").await,
        id_of(&agency.folder, ACCOUNTS).await,
    );
    assert_eq!(owner.get("").await.header("location"), "/console/m/books");

    let form = [
        ("email", ACCOUNTS),
        ("role", "administrator"),
        ("action", "remove"),
        ("required", "true"),
    ];
    let before = audit_log(&database).await;
    for (page, status) in [
        ("/m/books/people".into(), 400),
        (format!("/m/books/people/{own}"), 404),
        (format!("/m/books/people/{hers}"), 404),
        ("/m/books/people/%00".into(), 404),
        (format!("/m/dates/people/{hers}"), 404),
        ("/m/books/operators".into(), 403),
        ("/m/books/operators/require-totp".into(), 403),
        ("/m/books/operators/withdraw".into(), 403),
        (format!("/m/books/operators/{hers}"), 403),
        ("/operators".into(), 404),
    ] {
        assert_eq!(owner.submit(&page, &form).await.status, status, "{page}");
    }
    assert_eq!(audit_log(&database).await, before);

    // Removing her here leaves her the rest.
    accounts
        .fill_in(&invite(&owner, "books", ACCOUNTS, "full").await, &[])
        .await;
    let page = format!("/m/books/people/{hers}");
    assert_eq!(
        owner
            .submit(&page, &[("role", "administrator")])
            .await
            .status,
        400
    );
    assert_eq!(
        owner.submit(&page, &[("action", "remove")]).await.status,
        303
    );
    assert_eq!(
        [
            accounts.get("/m/books").await.status,
            accounts.get("/m/dates").await.status
        ],
        [404, 200]
    );
}

#[tokio::test]
async fn m2_no_page_names_a_merchant_of_somebody_else() {
    let database = TestDatabase::sqlite();
    let agency = agency(&database).await;
    let (accounts, stranger) = (
        accounts(&agency, "owner", "books").await,
        Tab::new(&agency.server),
    );
    for tab in [&accounts, &stranger] {
        tab.get("/forgot").await;
        for page in [
            "",
            "/login",
            "/forgot",
            "/account",
            "/switch",
            "/people",
            "/payments",
            "/nothing",
        ] {
            let [home, other, none] =
                ["", "/m/dates", "/m/nobody"].map(|root| format!("{root}{page}"));
            let (home, other, none) = (
                tab.get(&home).await,
                tab.get(&other).await,
                tab.get(&none).await,
            );
            assert!(!home.text().contains("Shop of the host"), "{page}");
            assert_eq!(other.status, none.status, "{page}");
            assert_eq!(
                other.text().replace("/m/dates", "/m/nobody"),
                none.text(),
                "{page}"
            );
        }
    }
    assert!(!stranger.page("/login").await.contains("Nobody can log in"));
}

#[tokio::test]
async fn a_new_account_of_an_address_replaces_the_old_one_at_that_merchant() {
    let database = TestDatabase::sqlite();
    let agency = agency(&database).await;
    let (old, new) = (
        accounts(&agency, "full", "books").await,
        Tab::new(&agency.server),
    );
    let link = agency.folder.invite(ACCOUNTS, "full", Some("books")).await;
    assert_eq!(new.choose_password(&link, OTHER_PASSWORD).await.status, 303);
    assert!(new.is_logged_in().await && !old.is_logged_in().await);
    assert_eq!(
        operators(&agency.folder, "list").await["data"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
}

#[tokio::test]
async fn a_lone_shop_sees_nothing_new_and_its_timeline_tells_people_apart() {
    let database = TestDatabase::sqlite();
    let owner = operator("boss@example.dz", &quick_hash(PASSWORD), "owner");
    let shop = Shop::open_with(
        &database,
        &format!("shop.name = 'Aures'\n{}{owner}", *OPERATORS),
    )
    .await;
    let login = Tab::new(&shop.server).page("/login").await;
    assert!(login.contains("Aures") && !login.contains("forgot"));
    let page = Tab::of(&shop.server, FULL).await.page("").await;
    for new in [
        "/account",
        "/switch",
        "/settings",
        "/operators",
        "/merchants",
    ] {
        assert!(!page.contains(new), "{new}");
    }

    let boss = Tab::of(&shop.server, "boss@example.dz").await;
    let taken = [("email", "Boss@example.dz"), ("role", "full")];
    assert_says(
        &html(&boss.submit("/people", &taken).await, 409),
        "settings file",
    );
    let link = super::printed(
        &boss
            .submit("/people", &[("email", ACCOUNTS), ("role", "full")])
            .await,
    );
    let accounts = Tab::joined(&shop.server, &link).await;
    let payment = format!("/payments/{}", shop.create("order-1").await);
    assert_eq!(
        accounts
            .confirm(&accounts.page(&format!("{payment}/cancel")).await)
            .await
            .status,
        303
    );
    assert_says(
        &boss.page(&payment).await,
        &format!("{ACCOUNTS} ({})", id_of(&shop.folder, ACCOUNTS).await),
    );
}

#[tokio::test]
async fn an_invitation_lowers_no_role_and_ends_for_good_with_its_makers() {
    let database = TestDatabase::sqlite();
    let agency = agency(&database).await;
    let (owner, maker) = (
        agency.tab("owner", "books").await,
        accounts(&agency, "owner", "books").await,
    );
    let lower = invite(&owner, "books", ACCOUNTS, "read-only").await;
    assert_eq!(maker.fill_in(&lower, &[]).await.status, 303);

    let link = invite(&maker, "books", "guest@example.dz", "owner").await;
    let stranger = Tab::new(&agency.server);
    assert_eq!(stranger.get(&link).await.status, 200);
    let page = format!("/m/books/people/{}", id_of(&agency.folder, ACCOUNTS).await);
    for role in ["full", "owner"] {
        assert_eq!(owner.submit(&page, &[("role", role)]).await.status, 303);
        assert_eq!(stranger.get(&link).await.status, 404);
    }
}
