//! Each merchant's customers see its own pages, as they are now.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use reqwest::Method;
use sha2::{Digest, Sha256};
use testkit::{TestDatabase, eventually};

use super::Trader;
use crate::checkout::customer::between;
use crate::checkout::png;
use crate::harness::{Agency, Reply};

fn assert_allows_its_own_style(page: &Reply) {
    let digest = Sha256::digest(between(&page.text(), "<style>", "</style>"));
    let policy = page.header("content-security-policy");
    assert!(policy.contains(&BASE64_STANDARD.encode(digest)), "{policy}");
}

#[tokio::test]
async fn a_page_has_its_merchants_look_and_follows_a_change_with_no_restart() {
    let database = TestDatabase::sqlite();
    let agency = Agency::open(&database).await;
    agency.folder.write("books.png", png(40, 20));
    let look = "shop = { color = '#112233', logo = 'books.png' }
                checkout.texts.en.checkout-next = 'Words of { $shop }'";
    let books = Trader::join(&agency, "books", look).await;
    let toys = Trader::join(&agency, "toys", "").await;
    let (reader, child) = (
        books.customer("order-1").await,
        toys.customer("order-1").await,
    );

    let (page, other) = (reader.get("").await, child.get("").await);
    for own in ["#112233", "Words of Shop of books", "/pay/logos/"] {
        assert!(
            page.text().contains(own) && !other.text().contains(own),
            "{own}"
        );
    }
    assert!(other.text().contains("Shop of toys") && !other.text().contains("books"));
    [&page, &other]
        .into_iter()
        .for_each(assert_allows_its_own_style);
    let logo = format!("/pay/logos/{}", between(&page.text(), "/pay/logos/", "\""));
    let get = async |path: &str| Reply::to(agency.server.request(Method::GET, path)).await;
    assert_eq!(get(&logo).await.body, png(40, 20));
    assert_eq!(get(&logo.replace("books", "toys")).await.status, 404);

    agency.add("books", "shop.color = '#445566'").await;
    eventually("the new colour", || async {
        reader.get("").await.text().contains("#445566")
    })
    .await;
    assert_allows_its_own_style(&reader.get("").await);
    assert_eq!(get(&logo).await.status, 404);
}

#[tokio::test]
async fn a_merchant_with_a_domain_has_its_links_there_and_they_work_on_any_address() {
    let database = TestDatabase::sqlite();
    let agency = Agency::open(&database).await;
    let own = "public_url = 'https://pay.books.example'\ncheckout.captcha = false\nshop.color = '#112233'";
    let books = Trader::join(&agency, "books", own).await;
    let reader = books.customer("order-1").await;
    let link = format!("https://pay.books.example{}", reader.path);
    assert_eq!(books.payment(&reader).await["checkout_url"], link);

    let order = agency.gateway.order(&books.click(&reader).await).unwrap();
    assert_eq!(
        order.calls[0].field("returnUrl"),
        Some(format!("{link}/return"))
    );

    for (host, is_books) in [("Pay.Books.Example:443", true), ("pay.toys.example", false)] {
        let unknown = agency.server.request(Method::GET, "/pay/0123abcd");
        let page = Reply::to(unknown.header("host", host)).await;
        assert_eq!(
            (page.status, page.text().contains("Shop of books")),
            (404, is_books)
        );
        assert_allows_its_own_style(&page);
    }
}

#[tokio::test]
async fn a_new_merchants_first_link_works_at_once_on_another_instance() {
    let database = TestDatabase::sqlite();
    let agency = Agency::open(&database).await;
    let other = agency.folder.serve().await;
    for name in ["books", "toys", "shoes"] {
        let customer = Trader::join(&agency, name, "")
            .await
            .customer("order-1")
            .await;
        assert_eq!(customer.at(&other).get("").await.status, 200);
    }
}
