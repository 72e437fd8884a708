//! Chromium on the pages. The steps and their checks are in `tests/scripts/browser`.

use serde_json::json;
use testkit::{TestDatabase, eventually};

use super::png;
use crate::harness::{API_KEY, Folder, Shop, browse};

const SETTINGS: &str = r#"
    gateway.allow_centimes = true
    mail = { from = "recus@example.dz", directory = "mail" }
    checkout = { card_logo = "card.png", support_logo = "support.svg", texts.ar.checkout-next = "للمساعدة اتصل بالرقم 021 98 76 54" }

    [shop]
    name = "Librairie des Aurès"
    logo = "logo.png"
    contact = ["12 rue Exemple, Alger", "RC 16/00-0000000", "الهاتف: 0550 12 34 56", "الفاكس: +213 (0) 21-12-34-56", "واتساب: ٠٥٥٠ ١٢ ٣٤ ٥٦"]
    terms_url = "https://example.dz/cgv""#;

async fn browse_a_shop(script: &str, language: &str) {
    let database = TestDatabase::sqlite();
    let folder = Folder::new(&database);
    folder.write("logo.png", png(120, 120));
    folder.write("card.png", png(150, 90));
    let disc = r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle cx="4.5" cy="4.5" r="4"/></svg>"#;
    folder.write("support.svg", disc);
    let shop = Shop::open_in(folder, SETTINGS).await;
    let (url, simulator_url) = (&shop.server.url, shop.gateway.url());
    let service = json!({ "url": url, "api_key": API_KEY, "simulator_url": simulator_url, "database": database.url() });
    browse(script, language, service).await;
}

macro_rules! in_chromium {
    ($($name:ident: $script:literal, $language:literal;)*) => {$(
        #[tokio::test]
        #[ignore = "needs Chromium, Node.js, sqlite3 and pdftotext"]
        async fn $name() {
            browse_a_shop($script, $language).await;
        }
    )*};
}

in_chromium! {
    c1_to_r6_hold_in_french: "certification", "fr";
    c1_to_r6_hold_in_arabic: "certification", "ar";
    c1_to_r6_hold_in_english: "certification", "en";
    every_other_outcome_has_its_page_in_french: "outcomes", "fr";
    every_other_outcome_has_its_page_in_arabic: "outcomes", "ar";
    every_other_outcome_has_its_page_in_english: "outcomes", "en";
    text_reads_in_order_on_an_arabic_page: "direction", "ar";
    text_reads_in_order_on_a_french_page: "direction", "fr";
    the_captcha_survives_mistakes_back_and_outages_in_arabic: "captcha", "ar";
    the_captcha_survives_mistakes_back_and_outages_in_french: "captcha", "fr";
    every_test_card_leads_to_its_message_without_javascript: "cards", "fr";
}

#[tokio::test]
#[ignore = "needs Chromium, Node.js and sqlite3"]
async fn the_link_that_dev_prints_can_be_paid() {
    let folder = Folder::empty();
    let (dev, mut service) = folder.dev(&[]).await;
    let data = folder.path().join(".satim-dev");
    service["database"] = json!(data.join("dev.db"));
    browse("first_payment", "fr", service).await;
    dev.process.line_with("payment.paid").await;
    eventually("a mail in the data folder", || async {
        data.join("mail").read_dir().is_ok_and(|it| it.count() == 1)
    })
    .await;
}
