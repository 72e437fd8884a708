use http::{HeaderMap, HeaderName, HeaderValue};
use jiff::Timestamp;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use satim_inbox::{Scheme, SignatureError, SigningSecret, Verifier};
use serde_json::json;

use crate::fixtures::*;
use crate::sender::{MONEDO_SECRET, monedo_digest, monedo_header};

const NOW: i64 = 1_800_000_000;
const BODY: &str = r#"{"id":"evt_1","type":"order.paid","note":"شكرا"}"#;

fn headers(pairs: &[(&'static str, &str)]) -> HeaderMap {
    let pair = |(name, value): &(&'static str, &str)| {
        (
            HeaderName::from_static(name),
            HeaderValue::from_bytes(value.as_bytes()).unwrap(),
        )
    };
    pairs.iter().map(pair).collect()
}

fn at(seconds: i64) -> Timestamp {
    Timestamp::from_second(seconds).unwrap()
}

fn verify_monedo(header: &str, body: &str) -> Result<(), SignatureError> {
    let verifier = Verifier::new(Scheme::Monedo, [SigningSecret::new(MONEDO_SECRET)]).unwrap();
    verifier.verify(
        &headers(&[("monedo-signature", header)]),
        body.as_bytes(),
        at(NOW),
    )
}

#[test]
fn the_example_published_with_standard_webhooks_verifies() {
    let secret = SigningSecret::new("whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw\n");
    let verifier = Verifier::new(Scheme::StandardWebhooks, [secret]).unwrap();
    let (id, time) = ("msg_p5jXN8AQM9LWM0D4loKWxJek", "1614265330");
    let signature = "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=";
    let verify = |id, time, signature: &str| {
        let headers = headers(&[
            ("webhook-id", id),
            ("webhook-timestamp", time),
            ("webhook-signature", signature),
        ]);
        verifier.verify(&headers, br#"{"test": 2432232314}"#, at(1_614_265_330))
    };
    assert_eq!(verify(id, time, signature), Ok(()));
    assert_eq!(
        verify(id, time, &format!("v1a,AAAA v1,AAAA {signature}")),
        Ok(())
    );
    assert_eq!(
        verify("msg_other", time, signature),
        Err(SignatureError::Mismatch)
    );
    assert_eq!(
        verify(id, "1614265331", signature),
        Err(SignatureError::Mismatch)
    );
    assert_eq!(
        verify(id, "-9223372036854775808", signature),
        Err(SignatureError::Stale)
    );
    assert_eq!(
        verify(id, "soon", signature),
        Err(SignatureError::Malformed("webhook-timestamp"))
    );
    assert_eq!(
        verify(id, time, &signature.replace("v1", "v2")),
        Err(SignatureError::Malformed("webhook-signature"))
    );
}

#[test]
fn any_one_of_several_monedo_signatures_is_enough() {
    let [good, bad] =
        [MONEDO_SECRET, "another"].map(|secret| monedo_digest(secret, NOW, BODY.as_bytes()));
    assert_eq!(
        verify_monedo(&format!("t={NOW},v1={good},v1={bad}"), BODY),
        Ok(())
    );
    assert_eq!(
        verify_monedo(&format!("t={NOW},v1={bad},v1={good}"), BODY),
        Ok(())
    );
    assert_eq!(
        verify_monedo(&format!("t={NOW},v1={bad},v1={bad}"), BODY),
        Err(SignatureError::Mismatch)
    );
}

#[test]
fn an_old_secret_verifies_until_its_window_ends() {
    let secrets = [
        SigningSecret::new("new"),
        SigningSecret::new("old").expires(at(NOW)),
    ];
    let verifier = Verifier::new(Scheme::Monedo, secrets).unwrap();
    let verify = |secret, now| {
        verifier.verify(
            &headers(&[("monedo-signature", &monedo_header(secret, now, b"{}"))]),
            b"{}",
            at(now),
        )
    };
    assert_eq!(verify("old", NOW - 1), Ok(()));
    assert_eq!(verify("old", NOW), Err(SignatureError::ExpiredSecret));
    assert_eq!(verify("new", NOW), Ok(()));
}

#[tokio::test]
#[ignore = "needs Node.js and `npm ci`"]
async fn monedo_s_own_client_accepts_and_refuses_the_same_requests() {
    let digest = monedo_digest(MONEDO_SECRET, NOW, BODY.as_bytes());
    let mut headers = vec![
        format!("v1={digest},t={NOW}"),
        format!("t={NOW}, v1={digest}"),
        format!("t={NOW},v1={}", digest.to_uppercase()),
        format!("t=0{NOW},v1={digest}"),
        format!("t=1,t={NOW},v1={digest}"),
        format!("t={NOW},v0=00,v1={digest},"),
        format!("t={NOW},t=1,v1={digest}"),
        format!("t={},v1={digest}", NOW + 1),
        format!("t={NOW},v1={}", &digest[..62]),
        format!("t={NOW},v1={digest}00"),
        format!("t={NOW},v0={digest}"),
        format!("t={NOW};v1={digest}"),
        format!("T={NOW},V1={digest}"),
        format!("t={NOW},v1="),
        format!("t=,v1={digest}"),
        format!("t=now,v1={digest}"),
        format!("v1={digest}"),
        monedo_header("another secret", NOW, BODY.as_bytes()),
        monedo_header(MONEDO_SECRET, NOW * 1000, BODY.as_bytes()),
        String::new(),
    ];
    headers.extend(
        [-301, -300, 0, 300, 301]
            .map(|skew| monedo_header(MONEDO_SECRET, NOW + skew, BODY.as_bytes())),
    );
    let altered = format!("{BODY} ");
    let cases: Vec<_> = headers
        .iter()
        .flat_map(|header| [(header, BODY), (header, &altered)])
        .collect();

    let input = json!({ "secret": MONEDO_SECRET, "now": NOW, "cases": cases }).to_string();
    let printed = testkit::node("crates/satim-inbox/tests/monedo-verdicts.js", &[], &input).await;
    let theirs: Vec<bool> = serde_json::from_str(&printed).unwrap();
    assert_eq!(
        (
            theirs.len(),
            theirs.iter().filter(|accepted| **accepted).count()
        ),
        (cases.len(), 9)
    );
    for ((header, body), accepted) in cases.into_iter().zip(theirs) {
        assert_eq!(
            verify_monedo(header, body).is_ok(),
            accepted,
            "{header} over {body}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_made_up_header_is_refused_without_a_panic(header in "(t=|v1=|,| |-|1800000000|[0-9]{1,25}|[0-9a-f]{64}|é){0,8}") {
        prop_assert!(verify_monedo(&header, BODY).is_err());
        let verifier = Verifier::new(Scheme::StandardWebhooks, [SigningSecret::new(WEBHOOK_SECRET)]).unwrap();
        let headers = headers(&[("webhook-id", "a"), ("webhook-timestamp", &header), ("webhook-signature", &header)]);
        prop_assert!(verifier.verify(&headers, BODY.as_bytes(), at(NOW)).is_err());
    }
}
