//! The URL guards. Nothing here opens a connection: every client has a scripted transport.

use std::net::Ipv4Addr;

use proptest::prelude::*;
use satim::{ErrorKind, Outcome, ReturnUrl};
use serde_json::json;

use crate::bench::{failure, inputs, order, refused, seeded};
use crate::script::{Script, Step, http, scripted, yes};

fn page_at(url: &str) -> Step {
    http(
        200,
        json!({"errorCode": 0, "orderId": "abc", "formUrl": url}),
    )
}

#[test]
fn a_return_url_must_be_on_a_public_host() {
    for (url, is_taken) in inputs::<(String, bool)>("return_urls") {
        assert_eq!(ReturnUrl::public(&url).is_ok(), is_taken, "{url}");
    }
    for host in [
        "[ff02::1]",
        "[fe80::1]",
        "[64:ff9b::a00:1]",
        "[::]",
        "240.0.0.1",
        "LOCALHOST",
        "１２７.0.0.1",
    ] {
        assert_eq!(
            refused(ReturnUrl::public(&format!("https://{host}/"))),
            "return_url",
            "{host}"
        );
    }
}

#[test]
fn allowing_private_hosts_allows_nothing_else() {
    assert!(ReturnUrl::allow_private("http://127.0.0.1:3000/return").is_ok());
    for url in [
        "http://0x7f.0.0.1/",
        "http://127.1/",
        "ftp://localhost/",
        "http://a:b@localhost/",
        "http://local\nhost/",
    ] {
        assert!(ReturnUrl::allow_private(url).is_err(), "{url}");
    }
}

#[test]
fn a_return_url_is_measured_and_sent_in_its_normal_form() {
    assert_eq!(
        ReturnUrl::public(" HTTPS://Shop.DZ:443/a/../é ")
            .unwrap()
            .as_str(),
        "https://shop.dz/%C3%A9"
    );
    let of_length =
        |length: usize| ReturnUrl::public(&format!("https://shop.dz/{}", "a".repeat(length - 16)));
    assert!(of_length(512).is_ok() && of_length(513).is_err());
}

#[test]
fn a_base_url_is_https_unless_it_is_local() {
    for (url, is_taken) in inputs::<(String, bool)>("base_urls") {
        assert_eq!(
            Script::new([yes(0)])
                .builder()
                .base_url(&url)
                .build()
                .is_ok(),
            is_taken,
            "{url}"
        );
    }
}

#[tokio::test]
async fn a10_every_way_of_registering_withholds_a_foreign_page() {
    let mut urls = inputs::<(String, bool)>("form_urls");
    let more = [
        "https://cib.satim.dz:8443/f",
        "https://a@cib.satim.dz/f",
        "https://cib.satim.dz/\r\nx",
        "javascript:1",
    ];
    urls.extend(more.map(|url| (url.to_owned(), false)));
    for (url, is_trusted) in urls {
        let (_, client) = scripted([page_at(&url)]);
        for result in [
            client.register(&order()).await,
            client.register_pre_auth(&order()).await,
            client.safe_register(&order(), "cart").await,
            client.safe_register_pre_auth(&order(), "cart").await,
        ] {
            if is_trusted {
                assert_eq!(result.unwrap().form_url().as_str(), url);
            } else {
                assert_eq!(
                    failure(result),
                    (ErrorKind::UntrustedFormUrl, Outcome::Unknown),
                    "{url}"
                );
            }
        }
    }
}

#[tokio::test]
async fn a10_the_base_url_vouches_for_its_own_origin_alone() {
    let script = Script::new([
        page_at("http://localhost:8787/pay"),
        page_at("http://localhost:8788/pay"),
    ]);
    let client = script
        .builder()
        .base_url("http://localhost:8787/payment/rest/")
        .build()
        .unwrap();
    assert!(client.register(&order()).await.is_ok());
    assert_eq!(
        failure(client.register(&order()).await).0,
        ErrorKind::UntrustedFormUrl
    );
    assert_eq!(
        script.sent()[0].url,
        "http://localhost:8787/payment/rest/register.do"
    );
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn an_address_is_judged_by_its_range_and_refused_in_any_disguise(
        first in prop_oneof![any::<u8>(), prop::sample::select(&[100, 169, 172, 192, 198][..])],
        rest in any::<[u8; 3]>(),
    ) {
        let [a, b, c, d] = [first, rest[0], rest[1], rest[2]];
        let address = Ipv4Addr::new(a, b, c, d);
        let is_reserved = address.is_private()
            || matches!((a, b, c), (0 | 127 | 224.., ..) | (100, 64..=127, _) | (169, 254, _) | (192, 0, 0) | (198, 18 | 19, _));
        prop_assert_eq!(ReturnUrl::public(&format!("https://{address}/")).is_err(), is_reserved);
        let number = address.to_bits();
        for host in [
            format!("{number}"),
            format!("{number:#x}"),
            format!("0{a:o}.{b}.{c}.{d}"),
            format!("{a}.{b}.{c}.{d:#x}"),
            format!("{a}.{}", number & 0xff_ffff),
            format!("{a}%2e{b}.{c}.{d}"),
            format!("[::ffff:{address}]"),
            format!("[64:ff9b::{address}]"),
        ] {
            prop_assert!(ReturnUrl::public(&format!("https://{host}/")).is_err(), "{}", host);
        }
    }

    #[test]
    fn a_url_that_is_taken_is_taken_again_unchanged(text in "https?:/{0,3}[a-c0-9.:@%\\[\\]\\\\é -]{0,12}(/\\PC{0,8})?") {
        if let Ok(url) = ReturnUrl::public(&text) {
            prop_assert!(url.as_str().is_ascii());
            prop_assert_eq!(ReturnUrl::public(url.as_str()).unwrap(), url);
        }
    }
}
