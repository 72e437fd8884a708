use futures_util::future::join_all;
use testkit::{TestDatabase, on_both_engines};

use super::{
    ACCOUNTS, OTHER_PASSWORD, accounts, age_links, agency, audit_log, column, id_of, invite,
    printed, token_of,
};
use crate::console::PASSWORD;
use crate::console::tab::{Tab, assert_says, field, html};

on_both_engines!(
    async fn m3_an_invitation_works_once_and_is_kept_nowhere(database: &TestDatabase) {
        let agency = agency(database).await;
        let owner = agency.tab("owner", "books").await;
        let link = invite(&owner, "books", " Accounts@Example.dz ", "full").await;
        let stored = column(
            database,
            "SELECT id || printed AS line FROM server_operator_links",
        )
        .await;
        assert!(!stored.is_empty() && !stored.contains(&token_of(&link)[32..]));

        let tabs = [Tab::new(&agency.server), Tab::new(&agency.server)];
        let mut forms = Vec::new();
        for (tab, password) in tabs.iter().zip([PASSWORD, OTHER_PASSWORD]) {
            let page = tab.page(&link).await;
            assert_says(&page, "Shop of books");
            forms.push((tab, field(&page, "csrf"), password));
        }
        let replies = join_all(forms.iter().map(async |(tab, csrf, password)| {
            tab.post(
                &link,
                &[("csrf", csrf), ("new", password), ("again", password)],
            )
            .await
        }))
        .await;
        let winner = replies.iter().position(|it| it.status == 303).unwrap();
        assert_eq!(replies[winner].header("location"), "/console/m/books");
        assert_says(&html(&replies[1 - winner], 404), "This link does not work");
        assert_eq!(tabs[winner].get("/m/books/link").await.status, 200);
        assert_eq!(
            tabs[1 - winner]
                .log_in("ACCOUNTS@example.dz ", forms[winner].2)
                .await
                .status,
            303
        );

        let (log, id) = (
            audit_log(database).await,
            id_of(&agency.folder, ACCOUNTS).await,
        );
        assert_says(&log, &format!("operator.invited {ACCOUNTS} full"));
        assert_says(&log, &format!("books {ACCOUNTS} ({id}) operator.joined"));
        for secret in [&token_of(&link)[32..], PASSWORD, OTHER_PASSWORD] {
            assert!(!log.contains(secret) && !agency.server.process.output().contains(secret));
        }
    }

    async fn an_invitation_ends_when_withdrawn_replaced_or_old_and_with_its_maker(
        database: &TestDatabase,
    ) {
        let agency = agency(database).await;
        let (owner, stranger) = (agency.tab("owner", "books").await, Tab::new(&agency.server));
        let works = async |link: &str| stranger.get(link).await.status == 200;

        let first = invite(&owner, "books", ACCOUNTS, "owner").await;
        let second = invite(&owner, "books", ACCOUNTS, "full").await;
        assert!(!works(&first).await && works(&second).await);
        let cut = &second[..second.len() - 1];
        assert!(!works(cut).await && !works(&format!("{}{}", &cut[..38], "0".repeat(32))).await);
        assert!(!works(&second.replace("join", "reset")).await);

        let id = field(&owner.page("/m/books/people").await, "invitation");
        let (neighbour, form) = (agency.tab("owner", "dates").await, [("invitation", &*id)]);
        assert_eq!(
            neighbour
                .submit("/m/dates/people/withdraw", &form)
                .await
                .status,
            404
        );
        assert!(works(&second).await);
        assert_eq!(
            owner.submit("/m/books/people/withdraw", &form).await.status,
            303
        );
        assert!(!works(&second).await);

        let old = invite(&owner, "books", ACCOUNTS, "full").await;
        age_links(database, 7 * 24 - 1).await;
        assert!(works(&old).await);
        age_links(database, 1).await;
        assert!(!works(&old).await);

        let way_back = invite(&owner, "books", "again@example.dz", "owner").await;
        super::operators(&agency.folder, "remove owner@books.example.dz").await;
        assert!(!works(&way_back).await);
    }

    async fn an_owner_who_claims_an_address_gains_nothing_and_blocks_nobody(
        database: &TestDatabase,
    ) {
        let agency = agency(database).await;
        let owner = agency.tab("owner", "dates").await;
        let claimed = Tab::new(&agency.server);
        let link = invite(&owner, "dates", ACCOUNTS, "owner").await;
        assert_eq!(
            claimed.choose_password(&link, OTHER_PASSWORD).await.status,
            303
        );

        let link = agency.folder.invite(ACCOUNTS, "administrator", None).await;
        let real = Tab::joined(&agency.server, &link).await;
        assert_eq!(real.get("/operators").await.status, 200);
        for (password, status) in [(PASSWORD, 200), (OTHER_PASSWORD, 404)] {
            let tab = Tab::of_with(&agency.server, ACCOUNTS, password).await;
            assert_eq!(tab.get("/m/books").await.status, status);
        }
        assert_eq!(claimed.get("/m/dates/operators").await.status, 403);
        let label = async |tab: &Tab| {
            let page = tab.page("/account").await;
            page.split_once(" (op_").unwrap().1[..12].to_owned()
        };
        assert_ne!(label(&real).await, label(&claimed).await);

        // A login to the claimed account does not buy more guesses at the real one.
        let guess = async |password| {
            Tab::new(&agency.server)
                .log_in(ACCOUNTS, password)
                .await
                .status
        };
        for _ in 0..4 {
            assert_eq!(guess("a wrong guess").await, 403);
        }
        assert_eq!(guess(OTHER_PASSWORD).await, 303);
        assert_eq!(guess("a wrong guess").await, 403);
        assert_eq!(guess("a wrong guess").await, 429);
    }

    async fn somebody_with_an_account_accepts_with_it(database: &TestDatabase) {
        let agency = agency(database).await;
        let (accounts, owner) = (
            accounts(&agency, "full", "books").await,
            agency.tab("owner", "dates").await,
        );
        let link = invite(&owner, "dates", ACCOUNTS, "read-only").await;
        assert_eq!(accounts.get("/m/dates").await.status, 404);

        // The page does not tell that she has an account.
        let stranger = Tab::new(&agency.server);
        let unknown = invite(&owner, "dates", "nobody@example.dz", "read-only").await;
        let page = stranger
            .page(&link)
            .await
            .replace(token_of(&link), token_of(&unknown));
        assert_eq!(
            page.replace(ACCOUNTS, "nobody@example.dz"),
            stranger.page(&unknown).await
        );
        assert_says(
            &html(&stranger.choose_password(&link, PASSWORD).await, 409),
            "already have an account",
        );
        // An account with another address cannot take it.
        assert_says(&owner.page(&link).await, "under another name");
        assert_eq!(owner.submit(&link, &[]).await.status, 403);

        assert_eq!(accounts.post(&link, &[]).await.status, 403);
        assert_says(&accounts.page(&link).await, "nobody else knows");
        assert_eq!(
            accounts.fill_in(&link, &[]).await.header("location"),
            "/console/m/dates"
        );
        assert_eq!(accounts.get("/m/dates/link").await.status, 403);
        assert_eq!(accounts.get("/m/books/link").await.status, 200);
        let choices = accounts.page("/switch").await;
        assert!(choices.contains("Shop of books") && choices.contains("Shop of dates"));
        assert!(!choices.contains("Shop of the host"));
        assert!(!owner.page("/m/dates/people").await.contains("books"));
    }
);

#[tokio::test]
async fn a_form_makes_one_link_and_an_owner_makes_only_so_many() {
    let database = TestDatabase::sqlite();
    let agency = agency(&database).await;
    let (owner, page) = (agency.tab("owner", "books").await, "/m/books/people");
    let once = field(&owner.page(page).await, "once");
    let form = [("email", ACCOUNTS), ("role", "full"), ("once", &once)];
    let link = printed(&owner.submit(page, &form).await);
    assert_says(
        &html(&owner.submit(page, &form).await, 409),
        "never shown twice",
    );
    assert_eq!(Tab::new(&agency.server).get(&link).await.status, 200);

    let ask = async |email: &str| {
        owner
            .submit(page, &[("email", email), ("role", "full")])
            .await
            .status
    };
    for email in [
        "",
        "accounts",
        "a@example.dz, b@example.dz",
        "api",
        "a\0@example.dz",
    ] {
        assert_eq!(ask(email).await, 422, "{email}");
    }
    assert_eq!(
        [
            ask(ACCOUNTS).await,
            ask(ACCOUNTS).await,
            ask(ACCOUNTS).await
        ],
        [200, 200, 429]
    );
    for n in 4..=30 {
        assert_eq!(
            ask(&format!("{n}@example.dz")).await,
            if n < 30 { 200 } else { 429 }
        );
    }
    invite(
        &agency.tab("owner", "dates").await,
        "dates",
        ACCOUNTS,
        "full",
    )
    .await;
}
