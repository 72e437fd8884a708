//! Where the gateway is found, under its origin.

use super::language::Language;

pub(crate) const API_PATH: &str = "/payment/rest";
pub(crate) const CARD_PAGE_PATH: &str = "/payment/epg/merchants/merchantsatim/payment.html";

/// The path and query of an order's page.
pub(crate) fn card_page_link(order_id: &str, language: Language) -> String {
    format!(
        "{CARD_PAGE_PATH}?mdOrder={order_id}&language={}",
        language.code()
    )
}
