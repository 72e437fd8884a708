use testkit::TestDatabase;

use super::png;
use crate::harness::Folder;

#[tokio::test]
async fn a_setting_that_would_fail_in_front_of_a_customer_stops_the_start() {
    let database = TestDatabase::sqlite();
    let mail = |keys: &str| {
        format!("mail = {{ from = 'Dupont, fils & Cie. <recus@example.dz>', {keys} }}")
    };
    for (setting, expected) in [
        (
            "shop.color = 'green'".into(),
            "shop.color: must be a hexadecimal colour",
        ),
        (
            "shop.color = '#é1'".into(),
            "shop.color: must be a hexadecimal colour",
        ),
        (
            "shop.url = 'example.dz'".into(),
            "shop.url: must be a web address",
        ),
        (
            "shop.terms_url = 'javascript:alert(1)'".into(),
            "shop.terms_url: must be a web address",
        ),
        (
            format!("shop.name = '{}'", "é".repeat(201)),
            "MAX_LINE_CHARS",
        ),
        (
            format!("shop.contact = {:?}", ["line"; 9]),
            "MAX_CONTACT_LINES",
        ),
        (
            "shop.logo = 'absent.png'".into(),
            "shop.logo: cannot read absent.png",
        ),
        (
            "shop.logo = 'cut.png'".into(),
            "shop.logo: the logo is not a readable PNG",
        ),
        ("shop.logo = 'huge.png'".into(), "MAX_IMAGE_BYTES"),
        (
            "checkout.card_logo = 'satim.toml'".into(),
            "is not a PNG, JPEG, WebP, GIF or SVG",
        ),
        (
            "checkout.texts.fr.payer = 'Régler'".into(),
            "checkout.texts.fr.payer: there is no text",
        ),
        (
            "mail = { from = 'My shop', host = 'localhost' }".into(),
            "from must be like",
        ),
        (mail("port = 25"), "set one of host and directory"),
        (mail("host = 'localhost:587'"), "the port has its own key"),
        (
            mail("host = 'localhost', username = 'shop'"),
            "set both username and password",
        ),
        (
            mail("host = 'localhost', tls = 'none'"),
            "expected `starttls` or `implicit`",
        ),
        (
            format!("environment = 'live'\n{}", mail("directory = 'mail'")),
            "mail.directory is for tests",
        ),
        (
            "environment = 'live'\ncheckout.captcha = false".into(),
            "checkout.captcha = false is for tests",
        ),
    ] {
        let folder = Folder::new(&database).with(&setting);
        folder.write("cut.png", &png(40, 40)[..50]);
        folder.write("huge.png", vec![0; 512 * 1024 + 1]);
        let ran = folder.run(&["serve"]).await;
        assert!(
            ran.code == 1 && ran.stderr.contains(expected),
            "{setting}: {ran:?}"
        );
    }
}
