//! All merchants on one page, and their suspension.

use testkit::{TestDatabase, eventually, on_both_engines};

use super::{ADMINISTRATOR, Desk, administrator, all, between};
use crate::console::tab::{Tab, assert_says, html};
use crate::console::{FULL, OPERATORS, paid_late};
use crate::harness::{ENCRYPTION_KEY, Shop, open_tables};

on_both_engines!(
    async fn the_overview_adds_up_our_merchants_and_puts_those_in_need_first(
        database: &TestDatabase,
    ) {
        let settings = format!(
            "encryption_keys = ['{ENCRYPTION_KEY}']\n{}",
            administrator()
        );
        let shop = Shop::open_with(database, &settings).await;
        let neighbour = Shop::open_with(database, "app = 'neighbour'").await;
        neighbour.paid("theirs").await;
        for name in ["calm", "refused", "suspended"] {
            assert_eq!(shop.folder.apply(name, &shop.gateway, "").await.code, 0);
        }
        shop.webhook.answer(500);
        shop.paid("ours").await;
        paid_late(&shop, "late").await;
        let tab = Tab::of(&shop.server, ADMINISTRATOR).await;
        (shop
            .folder
            .apply("refused", &shop.gateway, "gateway.password = 'wrong'"))
        .await;
        tab.submit("/m/suspended/suspend", &[]).await;
        tab.submit("/m/refused/settings/check", &[]).await;
        let age = "UPDATE inbox_jobs SET created_at = created_at - 600000000 WHERE app = $1 AND environment = $2";
        let tables = open_tables(database.url()).await;
        tables.scoped(age).execute().await.unwrap();

        let needs = ["credentials", "reviews", "webhook", "suspended"];
        eventually("a failing webhook", || async {
            all(&tab.page("/merchants").await, "data-need") == needs
        })
        .await;
        let page = tab.page("/merchants").await;
        assert_eq!(
            all(&page, "data-merchant"),
            ["refused", "shop", "suspended", "calm"]
        );
        assert_eq!(between(&page, r#"id="total-merchants">"#, "<"), "4");
        assert_eq!(between(&page, r#"id="total-in-need">"#, "<"), "2");
        assert_says(
            between(&page, "Net in 30 days", "</div>"),
            "<bdi>1,500.00 <",
        );
        assert_says(
            between(&page, r#"data-merchant="shop""#, "</tr>"),
            "1,500.00 DZD",
        );
    }
);

#[tokio::test]
async fn a_thousand_merchants_are_paged_and_searched_and_none_is_opened() {
    let database = TestDatabase::sqlite();
    let desk = Desk::with_merchant(&database).await;
    // They have no settings, so opening one would fail.
    let add = "WITH RECURSIVE numbers (n) AS (SELECT 1000 UNION ALL SELECT n + 1 FROM numbers WHERE n < 1999)
               INSERT INTO server_merchants (app, environment, service, title, status, revision, created_at, changed_at)
               SELECT 'm' || n, $2, $1, 'Boutique ' || n, 'active', 1, 0, 0 FROM numbers";
    let tables = open_tables(database.url()).await;
    tables.scoped(add).execute().await.unwrap();
    desk.tab.submit("/m/aures/suspend", &[]).await;

    let first = desk.tab.page("/merchants").await;
    assert_eq!(all(&first, "data-merchant").len(), 50);
    assert_says(&first, "Page 1 of 21");
    for (query, expected) in [
        ("page=99", &["m1999"][..]),
        ("search=DES+AURES", &["aures"]),
        ("search=%D9%A1%D9%A7%D9%A7%D9%A7", &["m1777"]),
        ("search=nobody", &[]),
    ] {
        let page = desk.tab.page(&format!("/merchants?{query}")).await;
        assert_eq!(all(&page, "data-merchant"), expected);
        assert_says(&page, r#"id="total-merchants">1,001<"#);
    }
    assert_says(
        &desk.tab.page("/merchants?search=m12").await,
        "search=m12&#38;page=2",
    );
    assert!(!desk.agency.server.process.output().contains("cannot open"));
}

#[tokio::test]
async fn m8_a_suspended_merchant_s_pages_say_so_and_explain_each_refusal() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open_with(&database, &(administrator() + &OPERATORS)).await;
    let (boss, staff) = (
        Tab::of(&shop.server, ADMINISTRATOR).await,
        Tab::of(&shop.server, FULL).await,
    );
    let id = shop.create("before").await;
    assert_eq!(staff.submit("/suspend", &[]).await.status, 403);
    let question = boss.page("/suspend").await;
    assert!(!staff.page("").await.contains("is suspended"));
    assert_says(
        &boss.follow(boss.confirm(&question).await).await,
        "takes no new payment",
    );

    let today = staff.page("").await;
    assert_says(
        &today,
        "Only an administrator of the service can resume it.",
    );
    assert!(!today.contains("/resume"));
    assert!(
        !Tab::new(&shop.server)
            .page("/login")
            .await
            .contains("suspended")
    );
    let (link, explanation) = (
        [("reference", "new"), ("amount", "900")],
        "No payment link can be made",
    );
    assert_says(&staff.page("/link").await, explanation);
    assert_says(&html(&staff.submit("/link", &link).await, 422), explanation);
    let renewal = staff.submit(&format!("/payments/{id}/renew"), &[]).await;
    assert_says(
        &staff.follow(renewal).await,
        "not renewed, because the merchant is suspended",
    );

    assert_eq!(staff.submit("/resume", &[]).await.status, 403);
    assert_says(
        &boss.follow(boss.submit("/resume", &[]).await).await,
        "takes payments again",
    );
    assert_eq!(staff.submit("/link", &link).await.status, 303);
}
