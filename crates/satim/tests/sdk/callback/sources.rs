use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use satim::callback::{Callback, MAX_CALLBACK_BYTES, Rejection};

const FORM: &str = "application/x-www-form-urlencoded";

#[track_caller]
fn id(callback: Result<Callback, Rejection>) -> String {
    callback.expect("a callback").order_id().to_string()
}

#[track_caller]
fn assert_refused(callback: Result<Callback, Rejection>, cause: &str) {
    let rejection = callback.expect_err("a rejection");
    assert_eq!(rejection.reason(), "invalid_source");
    assert_eq!(rejection.http_status(), 400);
    assert!(rejection.to_string().contains(cause), "{rejection}");
}

fn post(uri: &str, content_type: &str, body: &str) -> Result<Callback, Rejection> {
    let request = http::Request::post(uri).header("content-type", content_type);
    Callback::from_request(&request.body(body).expect("a request"))
}

#[test]
fn every_source_gives_the_same_order() {
    let get = http::Request::get("/cb?mdOrder=Ab-1").body([]).unwrap();
    let untyped = http::Request::post("/cb").body("mdOrder=Ab-1").unwrap();
    for callback in [
        Callback::from_id(" Ab-1\n"),
        Callback::from_url("https://shop.example/cb?status=1&mdOrder=Ab-1#orderId=B"),
        Callback::from_url("/return?orderId=Ab-1&lang=fr"),
        Callback::from_query("mdOrder=Ab-1"),
        Callback::from_query("?md%4Frder=+Ab%2D1%20&&"),
        Callback::from_form(b"note=\xff&mdOrder=Ab-1\r\n"),
        Callback::from_map([("status", "1"), ("mdOrder", "Ab-1")]),
        Callback::from_request(&get),
        Callback::from_request(&untyped),
        post("/cb", FORM, "mdOrder=Ab-1"),
        post(
            "/cb",
            "Application/X-WWW-Form-Urlencoded ; charset=UTF-8",
            "mdOrder=Ab-1",
        ),
        post("/cb?mdOrder=Ab-1", "text/plain", "mdOrder=B"),
        post("/cb?shop=7", FORM, "shop=7&mdOrder=Ab-1"),
    ] {
        assert_eq!(id(callback), "Ab-1");
    }
}

#[test]
fn order_id_outranks_md_order_unless_the_callback_is_signed() {
    assert_eq!(id(Callback::from_query("mdOrder=M&orderId=O")), "O");
    assert_eq!(
        id(Callback::from_query("mdOrder=M&orderId=O&checksum=00")),
        "M"
    );
    assert_eq!(id(Callback::from_query("orderId=O&checksum=00")), "O");
}

#[test]
fn a_callback_that_names_no_order_is_refused() {
    for query in ["", "status=1", "mdorder=A", "orderNumber=A"] {
        assert_refused(Callback::from_query(query), "neither");
    }
    assert_refused(Callback::from_url("/cb#?mdOrder=A"), "neither");
}

#[test]
fn an_id_is_1_to_128_letters_digits_or_hyphens() {
    assert_eq!(id(Callback::from_id(&"z".repeat(128))).len(), 128);
    for bad in [
        "",
        "  ",
        &"z".repeat(129),
        "a b",
        "../a",
        "<b>",
        "a';--",
        "é",
        "a\0",
    ] {
        assert_refused(Callback::from_id(bad), "1 to 128");
        assert_refused(Callback::from_map([("mdOrder", bad)]), "1 to 128");
    }
    assert_refused(Callback::from_query("orderId=a/b&mdOrder=A"), "1 to 128");
}

#[test]
fn a_repeated_parameter_is_refused_however_it_is_spelt() {
    for callback in [
        Callback::from_query("mdOrder=A&mdOrder=B"),
        Callback::from_query("mdOrder=A&md%4Frder=B"),
        Callback::from_form(b"mdOrder=A&status=1&status=1"),
        Callback::from_map([("mdOrder", "A"), ("mdOrder", "B")]),
        post("/cb?mdOrder=A", FORM, "mdOrder=B"),
    ] {
        assert_refused(callback, "repeats");
    }
}

#[test]
fn a_callback_may_be_as_large_as_the_limit_and_no_larger() {
    let largest = format!("{:x<MAX_CALLBACK_BYTES$}", "mdOrder=A&note=");
    assert_eq!(id(Callback::from_query(&largest)), "A");
    assert_refused(Callback::from_query(&format!("{largest}x")), "16 KiB");
    assert_refused(post("/cb", FORM, &format!("{largest}x")), "16 KiB");
    let endless = (0_u64..).map(|n| (n.to_string(), ""));
    assert_refused(Callback::from_map(endless), "16 KiB");
}

#[test]
fn debug_shows_the_order_and_no_other_parameter() {
    let callback = Callback::from_query("mdOrder=A1&cardholderName=HOLDER").unwrap();
    let shown = format!("{callback:?}");
    assert!(shown.contains("A1") && !shown.contains("HOLDER"), "{shown}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_gives_a_plain_id_or_a_400(
        url in r"\?(mdOrder=|orderId=|checksum=|[&=#+;%]|%[0-9a-f]{2}|[a-z]{1,4}|\PC){0,8}",
    ) {
        match Callback::from_url(&url) {
            Ok(callback) => {
                let id = callback.order_id().as_str();
                prop_assert!(id.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-'));
            }
            Err(rejection) => prop_assert_eq!(rejection.http_status(), 400),
        }
    }
}
