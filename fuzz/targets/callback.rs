//! No callback passes without the secret, and an order id that is extracted is a plain one.
#![no_main]

use satim::callback::{Callback, Verifier};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = String::from_utf8_lossy(input);
    let verifier = Verifier::hmac(["a secret that the fuzzer lacks"]).expect("a verifier");
    for source in [
        Callback::from_form(input),
        Callback::from_url(&text),
        Callback::from_id(&text),
    ] {
        let rejection = match source {
            Ok(callback) => {
                assert!(
                    callback
                        .order_id()
                        .as_str()
                        .bytes()
                        .all(|byte| byte.is_ascii_graphic())
                );
                verifier
                    .check(&callback)
                    .expect_err("a forged callback passed")
            }
            Err(rejection) => rejection,
        };
        assert!(!rejection.to_string().contains(char::is_control));
    }
});
