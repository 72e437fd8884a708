//! No signature header passes without the secret. The input's lines are the headers' values.
#![no_main]

use http::{HeaderMap, HeaderValue};
use jiff::Timestamp;
use satim_inbox::{Scheme, SigningSecret, Verifier};

const SCHEMES: [(Scheme, &[&str]); 2] = [
    (Scheme::Monedo, &["monedo-signature"]),
    (
        Scheme::StandardWebhooks,
        &["webhook-timestamp", "webhook-signature", "webhook-id"],
    ),
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    for (scheme, names) in SCHEMES {
        let mut headers = HeaderMap::new();
        for (name, line) in names.iter().cycle().zip(input.split(|byte| *byte == b'\n')) {
            if let Ok(value) = HeaderValue::from_bytes(line) {
                headers.append(*name, value);
            }
        }
        let verifier = Verifier::new(
            scheme,
            [SigningSecret::new("whsec_bm90IHRoZSBmdXp6ZXIncw==")],
        )
        .expect("a verifier");
        // At the epoch, a timestamp of one digit is fresh, so the fuzzer gets past that check.
        assert!(
            verifier
                .verify(&headers, b"{}", Timestamp::UNIX_EPOCH)
                .is_err()
        );
    }
});
