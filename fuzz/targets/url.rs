//! A URL that passes as public is a web address, stays itself, and is public by `std`'s account.
#![no_main]

use satim::ReturnUrl;
use url::{Host, Url};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(accepted) = ReturnUrl::public(text) else {
        return;
    };
    assert_eq!(
        ReturnUrl::public(accepted.as_str()).ok().as_ref(),
        Some(&accepted)
    );

    let url = Url::parse(accepted.as_str()).expect("a URL");
    assert!(matches!(url.scheme(), "http" | "https"));
    let is_private = match url.host().expect("a host") {
        Host::Domain(name) => name == "localhost",
        Host::Ipv4(ip) => {
            ip.is_loopback() || ip.is_private() || ip.is_link_local() || ip.is_unspecified()
        }
        Host::Ipv6(ip) => {
            ip.is_loopback()
                || ip.is_unique_local()
                || ip.is_unicast_link_local()
                || ip.to_ipv4().is_some()
        }
    };
    assert!(!is_private);
});
