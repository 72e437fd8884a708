//! The checks of `satim check`, on a merchant's settings page.

use testkit::{TestDatabase, on_both_engines};

use super::{ACCOUNT, Desk, SETTINGS, all};
use crate::checkout::png;
use crate::console::tab::assert_says;

on_both_engines!(
    async fn refused_credentials_are_saved_and_said_until_they_are_mended(database: &TestDatabase) {
        let desk = Desk::open(database).await;
        let added = desk.add(&[("gateway.password", "mistyped")], &[]).await;
        let page = desk.tab.follow(added).await;
        assert_says(
            &page,
            "The check found a fault.</strong> SATIM refuses the username",
        );
        assert_eq!(
            all(&desk.tab.page("/merchants").await, "data-need"),
            ["credentials"]
        );

        let mended = desk.edit(&[("gateway.password", ACCOUNT[1])], &[]).await;
        let page = desk.tab.follow(mended).await;
        assert!(all(&page, "data-finding").contains(&"credentials-accepted"));
        assert!(!page.contains("check-failed"));
        assert!(all(&desk.tab.page("/merchants").await, "data-need").is_empty());
        assert!(desk.agency.gateway.orders().is_empty());

        // A file brings other credentials, of which that check says nothing.
        desk.agency.add("aures", "").await;
        assert_says(
            &desk.tab.page(SETTINGS).await,
            "have not been checked here yet",
        );
    }
);

#[tokio::test]
async fn only_a_save_or_the_button_calls_the_gateway_and_not_without_end() {
    let database = TestDatabase::sqlite();
    let desk = Desk::open(&database).await;
    desk.agency.add("aures", "").await;
    desk.agency.add("other", "").await;
    let calls = || desk.agency.gateway.calls().len();
    let page = desk.tab.page(SETTINGS).await;
    let gaps = [
        "no-logo",
        "no-terms",
        "no-card-logo",
        "no-support-logo",
        "address-private",
        "no-mail",
    ];
    assert_eq!((all(&page, "data-finding"), calls()), (gaps.into(), 0));

    let mut allowed = 0;
    loop {
        let before = calls();
        let reply = desk.tab.submit(&format!("{SETTINGS}/check"), &[]).await;
        if desk
            .tab
            .follow(reply)
            .await
            .contains("Try again in a minute.")
        {
            assert_eq!(calls(), before);
            break;
        }
        allowed += 1;
        assert!(calls() > before && allowed < 30);
    }
    assert!(allowed >= 6);
    let other = desk.tab.submit("/m/other/settings/check", &[]).await;
    assert_says(&desk.tab.follow(other).await, "checked just now");

    let logo = png(40, 40);
    let logos = ["shop.logo", "checkout.card_logo", "checkout.support_logo"].map(|it| (it, &*logo));
    let fields = [
        ("shop.terms_url", "aures.example.dz/cgv"),
        ("public_url", "pay.example.dz"),
    ];
    let page = desk.tab.follow(desk.edit(&fields, &logos).await).await;
    assert!(all(&page, "data-finding").ends_with(&["no-mail", "pages-complete", "address-public"]));
}
