use std::sync::Arc;

use axum::http::header;
use axum::response::{IntoResponse, Response};
use satim::Language;
use satim_payments::{Customer, Payment};
use tokio::sync::Semaphore;

use super::{Receipt, SUPPORT_NUMBER};
use crate::settings::Shop;
use crate::text::i18n::Texts;

/// Anyone with a paid link can ask for PDFs. They queue, and leave the other cores to payments.
const PDFS_AT_ONCE: usize = 2;
static PRESSES: Semaphore = Semaphore::const_new(PDFS_AT_ONCE);

/// Makes receipts under the shop's letterhead. Cheap to clone.
#[derive(Clone)]
pub(crate) struct Receipts {
    shop: Arc<Shop>,
    texts: Texts,
    /// A merchant's PDFs wait here first, so that its crowd is not in front of another's customer.
    own_line: Arc<Semaphore>,
}

/// A receipt as a file. As a response, it is a download.
pub(crate) struct Pdf {
    pub file_name: String,
    pub bytes: Vec<u8>,
}

impl Receipts {
    pub(crate) fn new(shop: &Shop, texts: Texts) -> Self {
        if let Some(cause) = shop.logo_fault() {
            tracing::warn!(cause, "shop.logo is left out of PDF receipts");
        }
        Self {
            shop: Arc::new(shop.clone()),
            texts,
            own_line: Arc::new(Semaphore::new(PDFS_AT_ONCE)),
        }
    }

    /// The receipt that a customer may keep. `None` unless the money was taken and not reversed.
    pub(crate) fn issue(&self, payment: &Payment, customer: Option<&Customer>) -> Option<Receipt> {
        Receipt::of(payment, customer, self.texts.of(payment.language))
            .filter(|receipt| receipt.is_final)
    }

    pub(crate) async fn pdf(&self, receipt: &Receipt) -> anyhow::Result<Pdf> {
        let document = self.document(receipt);
        let file_name = format!("receipt-{}.pdf", receipt.order_number);
        self.print(file_name, move || document.to_pdf()).await
    }

    /// Runs `write` when its turn comes. `file_name` must need no escaping in a header.
    pub(crate) async fn print(
        &self,
        file_name: String,
        write: impl FnOnce() -> Result<Vec<u8>, satim_receipt::Error> + Send + 'static,
    ) -> anyhow::Result<Pdf> {
        let _turn = self.own_line.acquire().await?;
        let press = PRESSES.acquire().await?;
        let print = move || {
            let _until_printed = press;
            write()
        };
        Ok(Pdf {
            file_name,
            bytes: tokio::task::spawn_blocking(print).await??,
        })
    }

    fn document(&self, receipt: &Receipt) -> satim_receipt::Receipt {
        let (shop, t) = (&self.shop, self.texts.of(receipt.language));
        let language = printed_language(receipt.language);
        // The gateway's message has no limit of its own.
        let message: String = receipt
            .message
            .chars()
            .take(satim_receipt::MAX_TEXT_CHARS)
            .collect();
        let mut document =
            satim_receipt::Receipt::new(language, &shop.name, t.get("receipt-title"))
                .color(shop.color.rgb())
                .status(&receipt.status)
                .total(&receipt.total.label, &receipt.total.value)
                .row(t.get("receipt-message"), message)
                .note(format!("{} {SUPPORT_NUMBER}", t.get("support")));
        if let Some(logo) = shop
            .logo
            .as_ref()
            .and_then(|logo| logo.for_receipts.clone().ok())
        {
            document = document.logo(logo);
        }
        for line in &shop.contact {
            document = document.contact(line);
        }
        for row in receipt.rows.iter().chain(&receipt.order.payer) {
            document = document.row(&row.label, &row.value);
        }
        for line in &receipt.order.lines {
            let count = line.count.as_deref().unwrap_or_default();
            document = document.item(&line.name, count, &line.amount);
        }
        document.items_title(t.get("receipt-items"))
    }
}

pub(crate) fn printed_language(language: Language) -> satim_receipt::Language {
    match language {
        Language::Arabic => satim_receipt::Language::Arabic,
        Language::English => satim_receipt::Language::English,
        _ => satim_receipt::Language::French,
    }
}

impl IntoResponse for Pdf {
    fn into_response(self) -> Response {
        let disposition = format!("attachment; filename=\"{}\"", self.file_name);
        let headers = [
            (header::CONTENT_TYPE, "application/pdf"),
            (header::CONTENT_DISPOSITION, &disposition),
            (header::CACHE_CONTROL, "no-store"),
        ];
        (headers, self.bytes).into_response()
    }
}
