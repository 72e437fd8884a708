use aws_lc_rs::hmac;
use aws_lc_rs::rand::SystemRandom;
use aws_lc_rs::rsa::{KeyPair, KeySize};
use aws_lc_rs::signature::{KeyPair as _, RSA_PKCS1_SHA256, RSA_PKCS1_SHA512};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use satim::callback::{Callback, Rejection, Verifier};

/// The RSA example in the documentation of BPC, whose platform SATIM runs.
const PUBLISHED_KEY: &str = "\
-----BEGIN PUBLIC KEY-----
MIGfMA0GCSqGSIb3DQEBAQUAA4GNADCBiQKBgQCTYMYLVkRXvM4RehRNQvLNbf3Z
5wvKszTfrrlDkN4QcdQhykExLWRU4gmzSzDZIFrSfwkQQYhV0G8s2tPyrOxUYEg+
dqhWFFdOc0Yyy6BMsxuiwH4oScExD3XTcQTbwsanQXlXQ04RvNcwtA4gITHksL3D
wrXo2gw0hGHEASy4QwIDAQAB
-----END PUBLIC KEY-----
";
const PUBLISHED_CALLBACK: &str = "\
    amount=35000099&mdOrder=12b59da8-f68f-7c8d-12b5-9da8000826ea&operation=deposited&status=1\
    &sign_alias=SHA-256+with+RSA&checksum=\
    163BD9FAE437B5DCDAAC4EB5ECEE5E533DAC7BD2C8947B0719F7A8BD17C101EBDBEACDB295C10BF041E903\
    AF3FF1E6101FF7DB9BD024C6272912D86382090D5A7614E174DC034EBBB541435C80869CEED1F1E1710B71\
    D6EE7F52AE354505A83A1E279FBA02572DC4661C1D75ABF5A7130B70306CAFA69DABC2F6200A698198F8";

/// Signs with another library than the one that the verifier uses.
fn sign(secret: &str, text: &str) -> String {
    let key = hmac::Key::new(hmac::HMAC_SHA256, secret.as_bytes());
    hex::encode_upper(hmac::sign(&key, text.as_bytes()))
}

fn with_secret(secret: &str) -> Verifier {
    Verifier::hmac([secret]).expect("a verifier")
}

fn check(verifier: &Verifier, query: &str) -> Result<String, Rejection> {
    let callback = Callback::from_query(query).expect("a callback");
    verifier.check(&callback)?;
    Ok(callback.order_id().to_string())
}

#[track_caller]
fn assert_refused(verifier: &Verifier, query: &str, cause: &str) {
    let rejection = check(verifier, query).expect_err(query);
    assert_eq!(rejection.reason(), "bad_signature");
    assert_eq!(rejection.http_status(), 400);
    assert!(rejection.to_string().contains(cause), "{rejection}");
}

#[test]
fn the_platforms_published_hmac_example_is_accepted() {
    let query = "status=1&orderNumber=2003&operation=approved\
        &mdOrder=06cf5599-3f17-7c86-bdbc-bd7d00a8b38b\
        &checksum=EAF2FB72CAB99FD5067F4BA493DD84F4D79C1589FDE8ED29622F0F07215AA972";
    check(&with_secret("ooc7slpvc61k7sf7ma7p4hrefr"), query).unwrap();
}

#[test]
fn the_signed_text_is_decoded_sorted_by_case_and_without_the_alias() {
    let checksum = sign("clé", "Zone;وهران;empty;;mdOrder;A1;note;thé & café;");
    let fields = "note=th%C3%A9+%26+caf%C3%A9&mdOrder=A1&sign_alias=any&empty&Zone=وهران";
    for checksum in [checksum.to_lowercase(), checksum] {
        check(
            &with_secret("clé"),
            &format!("{fields}&checksum={checksum}"),
        )
        .unwrap();
    }
}

#[test]
fn any_change_to_a_signed_callback_is_refused() {
    let (verifier, checksum) = (with_secret("key"), sign("key", "mdOrder;A1;status;0;"));
    let signed = |fields: &str, checksum: &str| format!("{fields}&checksum={checksum}");
    let fields = "mdOrder=A1&status=0";
    check(&verifier, &signed(fields, &checksum)).unwrap();

    for changed in [
        "mdOrder=A1&status=1",
        "mdOrder=A2&status=0",
        "mdOrder=A1",
        "mdOrder=A1&status=0&x=",
    ] {
        assert_refused(&verifier, &signed(changed, &checksum), "does not match");
    }
    for changed in ["", &checksum[..62], &format!("{checksum}00")] {
        assert_refused(&verifier, &signed(fields, changed), "does not match");
    }
    assert_refused(&verifier, &signed(fields, "zz"), "not hex");
    assert_refused(&verifier, fields, "no checksum");
    assert_refused(
        &with_secret("other"),
        &signed(fields, &checksum),
        "does not match",
    );
}

#[test]
fn a_signed_callback_cannot_be_cut_anew_to_name_another_order() {
    let verifier = with_secret("key");
    let checksum = sign("key", "mdOrder;A1;note;x;orderId;B2;");
    let signed = |fields| format!("{fields}&checksum={checksum}");
    for fields in [
        "mdOrder=A1&note=x;orderId;B2",
        "mdOrder=A1&note=x&orderId=B2",
    ] {
        assert_eq!(check(&verifier, &signed(fields)).unwrap(), "A1");
    }
    assert_refused(
        &verifier,
        &signed("mdOrder;A1;note=x&orderId=B2"),
        "inside another",
    );

    let checksum = sign("key", "amount;5;mdOrder;A1;note;x;mdOrder;B2;");
    let hidden = format!("amount=5;mdOrder;A1;note;x&mdOrder=B2&checksum={checksum}");
    assert_refused(&verifier, &hidden, "inside another");
}

#[test]
fn any_of_several_secrets_is_accepted_as_it_was_pasted() {
    let verifier = Verifier::hmac(["\u{FEFF}old\r\n", " new "]).unwrap();
    let query = |secret| format!("mdOrder=A1&checksum={}", sign(secret, "mdOrder;A1;"));
    check(&verifier, &query("old")).unwrap();
    check(&verifier, &query("new")).unwrap();
    assert_refused(&verifier, &query("third"), "does not match");
    assert_eq!(format!("{verifier:?}"), "Verifier(hmac)");
}

#[test]
fn no_secret_or_an_empty_one_makes_no_verifier() {
    for secrets in [&[][..], &[""], &["key", " \n"]] {
        let error = Verifier::hmac(secrets.iter().copied()).unwrap_err();
        assert_eq!(error.field(), Some("callback_secrets"));
    }
}

#[test]
fn the_platforms_published_rsa_example_is_accepted_however_its_key_was_saved() {
    for pem in [
        PUBLISHED_KEY.to_owned(),
        format!("\u{FEFF}{}", PUBLISHED_KEY.replace('\n', "\r\n")),
        PUBLISHED_KEY.replace('\n', "\\n"),
        PUBLISHED_KEY.replace('\n', " "),
    ] {
        let verifier = Verifier::rsa(&pem).unwrap();
        check(&verifier, PUBLISHED_CALLBACK).unwrap();
        let changed = PUBLISHED_CALLBACK.replace("status=1", "status=0");
        assert_refused(&verifier, &changed, "does not match");
    }
}

#[test]
fn rsa_is_sha_512_whatever_the_alias_says() {
    let key = KeyPair::generate(KeySize::Rsa2048).unwrap();
    let body = STANDARD.encode(key.public_key());
    let pem = format!("-----BEGIN RSA PUBLIC KEY-----\n{body}\n-----END RSA PUBLIC KEY-----");
    let verifier = Verifier::rsa(&pem).unwrap();
    let [sha_512, sha_256] = [&RSA_PKCS1_SHA512, &RSA_PKCS1_SHA256].map(|padding| {
        let mut signature = [0; 256];
        key.sign(
            padding,
            &SystemRandom::new(),
            b"mdOrder;A1;",
            &mut signature,
        )
        .unwrap();
        format!(
            "mdOrder=A1&sign_alias=SHA-256&checksum={}",
            hex::encode(signature)
        )
    });

    check(&verifier, &sha_512).unwrap();
    assert_refused(&verifier, &sha_256, "does not match");
    assert_refused(&verifier, PUBLISHED_CALLBACK, "does not match");
}

#[test]
fn what_is_not_an_rsa_public_key_is_named() {
    let short = "-----BEGIN PUBLIC KEY-----
        MFwwDQYJKoZIhvcNAQEBBQADSwAwSAJBAONM0o7OVz2kGynFQj1T1Jxtd4SgjwIP
        4VSrffzKq1cR2Whe7X5LHBZgB49oFP483ER84YtZgnWkUsejihZpCgECAwEAAQ==
        -----END PUBLIC KEY-----";
    for (pem, cause) in [
        (String::new(), "one PEM block"),
        (PUBLISHED_KEY.repeat(2), "one PEM block"),
        (PUBLISHED_KEY[..100].to_owned(), "one PEM block"),
        (
            PUBLISHED_KEY.replace("PUBLIC KEY", "CERTIFICATE"),
            "openssl x509",
        ),
        (PUBLISHED_KEY.replace("PUBLIC", "PRIVATE"), "private key"),
        (PUBLISHED_KEY.replace("MIGf", "MI?f"), "not base64"),
        (PUBLISHED_KEY.replace("MIGf", "AAAA"), "not an RSA"),
        (short.to_owned(), "512 bits"),
    ] {
        let error = Verifier::rsa(&pem).unwrap_err();
        assert_eq!(error.field(), Some("callback_public_key"));
        assert!(error.to_string().contains(cause), "{error}");
    }
}
