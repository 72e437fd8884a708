//! The receipt of a payment. The result page, the print view and the PDF all show this one value.

mod order;
mod printer;

use jiff::Timestamp;
use satim::{Balance, Language};
use satim_payments::{ALGIERS, Customer, Payment, Status};

use crate::text::i18n::Translator;
use crate::text::money::money;

pub(crate) use order::Order;
pub(crate) use printer::{Pdf, Receipts, printed_language};

/// SATIM's free support line (R4).
pub(crate) const SUPPORT_NUMBER: &str = "3020";

/// What certification asks a receipt to show (R1), translated.
pub(crate) struct Receipt {
    /// `paid`, `held`, `partly-refunded` or `refunded`.
    pub kind: &'static str,
    /// False for a hold, whose amount may still change. It is shown, and not handed out.
    pub is_final: bool,
    pub status: String,
    /// The gateway's words, from the reading that paid. Ours, once all the money has gone back.
    pub message: String,
    pub total: Row,
    pub rows: Vec<Row>,
    pub order: Order,
    pub order_number: String,
    pub language: Language,
}

pub(crate) struct Row {
    pub label: String,
    pub value: String,
}

impl Receipt {
    /// `None` unless the money is paid or held. A reversed payment has no receipt.
    pub(crate) fn of(
        payment: &Payment,
        customer: Option<&Customer>,
        t: Translator,
    ) -> Option<Self> {
        let (kind, total_label, total) = match payment.status {
            Status::Authorized => ("held", "receipt-held", payment.amount.into()),
            Status::Paid => ("paid", "receipt-paid", payment.amount_captured),
            Status::PartiallyRefunded => {
                ("partly-refunded", "receipt-paid", payment.amount_captured)
            }
            Status::Refunded => ("refunded", "receipt-paid", payment.amount_captured),
            _ => return None,
        };
        let attempt = payment.paying_attempt()?;
        let order_number = attempt.order_number.to_string();
        let refunded = Some(payment.amount_refunded).filter(|amount| *amount > Balance::ZERO);
        let rows = [
            (
                "receipt-refunded",
                refunded.map(|amount| money(amount, payment.currency)),
            ),
            (
                "receipt-order-id",
                attempt.order_id.as_ref().map(ToString::to_string),
            ),
            ("receipt-order-number", Some(order_number.clone())),
            ("receipt-approval-code", attempt.approval_code.clone()),
            (
                "receipt-date",
                attempt.approved_at.or(payment.paid_at).map(local_time),
            ),
            ("receipt-method", Some(t.get("card-networks"))),
            ("receipt-reference", Some(payment.reference.clone())),
            ("receipt-description", payment.description.clone()),
        ];
        let row = |key, value| Row {
            label: t.get(key),
            value,
        };
        let status = t.get(&format!("{kind}-title"));
        let message = match payment.status {
            Status::Refunded => Some(t.get("refunded-body")),
            _ => attempt.message.clone(),
        };
        Some(Self {
            kind,
            is_final: payment.status != Status::Authorized,
            message: message.unwrap_or_else(|| status.clone()),
            status,
            total: row(total_label, money(total, payment.currency)),
            rows: rows
                .into_iter()
                .filter_map(|(key, value)| Some(row(key, value?)))
                .collect(),
            order: Order::of(payment, customer, t),
            order_number,
            language: t.language(),
        })
    }
}

/// `31/12/2026 12:59`, in Algiers.
pub(crate) fn local_time(time: Timestamp) -> String {
    ALGIERS
        .to_datetime(time)
        .strftime("%d/%m/%Y %H:%M")
        .to_string()
}

#[cfg(test)]
mod tests {
    #[test]
    fn r1_the_time_is_that_of_algiers() {
        let time = "2026-12-31T23:30:59Z".parse().unwrap();
        assert_eq!(super::local_time(time), "01/01/2027 00:30");
    }
}
