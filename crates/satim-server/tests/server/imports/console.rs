use serde_json::json;
use testkit::TestDatabase;

use super::{FEES, WITH_ERRORS, listed, rows_in, until_done, upload};
use crate::console::tab::{Tab, assert_says, field, html, link};
use crate::console::{FULL, OPERATORS, PASSWORD};
use crate::harness::{Shop, browse, open_tables, text};

async fn open(database: &TestDatabase) -> (Shop, Tab) {
    let shop = Shop::open_with(database, &OPERATORS).await;
    let tab = Tab::of(&shop.server, FULL).await;
    (shop, tab)
}

#[tokio::test]
async fn a_sheet_is_previewed_on_one_instance_and_confirmed_twice_on_another() {
    let database = TestDatabase::sqlite();
    let (mut shop, tab) = open(&database).await;
    let address = upload(&tab, "", FEES).await;
    let preview = tab.page(&address).await;
    for text in [
        "19,400.00",
        "05/01/2030",
        "famille12@example.dz",
        "(totals, notes): 6",
    ] {
        assert_says(&preview, text);
    }
    assert!(!preview.contains("<b>"));
    assert!(listed(&shop.server).await.is_empty());

    shop.restart_without_worker().await;
    let tab = tab.on(&shop.server);
    let (first, second) = tokio::join!(tab.confirm(&preview), tab.confirm(&preview));
    assert_eq!(first.header("location"), second.header("location"));
    let page = first.header("location").replacen("/console", "", 1);
    let running = tab.get(&page).await;
    assert_says(&html(&running, 200), "0 of 2");
    assert_eq!(running.header("refresh"), "2");

    shop.restart().await;
    let (tab, id) = (tab.on(&shop.server), page.rsplit('/').next().unwrap());
    until_done(&shop.server, id).await;
    let back = tab.follow(tab.get(&address).await).await;
    assert_eq!(
        link(&back, r#"id="send""#),
        format!("/bills/send?import={id}")
    );
    assert!(!tab.get(&page).await.headers.contains_key("refresh"));

    let again = tab.page(&upload(&tab, "", FEES).await).await;
    assert_says(&again, "nothing to create");
    assert!(!again.contains(r#"id="confirm""#));
    assert_eq!(listed(&shop.server).await.len(), 1);
}

#[tokio::test]
async fn only_what_was_previewed_is_created() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    let address = upload(&tab, "", FEES).await;
    let first = tab.page(&address).await;
    let confirm = async |page: &str| {
        let (seen, columns_of) = (field(page, "seen"), field(page, "columns_of"));
        let fields = [
            ("seen", &*seen),
            ("columns_of", &*columns_of),
            ("amount_column", "F"),
            ("name", "Cantine"),
        ];
        tab.follow(tab.submit(&address, &fields).await).await
    };
    let second = confirm(&first).await;
    assert_says(&second, "Your choices have changed");
    assert_says(&second, "900.00");
    assert!(listed(&shop.server).await.is_empty());
    assert_says(&confirm(&second).await, "<h1><bdi>Cantine");
    until_done(&shop.server, text(&listed(&shop.server).await[0], "id")).await;
    for page in ["/bills", "/bills/import"] {
        assert_says(&tab.page(page).await, "<bdi>Cantine</bdi>");
    }
}

#[tokio::test]
async fn bad_rows_are_explained_and_many_can_be_downloaded() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    let more = String::from_iter((1..=70).map(|it| format!("B{it},rien\n")));
    let preview = tab
        .page(&upload(&tab, "", &[WITH_ERRORS, &more].concat()).await)
        .await;
    for text in ["Row 3", "Row 4", "first 50 errors of 72"] {
        assert_says(&preview, text);
    }
    let file = tab.get(link(&preview, r#"id="all-errors""#)).await;
    let (file, ..) = encoding_rs::UTF_16LE.decode(&file.body);
    assert_eq!(file.lines().count(), 73);
    assert!(
        file.lines()
            .last()
            .unwrap()
            .starts_with("\"74\"\t\"amount\"\t")
    );

    assert!(!preview.contains(r#"id="confirm""#));
    assert_says(&tab.follow(tab.confirm(&preview).await).await, "Row 3");
    assert!(listed(&shop.server).await.is_empty());
}

#[tokio::test]
async fn a_file_that_is_refused_or_given_up_is_not_kept() {
    let database = TestDatabase::sqlite();
    let (_shop, tab) = open(&database).await;
    let csrf = tab.csrf_token().await;
    let send = async |csrf: &str, file: &[u8]| {
        (tab.upload("/bills/import", &[("csrf", csrf)], &[("sheet", file)])).await
    };
    assert_says(
        &html(&send("stale", FEES.as_bytes()).await, 403),
        "from another login",
    );
    assert_says(&html(&send(&csrf, b"").await, 422), "Choose a file first");
    let too_large = send(&csrf, &vec![b'a'; (20 << 20) + 1]).await;
    assert_says(&html(&too_large, 413), "larger than 20 MB");
    let no_sheet = tab.get(&upload(&tab, "", "%PDF-1.7\n\0\0\0").await).await;
    assert_says(&html(&no_sheet, 422), r#"id="fault""#);

    let address = upload(&tab, "", FEES).await;
    tab.follow(tab.submit(&format!("{address}/discard"), &[]).await)
        .await;
    assert_says(&html(&tab.get(&address).await, 404), "no longer here");
    let tables = open_tables(database.url()).await;
    assert_eq!(rows_in(&tables, "billing_upload_pieces").await, 0);
}

#[tokio::test]
async fn the_example_of_each_language_is_understood_whole() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    for language in ["fr", "ar", "en"] {
        tab.get(&format!("/language/{language}")).await;
        shop.folder
            .write("example.xlsx", tab.get("/bills/import/example").await.body);
        let words = ["bills", "import", "example.xlsx", "--dry-run", "--json"];
        let report = shop.folder.run(&words).await.json();
        let columns = report["columns"].as_object().unwrap().len();
        assert_eq!((&report["created"], columns), (&json!(2), 7), "{report}");
    }
}

#[tokio::test]
#[ignore = "needs Chromium and Node.js"]
async fn a_secretary_imports_a_sheet_in_french_and_with_a_phone_in_arabic() {
    tokio::join!(import_in_a_browser("fr"), import_in_a_browser("ar"));
}

async fn import_in_a_browser(language: &str) {
    let database = TestDatabase::sqlite();
    let shop = Shop::open_with(&database, &OPERATORS).await;
    let service = json!({
        "url": shop.server.url, "operator": FULL, "password": PASSWORD, "right": FEES, "wrong": WITH_ERRORS,
    });
    browse("imports", language, service).await;
}
