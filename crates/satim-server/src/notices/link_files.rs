//! A link's two files: its poster, and the list of who paid.

use anyhow::anyhow;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use qrcode::{Color, QrCode};
use satim::Language;
use satim_billing::{Billing, ExportWords, Link};
use satim_payments::Status;
use satim_receipt::{Logo, Poster};

use super::receipt::{Pdf, Receipts, printed_language};
use crate::settings::Settings;
use crate::text::i18n::{Texts, Translator};
use crate::text::money::dinars;
use crate::text::sheet::XLSX;

/// One A4 page in the link's language. It is a PDF because a phone can send that to whoever has the
/// printer, and no browser adds its margins to it.
pub(crate) async fn poster(
    link: &Link,
    settings: &Settings,
    texts: &Texts,
    press: &Receipts,
) -> anyhow::Result<Pdf> {
    let (shop, terms, t) = (&settings.shop, &link.terms, texts.of(link.terms.language));
    let code =
        QrCode::new(&link.url).map_err(|error| anyhow!("the link makes no QR code: {error}"))?;
    let modules = Vec::from_iter(code.to_colors().into_iter().map(|it| it == Color::Dark));
    let mut poster = Poster {
        language: printed_language(terms.language),
        color: shop.color.rgb(),
        logo: (shop.logo.as_ref()).and_then(|it| it.for_receipts.clone().ok()),
        shop: shop.name.clone(),
        title: terms.title.clone(),
        description: terms.description.clone().unwrap_or_default(),
        amount: match terms.amount {
            Some(price) => dinars(price),
            None => t.get("poster-open-amount"),
        },
        code: modules.chunks(code.width()).map(Vec::from).collect(),
        instruction: t.get("poster-instruction"),
        address: link.url.clone(),
        cards: None,
    };
    let cards = settings.checkout.card_logo.clone();
    let print = move || {
        // The instruction names the cards too, so the poster can do without a damaged picture.
        poster.cards = cards.and_then(|it| Logo::from_image(&it.bytes).ok());
        poster.to_pdf()
    };
    press
        .print(format!("poster-{}.pdf", file_stem(link)), print)
        .await
}

/// Who paid, as a download.
pub(crate) async fn export(
    link: &Link,
    billing: &Billing,
    t: Translator<'_>,
) -> Result<Response, satim_payments::Error> {
    let workbook = billing.export_link(link, &t).await?;
    let name = format!("payments-{}-{}.xlsx", file_stem(link), billing.today());
    let headers = [
        (header::CONTENT_TYPE, XLSX),
        (
            header::CONTENT_DISPOSITION,
            &format!("attachment; filename=\"{name}\""),
        ),
        (header::CACHE_CONTROL, "no-store"),
    ];
    Ok((headers, workbook).into_response())
}

/// The title's first Latin words, which need no escaping in a header. Or else the link's id.
fn file_stem(link: &Link) -> String {
    let words = link.terms.title.split(|it: char| !it.is_alphanumeric());
    let words = words.map(|it| satim_payments::folded(it).to_lowercase());
    let words = words.map(|it| it.replace(|it: char| !it.is_ascii_alphanumeric(), ""));
    let words = Vec::from_iter(words.filter(|it| !it.is_empty()).take(5));
    match words.is_empty() {
        true => link.id.to_string(),
        false => words.join("-"),
    }
}

impl ExportWords for Translator<'_> {
    fn heading(&self, column: &str) -> String {
        self.get(&format!("console-links-column-{column}"))
    }

    fn status(&self, status: Status) -> String {
        self.get(&format!("console-status-{status}").replace('_', "-"))
    }

    fn is_right_to_left(&self) -> bool {
        self.language() == Language::Arabic
    }
}
