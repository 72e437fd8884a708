use serde_json::json;
use testkit::TestDatabase;

use super::{ACCOUNTS, OTHER_PASSWORD, accounts, agency, operators};
use crate::console::OPERATORS;
use crate::console::tab::{Tab, assert_says};
use crate::harness::{Folder, text};

#[tokio::test]
async fn an_agency_begins_with_an_invitation_and_a_restore_ends_links_and_sessions() {
    let database = TestDatabase::sqlite();
    let folder = Folder::new(&database);
    let link = folder.invite(ACCOUNTS, "administrator", None).await;
    let server = folder.serve().await;
    let tab = Tab::joined(&server, &link).await;
    assert_says(&tab.page("/operators").await, ACCOUNTS);

    let link = folder.invite("later@example.dz", "owner", None).await;
    server.kill().await;
    assert_eq!(folder.run(&["restore"]).await.code, 0);
    let server = folder.serve().await;
    assert!(!tab.on(&server).is_logged_in().await);
    assert_eq!(Tab::new(&server).get(&link).await.status, 404);
    Tab::of(&server, ACCOUNTS).await;

    let folder = folder.with("public_url = 'https://pay.example.dz'");
    assert_says(
        &folder.run(&["check"]).await.stdout,
        "lock all operators out",
    );
    let ran = folder.run(&["operators", "remove", ACCOUNTS]).await;
    assert!(
        ran.code == 0 && ran.stderr.contains("no administrator now"),
        "{ran:?}"
    );
}

#[tokio::test]
async fn the_commands_list_and_remove_and_say_what_is_wrong() {
    let database = TestDatabase::sqlite();
    let mut agency = agency(&database).await;
    agency.folder.set(&OPERATORS);
    let (first, folder) = (accounts(&agency, "full", "books").await, &agency.folder);
    let (second, link) = (
        Tab::new(&agency.server),
        folder.invite(ACCOUNTS, "owner", Some("dates")).await,
    );
    second.choose_password(&link, OTHER_PASSWORD).await;
    folder
        .invite("later@example.dz", "read-only", Some("books"))
        .await;

    let list = operators(folder, "list --merchant books").await;
    assert_eq!(list["data"].as_array().unwrap().len(), 1);
    assert_eq!(list["data"][0]["roles"], json!({ "books": "full" }));
    assert_eq!(list["invitations"][0]["email"], "later@example.dz");
    let table = folder.run(&["operators", "list"]).await.stdout;
    for words in [
        "in the settings",
        "owner at dates",
        "read-only at books, until",
    ] {
        assert_says(&table, words);
    }

    for (line, cause) in [
        ("invite accounts", "one e-mail address"),
        ("invite a@example.dz --merchant nobody", "no merchant named"),
        (
            "invite a@example.dz --role administrator --merchant books",
            "whole service",
        ),
        ("invite a@example.dz --role admin", "read-only"),
        ("reset accounts@example.dz", "several accounts"),
        ("reset audit", "settings file"),
        ("remove audit", "settings file"),
        ("remove nobody@example.dz", "no operator"),
        ("unlock nobody", "no operator"),
    ] {
        let ran = folder
            .run(&Vec::from_iter(
                ["operators"].into_iter().chain(line.split(' ')),
            ))
            .await;
        assert!(
            ran.code != 0 && ran.stderr.contains(cause),
            "{line}: {ran:?}"
        );
    }

    operators(folder, "remove accounts@example.dz --merchant books").await;
    assert!(!first.is_logged_in().await && second.is_logged_in().await);
    assert_eq!(
        operators(folder, "remove later@example.dz").await["withdrawn_invitations"],
        1
    );
}

#[tokio::test]
async fn dev_lets_its_login_rehearse_as_an_administrator() {
    let folder = Folder::empty();
    let (server, facts) = folder.dev(&["--administrator"]).await;
    let tab = Tab::of_with(&server, "dev", text(&facts, "console_password")).await;
    // Its mail goes to a folder, so the link is shown.
    let link = super::printed(&tab.submit("/operators", &[("email", ACCOUNTS)]).await);
    assert_eq!(
        Tab::joined(&server, &link)
            .await
            .get("/operators")
            .await
            .status,
        200
    );
}
